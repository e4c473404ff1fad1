"""`tunefft tune` when all goes well, and when its results have nowhere to go."""

import subprocess
import sys
import unittest
from pathlib import Path

from command_case import PATIENCE_SECONDS, CommandCase, parse_table

PROBLEM = "c2c-f32-16-b4"
PLOT_TRACE = Path(__file__).parents[2] / "scripts" / "plot-trace"


class Tune(CommandCase):
    def test_the_winner_is_traced_stored_and_plotted(self) -> None:
        result = self.tunefft("tune", "--budget", "4", "--trace", "trace.csv", "c2c-f32-16")
        [row] = parse_table(result.stdout)
        self.assertIn(row["search"], ("complete", "budget-spent"))
        self.assertIn("[1/1] c2c-f32-16: ", result.stderr)

        plan = self.explain("c2c-f32-16")
        self.assertEqual(plan["origin"], "store")
        self.assertEqual((plan["recipe"], plan["batch"]), (row["recipe"], row["batch"]))
        self.assertIn(int(row["batch"]) * 16 * 8, (32 << 20, 512 << 20))

        trace = self.read_trace()
        self.assertEqual(len(trace), int(row["tried"]))
        self.assertIn(row["recipe"], [trial["recipe"] for trial in trace])
        for trial in trace:
            self.assertEqual((trial["problem"], trial["outcome"]), ("c2c-f32-16", "ok"))
            self.assertGreater(float(trial["time_us"]), 0)
            self.assertGreaterEqual(int(trial["work_group_size"]), 1)
            self.assertLess(float(trial["rel_l2_error"]), 1e-6)

        plot = [sys.executable, str(PLOT_TRACE), "trace.csv", "trace.png"]
        subprocess.run(plot, cwd=self.folder, timeout=PATIENCE_SECONDS, check=True)
        self.assertEqual((self.folder / "trace.png").read_bytes()[:4], b"\x89PNG")

    def test_real_to_real_kinds_and_half_storage_are_tuned(self) -> None:
        problems = ["dct2-f32-16-b4", "dst1-f64-7x5-b4-inplace", "r2c-f16-16-b4"]
        rows = parse_table(self.tunefft("tune", "--budget", "0.01", *problems).stdout)
        for problem, row in zip(problems, rows, strict=True):
            plan = self.explain(problem)
            self.assertEqual((plan["origin"], plan["recipe"]), ("store", row["recipe"]))

    def test_the_columns_of_a_sphere_reach_the_other_processes(self) -> None:
        problem = "c2c-f32-8x8x8-b2-sphere6"
        [row] = parse_table(self.tunefft("tune", "--budget", "3", problem).stdout)
        self.assertEqual(row["rejected"], "0")
        plan = self.explain(problem)
        self.assertEqual((plan["origin"], plan["recipe"]), ("store", row["recipe"]))

    def test_a_suite_file_goes_on_after_a_problem_that_fails(self) -> None:
        too_large = "c2c-f32-16-b1000000000000"
        text = f"\ufeff# Sizes\r\n\r\n  {too_large}\t\r\n{PROBLEM} # small"
        (self.folder / "mine.txt").write_bytes(text.encode())
        result = self.tunefft("tune", "--budget", "0.01", "--suite", "mine.txt", status=1)
        first, second = parse_table(result.stdout)
        self.assertEqual((first["problem"], first["search"]), (too_large, "failed"))
        self.assertEqual((second["problem"], second["batch"]), (PROBLEM, "4"))
        self.assertEqual(self.explain(PROBLEM)["recipe"], second["recipe"])

    def test_a_result_that_cannot_be_stored_is_a_failure(self) -> None:
        (self.folder / "home").write_text("a file where the folder should be")
        result = self.tunefft("tune", "--budget", "0.01", PROBLEM, status=1)
        self.assertIn("could not be stored", result.stderr)
        self.assertEqual(parse_table(result.stdout)[0]["search"], "not-stored")

    def test_a_trace_that_cannot_be_written_is_refused_before_tuning(self) -> None:
        result = self.tunefft("tune", "--trace", "missing/trace.csv", PROBLEM, status=1)
        self.assertIn("cannot write missing/trace.csv", result.stderr)
        self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
