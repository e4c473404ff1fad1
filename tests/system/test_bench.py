"""tunefft-bench on Windows, where the suite of tests/bench/ cannot run."""

import os
import shutil
import unittest

from command_case import CommandCase

QUICK = ("--budget", "0", "--rounds", "1", "--fftw-limit", "0.01")


class Bench(CommandCase):
    def test_each_library_is_checked_and_timed(self) -> None:
        baseline = self.folder / "другая сборка" / "tunefft.dll"
        baseline.parent.mkdir()
        shutil.copy(os.environ["TUNEFFT_LIBRARY"], baseline)
        libraries = ["tunefft", "clfft-dropin", "fftw", "copy", "tunefft-baseline"]
        problems = ["c2c-f32-64-b16", "r2c-f64-8x8-b4"]
        rows = "новая папка/rows.csv"
        options = ("--libs", ",".join(libraries), "--baseline", str(baseline), "--csv", rows)
        self.tunefft(*QUICK, *options, "c2c-f32-16-b1")
        self.tunefft(*QUICK, *options, *problems)
        found = self.read_trace(rows)
        self.assertEqual(
            [(row["problem"], row["library"], row["status"]) for row in found],
            [(problem, library, "ok") for problem in problems for library in libraries],
        )

    def test_the_dropin_is_not_taken_for_clfft(self) -> None:
        result = self.tunefft(*QUICK, "--libs", "clfft", "c2c-f32-16-b1")
        self.assertIn("is tunefft's drop-in", result.stderr)


if __name__ == "__main__":
    unittest.main()
