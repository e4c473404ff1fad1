"""The benchmarks in odd surroundings: beside imitations of their peers, and writing to a log."""

import csv
import os
import subprocess
import unittest
from typing import IO

from script_case import HEADER, ScriptCase

BENCH = os.environ["TUNEFFT_BENCH"]
IMITATIONS = (os.environ["IDLE_FFTW"], os.environ["TUNEFFT_FFTW"])
QUICK = (BENCH, "--rounds", "1")
PROBLEM = "c2c-f32-16-b4"


class ProgramsTest(ScriptCase):
    def run_program(
        self, *command: str, status: int = 0, preload: str = "", output: IO[bytes] | None = None
    ) -> str:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "LD_PRELOAD": preload},
            stdout=output or subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def column(self, name: str) -> list[str]:
        lines = (self.folder / "rows.csv").read_text().splitlines()
        return [row[name] for row in csv.DictReader(lines)]

    def test_an_imitation_is_neither_fftw_nor_the_reference(self) -> None:
        options = ("--csv", "rows.csv", "--libs", "fftw,tunefft-model", PROBLEM, "c2c-f64-16-b4")
        for library in IMITATIONS:
            with self.subTest(library):
                messages = self.run_program(*QUICK, *options, preload=library)
                self.assertIn(f"{library} has taken FFTW's place", messages)
                self.assertEqual(self.column("status"), 2 * ["failed", "ok"])

    def test_the_same_holds_for_host_arrays(self) -> None:
        options = ("--csv", "rows.csv", "--max-points", "1024", "--stream-mib", "1")
        for library in IMITATIONS:
            with self.subTest(library):
                program = os.environ["TUNEFFT_HOST_BENCH"]
                messages = self.run_program(program, *options, status=1, preload=library)
                self.assertIn("has taken FFTW's place", messages)
                self.assertEqual(self.column("status"), 2 * ["failed"] + 4 * ["ok"])

    def test_rows_are_appended_to_a_log(self) -> None:
        log = self.folder / "log"
        log.write_text("earlier\n")
        (self.folder / "link").symlink_to("/proc/self/fd/1")
        with log.open("ab") as output:
            self.run_program(*QUICK, "--csv", "link", "--libs", "fftw", PROBLEM, output=output)
        self.assertRegex(
            log.read_text(), rf"\Aearlier\n{HEADER},rounds_us,recipe\n{PROBLEM},4,fftw,"
        )

    def test_a_repeated_problem_runs_once_under_one_name(self) -> None:
        lines = (PROBLEM, PROBLEM, PROBLEM.upper(), f"{PROBLEM}-inplace", "c2c-f32-016-b4")
        (self.folder / "mine.txt").write_text("\n".join(lines))
        options = ("--csv", "rows.csv", "--libs", "tunefft-model", "--in-place")
        self.assertIn("only once", self.run_program(*QUICK, *options, "--suite", "mine.txt"))
        self.assertEqual(self.column("problem"), [f"{PROBLEM}-inplace", "c2c-f32-016-b4-inplace"])
        self.assertIn("0 of 2 rows", self.script("compare", "rows.csv", "rows.csv"))

    def test_a_sweep_may_be_typed_in_capitals(self) -> None:
        options = ("--csv", "rows.csv", "--libs", "fftw", "--sweep", "R2C-F32-4:8:X2-B1")
        self.run_program(*QUICK, *options)
        self.assertEqual(self.column("problem"), ["r2c-f32-4-b1", "r2c-f32-8-b1"])


if __name__ == "__main__":
    unittest.main()
