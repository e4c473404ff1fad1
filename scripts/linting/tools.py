"""What the parts of the linter share: the folders, and a way to run a tool."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
WORK = BUILD / "lint"
CLANG_TIDY = ("clang-tidy-14", "--quiet")


@dataclass(frozen=True)
class Outcome:
    passed: bool
    output: str


def run(*command: str | Path) -> Outcome:
    result = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if result.returncode == 0:
        return Outcome(True, result.stdout)
    words = " ".join(str(word) for word in command)
    return Outcome(False, f"Failed with status {result.returncode}: {words}\n{result.stdout}")
