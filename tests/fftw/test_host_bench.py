"""A small run of tunefft-host-bench."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from libraries import run

PROGRAM = os.environ["TUNEFFT_HOST_BENCH"]


class HostBench(unittest.TestCase):
    def test_every_row_is_verified(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run(PROGRAM, "--max-points", 1024, "--stream-mib", 20, cwd=folder)
            (path,) = Path(folder).glob("results/*/host.csv")
            rows = list(csv.DictReader(path.read_text().splitlines()))
            record = path.with_suffix(".run.txt").read_text()
        self.assertEqual(
            [(row["library"], row["batch"]) for row in rows],
            [(name, "1") for name in ("fftw-1-thread", "fftw", "tunefft-fftw")]
            + [(name, "2560") for name in ("tunefft", "copy", "tunefft-malloc")],
        )
        for row in rows:
            self.assertEqual((row["problem"], row["status"]), ("c2c-f32-1024", "ok"))
            self.assertTrue(
                0 < float(row["min_us"]) <= float(row["median_us"]) <= float(row["max_us"])
            )
            self.assertTrue(row["library"] == "copy" or 0 < float(row["rel_l2_error"]) < 4e-7)
        self.assertRegex(record, r"\ntunefft_over_copy: \d")

    def test_wrong_calls(self) -> None:
        for arguments in (["--stream-mib", "0"], ["--fftw-limit", "x"], ["--what"], ["extra"]):
            result = subprocess.run([PROGRAM, *arguments], capture_output=True, check=False)
            self.assertEqual(result.returncode, 2, arguments)
            self.assertTrue(result.stderr)


if __name__ == "__main__":
    unittest.main()
