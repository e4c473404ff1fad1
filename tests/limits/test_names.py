"""Whatever a driver calls its device stays text, from the driver to the store and the report."""

import csv
import os
import subprocess
import sys
import unittest
from pathlib import Path

from command_case import PROGRAM, CommandCase

REPORT = Path(__file__).resolve().parents[2] / "scripts" / "report"
BENCH = Path(PROGRAM).with_name("tunefft-bench")
PROBLEM = "c2c-f32-4-b4"

# The driver's name, what the library makes of it, the end of its results folder, and its heading.
NAMES = (
    (
        b'=1+1,"a";\t<script>|\r\n# ../../b\'); DROP TABLE winners; --',
        b'=1+1,"a"; <script>|  # ../../b\'); DROP TABLE winners; --',
        "1-1-a-script-b-drop-table-winners",
        r"""=1+1,"a"; \<script\>\|  \# ../../b'); DROP TABLE winners; --""",
    ),
    (
        b"'../C\xe4rd %s%n\x1b[2J",
        b"'../C\xe4rd %s%n [2J",
        "c-rd-s-n-2j",
        "'../C\ufffdrd %s%n \\[2J",
    ),
    (b"X" * 300, b"X" * 255, "x" * 40, "X" * 255),
)


class Names(CommandCase):
    def run_as(self, name: bytes, *command: str | Path) -> bytes:
        environment = {
            **self.environment,
            "LD_PRELOAD": os.environ["TUNEFFT_TEST_PRELOAD"],
            "TUNEFFT_TEST_NAME": os.fsdecode(name),
        }
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def read_table(self, name: str | Path, delimiter: str) -> list[list[bytes]]:
        with (self.folder / name).open(encoding="latin-1", newline="") as file:
            rows = csv.reader(file, delimiter=delimiter, strict=True)
            return [[cell.encode("latin-1") for cell in row] for row in rows]

    def assert_guarded(self, cell: bytes, text: bytes) -> None:
        self.assertEqual(cell, text if text[:1].isalpha() else b"'" + text)

    def test_each_device_keeps_its_own_rows_through_export_and_import(self) -> None:
        for name, *_ in NAMES:
            self.assertNotIn(b"origin: store", self.run_as(name, PROGRAM, "explain", PROBLEM))
            self.run_as(name, PROGRAM, "tune", "--budget", "0.001", "--jobs", "1", PROBLEM)
        self.tunefft("store", "export", "all.tsv")
        self.tunefft("store", "clear")
        self.tunefft("store", "import", "all.tsv")
        device = os.environ.get("TUNEFFT_DEVICE", "0")

        for name, text, *_ in NAMES:
            with self.subTest(name):
                self.assertIn(b"origin: store", self.run_as(name, PROGRAM, "explain", PROBLEM))
                self.run_as(name, PROGRAM, "store", "export", "--device", device, "own.tsv")
                [row] = [row for row in self.read_table("own.tsv", "\t") if b"c2c-f32-4" in row]
                self.assertEqual(len(row), 8)
                for cell in row[:3]:
                    self.assert_guarded(cell, text)

    @unittest.skipUnless(BENCH.exists(), "the benchmark is not built")
    def test_results_stay_in_their_folder_and_the_report_has_no_markup(self) -> None:
        (self.folder / "cpu.txt").write_text(PROBLEM)
        for name, text, folder, _ in NAMES:
            with self.subTest(name):
                arguments = ("--rounds", "1", "--libs", "tunefft-model", "--suite", "./cpu.txt")
                self.run_as(name, BENCH, *arguments)
                [path] = self.folder.glob(f"results/*{folder}/cpu.csv")
                header, row = self.read_table(path, ",")
                self.assertEqual(len(row), len(header))
                self.assert_guarded(row[header.index(b"device")], text)
                record = path.with_suffix(".run.txt").read_bytes().split(b"\n")
                self.assertIn(b"device: " + text, record)

        self.run_as(b"", sys.executable, "-B", REPORT, "results")
        page = (self.folder / "results/README.md").read_text(encoding="utf-8")
        headings = {line[3:] for line in page.split("\n") if line.startswith("## ")}
        self.assertEqual(headings, {heading for *_, heading in NAMES})
        self.assertNotIn("<script", page.replace(r"\<", ""))


if __name__ == "__main__":
    unittest.main()
