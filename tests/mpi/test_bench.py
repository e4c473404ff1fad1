"""tunefft-mpi-bench as users start it, and the projection from its rows."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = (
    "problem,direction,spectrum,ranks,nodes,grid,library,version,device,status,median_us,min_us,"
    "max_us,gflops,rel_l2_error,transform_us,staging_us,exchange_us,pack_us,chunks,sent_bytes"
)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)


def bench(ranks, *arguments, preload=""):
    start = (os.environ["MPIEXEC"], "-n", str(ranks), "env", f"LD_PRELOAD={preload}")
    return run(*start, os.environ["TUNEFFT_MPI_BENCH"], "--rounds", "1", *arguments)


def project(*arguments):
    return run(sys.executable, "-B", ROOT / "scripts/project-mpi", *arguments)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.csv = Path(folder.name) / "new" / "mpi.csv"

    def rows(self):
        return list(csv.DictReader(self.csv.read_text().splitlines()))


class Bench(InFolder):
    def test_four_ranks_beside_fftw(self):
        done = bench(4, "--csv", self.csv, "c2c-f32-7x8x5")
        self.assertEqual(done.returncode, 0, done.stderr)
        ours, theirs = self.rows()
        self.assertEqual((ours["library"], ours["grid"], ours["status"]), ("tunefft", "4x1", "ok"))
        self.assertEqual((theirs["library"], theirs["status"]), ("fftw-mpi", "ok"))
        self.assertTrue(0 < float(ours["rel_l2_error"]) < 7e-7)
        for phase in ("transform_us", "staging_us", "exchange_us"):
            self.assertGreater(float(ours[phase]), 0)
        record = self.csv.with_suffix(".run.txt").read_text()
        self.assertIn("command: mpirun -n 4 tunefft-mpi-bench --rounds 1 c2c-f32-7x8x5\n", record)

    def test_a_batch_on_the_staged_route(self):
        done = bench(2, "--csv", self.csv, "--staged", "c2c-f32-4x4x4-b3")
        self.assertEqual(done.returncode, 0, done.stderr)
        ours, theirs = self.rows()
        self.assertEqual((ours["status"], theirs["status"]), ("ok", "unsupported"))
        # Half of three fields leaves its rank, and comes back.
        self.assertEqual((ours["chunks"], int(ours["sent_bytes"])), ("2", 3 * 64 * 8))

    def test_a_spoiled_message_is_found(self):
        done = bench(4, "--csv", self.csv, "c2c-f32-7x8x5", preload=os.environ["SPOILER"])
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual([row["status"] for row in self.rows()], ["wrong", "ok"])

    def test_an_imitation_is_neither_fftw_nor_the_reference(self):
        done = bench(4, "--csv", self.csv, "C2C-F32-7X8X5", preload=os.environ["IDLE_FFTW"])
        self.assertEqual(done.returncode, 0, done.stderr)
        found = [(row["problem"], row["status"]) for row in self.rows()]
        self.assertEqual(found, [("c2c-f32-7x8x5", "ok"), ("c2c-f32-7x8x5", "failed")])

    def test_rows_are_added_or_replaced(self):
        for options, count in (((), 1), (("--append",), 2), ((), 1)):
            done = bench(4, "--no-fftw", "--csv", self.csv, *options, "c2c-f32-7x8x5")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual([row["status"] for row in self.rows()], ["ok"] * count)

    def test_a_wrong_call_is_reported_once(self):
        done = bench(2, "c2c-f32-64")
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stderr.count("with 2 or 3 axes"), 1)

    def test_the_script_keeps_the_old_record_without_the_program(self):
        self.csv.parent.mkdir()
        self.csv.write_text("old")
        done = run("env", "TUNEFFT_MPI_BENCH=./not-built", ROOT / "scripts/bench-mpi", self.csv)
        self.assertEqual((done.returncode, self.csv.read_text()), (1, "old"))
        self.assertIn("is missing", done.stderr)


class Projection(InFolder):
    def test_figures_worked_out_by_hand(self):
        # 8 GB on two ranks: 1000 GB/s to transform and to pack, 50 on the bus, 10 between ranks.
        self.csv.parent.mkdir()
        self.csv.write_text(
            f"{HEADER}\nc2c-f32-1000x1000x1000,forward,transposed,2,1,2x1,tunefft,1,a|b,ok,"
            "1,1,1,1,1e-7,8000,172000,200000,12000,8,4000000000\n"
        )
        done = project(self.csv, "--length", "1000", "--latency", "1e-9")
        self.assertEqual(done.returncode, 0, done.stderr)
        # On 8 devices a share is 1 GB, of which 7/8 leaves: staging is 1 + 0.875 + 2 * 17.5 ms.
        self.assertIn("| 8 | 8x1 | 1.00 | 36.9 | 87.5 | 125 |", done.stdout)
        self.assertIn(r"a\|b", done.stdout)
        # A rank with the card to itself is twice as fast, and the direct route only packs.
        with self.csv.open("a") as file:
            file.write(
                "c2c-f32-1000x1000x1000,forward,transposed,1,1,1x1,tunefft,1,a|b,ok,1,1,1,1,1e-7,4000,0,0,0,0,0\n"
            )
        done = project(self.csv, "--length", "1000", "--latency", "1e-9", "--direct", "100")
        self.assertIn("| 8 | 8x1 | 0.500 | 1.88 | 8.75 | 11.1 |", done.stdout)

    def test_the_results_page_has_the_recorded_figures(self):
        page = (ROOT / "results/mpi.md").read_text(encoding="utf-8")
        for device, options in (
            ("nvidia-h100", ()),
            ("nvidia-h100", ("--direct", "300")),
            ("pocl-amd-epyc", ("--measured-only",)),
        ):
            done = project(ROOT / "results" / device / "mpi.csv", *options)
            self.assertEqual(done.returncode, 0, done.stderr)
            for table in done.stdout.split("###"):
                self.assertIn(table.strip(), page)

    def test_another_benchmarks_file_is_refused(self):
        done = project(ROOT / "results/nvidia-h100/standard.csv")
        self.assertEqual(done.returncode, 1)
        self.assertIn("is not from tunefft-mpi-bench", done.stderr)


if __name__ == "__main__":
    unittest.main()
