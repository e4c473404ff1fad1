"""A test case that runs the program named by TUNEFFT_PROGRAM in a folder of its own."""

import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["TUNEFFT_PROGRAM"])
# What runs a program that was built for another system, such as Wine.
EMULATOR = os.environ.get("TUNEFFT_EMULATOR", "").split()

# Only there to turn a hang into a failure.
PATIENCE_SECONDS = 300


def parse_table(text: str) -> list[dict[str, str]]:
    """Reads the table of `tunefft tune`, whose last column alone may hold blanks."""
    names, *rows = (line.split(maxsplit=8) for line in text.splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


class CommandCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = {**os.environ, "TUNEFFT_HOME": str(self.folder / "home")}
        self.environment.pop("TUNEFFT_LOG", None)

    def tunefft(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            [*EMULATOR, PROGRAM, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def remove_all_devices(self) -> None:
        vendors = self.folder / "vendors"
        vendors.mkdir()
        self.environment["OCL_ICD_VENDORS"] = str(vendors)
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def explain(self, *arguments: str) -> dict[str, str]:
        lines = self.tunefft("explain", *arguments).stdout.splitlines()
        return dict(line.strip().split(": ", 1) for line in lines)

    def read_trace(self, name: str = "trace.csv") -> list[dict[str, str]]:
        """Reads the file in one go, since the tuner may be writing it."""
        return list(csv.DictReader(io.StringIO((self.folder / name).read_text(), newline="")))
