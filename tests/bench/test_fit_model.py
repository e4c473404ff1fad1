"""scripts/fit-model: the fit on times that are made up, and the whole command on tiny problems."""

import math
import os
import sys
import unittest
from pathlib import Path

from script_case import ROOT, ScriptCase

sys.path.insert(0, str(ROOT / "scripts"))
from benchlib.estimator import Estimator, Problem, Trial
from benchlib.fitting import fit

BIN = Path(os.environ["TUNEFFT_BIN"])


class FitTest(ScriptCase):
    def open_estimator(self) -> Estimator:
        estimator = Estimator([BIN / "tunefft-estimate"], os.environ)
        self.addCleanup(estimator.close)
        return estimator

    def test_the_fit_moves_to_the_constants_that_gave_the_times(self) -> None:
        source = self.open_estimator()
        lanes = "v4 t4" if source.kind == "cpu" else "w32 t4"
        trials = [
            Trial(
                Problem("c2c-f32-256", batch),
                -1,
                f"direct:256 [{source.kind} r{radices} {lanes}]",
                0,
            )
            for batch in map(str, range(4000, 164000, 4000))
            for radices in (
                "16.16",
                "8.8.4",
                "4.4.4.4",
                "4.4.4.2.2",
                "4.4.2.2.2.2",
                "2.2.2.2.2.2.2.2",
            )
        ]
        source.add(trials)
        name = f"{source.kind}.per_butterfly"
        times = source.estimate({**source.shipped, name: 10 * source.shipped[name]})

        def misjudgement(constants: dict[str, float]) -> float:
            errors = [
                math.log(a / b) for a, b in zip(source.estimate(constants), times, strict=True)
            ]
            return max(errors) - min(errors)

        timed = [Trial(t.problem, -1, t.recipe, us) for t, us in zip(trials, times, strict=True)]
        fitted = fit(self.open_estimator(), timed)
        self.assertGreater(fitted[name], 1.5 * source.shipped[name])
        self.assertLess(misjudgement(fitted), misjudgement(source.shipped) / 2)

    def test_the_command_writes_a_model_and_a_table(self) -> None:
        (self.folder / "mine.txt").write_text("c2c-f32-8-b64\nc2c-f32-4-b64\nc2c-f32-16-b64\n")
        call = ("out", "--bin", str(BIN))
        output = self.script("fit-model", *call, "--suite=mine.txt", "--budget=0.01")
        self.assertRegex(output, r"held-out problem.*\nc2c-f32-16-b64 ")
        lines = (self.folder / "out/model.tsv").read_text().splitlines()
        self.assertIn("candidates of 2 problems", lines[1])
        self.assertIn("On 1 others", lines[2])
        self.assertEqual(
            [line.split("\t")[0] for line in lines[3:]], [*self.open_estimator().shipped]
        )
        self.assertIn("c2c-f32-16\t", (self.folder / "out/table.tsv").read_text())

        (self.folder / "out/trace.csv").write_text("problem,batch,pass,recipe,outcome,time_us\n")
        self.assertIn("at least 3 problems", self.script("fit-model", *call, "--reuse", status=1))


if __name__ == "__main__":
    unittest.main()
