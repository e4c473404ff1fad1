"""A test case that runs the benchmark's scripts on made-up rows, in a folder of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = (
    "problem,batch,library,version,device,status,median_us,min_us,max_us,"
    "gflops,rel_l2_error,plan_cold_ms,plan_warm_ms"
)


def row(
    problem: str,
    library: str,
    time_us: float | str,
    *,
    spread_us: float = 0,
    error: float = 1e-7,
    device: str = "Card",
) -> str:
    """`time_us` is the median, or the status of a row that has none."""
    start = f"{problem},128,{library},1.0,{device}"
    if isinstance(time_us, str):
        return f"{start},{time_us},,,,,,,"
    times = f"{time_us},{time_us - spread_us},{time_us + spread_us}"
    return f"{start},ok,{times},{1000 / time_us},{error},250.0,2.5"


class ScriptCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write_rows(self, name: str, *rows: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join((HEADER, *rows, "")), encoding="utf-8")

    def script(self, name: str, *arguments: str, status: int = 0) -> str:
        """Gives standard output, followed by standard error."""
        command = [sys.executable, "-B", str(ROOT / "scripts" / name), *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr
