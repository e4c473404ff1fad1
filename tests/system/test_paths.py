"""Paths with spaces and with letters that no single code page of Windows has."""

import signal
import subprocess
import time
import unittest
from os import environ

import numpy as np
from command_case import EMULATOR, PATIENCE_SECONDS, PROGRAM, CommandCase, parse_table

ODD = "Łódź и 東京 🙂"
PROBLEM = "c2c-f32-16-b4"


class Paths(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.odd = self.folder / ODD
        self.odd.mkdir()
        self.environment["TUNEFFT_HOME"] = str(self.odd / "new" / ODD)

    def run_client(self, *prefix: str) -> None:
        """It knows nothing of UTF-8, as a user's program may not."""
        result = subprocess.run(
            [*EMULATOR, *prefix, environ["CLFFT_CLIENT"]],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=True,
        )
        self.assertEqual(result.stdout, "1 0\n0 -1\n-1 0\n0 1\nteardown 0\n")

    def test_a_library_finds_its_folder(self) -> None:
        self.run_client()
        self.assertTrue((self.odd / "new" / ODD / "kernels.db").is_file())

    def test_the_default_is_the_folder_of_the_user(self) -> None:
        del self.environment["TUNEFFT_HOME"]
        self.environment["XDG_CACHE_HOME"] = str(self.odd / "posix")
        # Wine sets this variable as it starts a program, so its shell must set it again.
        setting = f"LOCALAPPDATA={self.odd}/windows&&".split()
        self.run_client(*(("cmd", "/c", "set", *setting) if EMULATOR else ()))
        wanted = self.odd / ("windows" if EMULATOR else "posix") / "tunefft" / "kernels.db"
        self.assertEqual(list(self.odd.glob("*/tunefft/*")), [wanted])

    def test_a_file_is_transformed_and_replaced(self) -> None:
        values = np.random.default_rng(1).standard_normal((4, 16))
        np.save(self.odd / f"{ODD}.npy", values)
        self.tunefft("run", f"{ODD}/{ODD}.npy", f"{ODD}/{ODD}.npy")
        self.assertEqual([path.name for path in self.odd.glob("*.npy*")], [f"{ODD}.npy"])
        spectrum = np.load(self.odd / f"{ODD}.npy")
        np.testing.assert_allclose(spectrum, np.fft.fft(values), rtol=0, atol=1e-13)
        result = self.tunefft("run", f"{ODD}/missing", "out.npy", status=1)
        self.assertIn(f"{ODD}/missing", result.stderr)

    def test_an_interrupted_search_is_traced_stored_and_exported(self) -> None:
        (self.odd / "suite.txt").write_text(PROBLEM)
        trace = f"{ODD}/trace.csv"
        (self.folder / trace).write_text("")
        options = ("--exhaustive", "--family=gpu", "--jobs", "1", "--trace", trace)
        with subprocess.Popen(
            [*EMULATOR, PROGRAM, "tune", "--suite", f"{ODD}/suite.txt", *options],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as tuner:
            # The second candidate comes from a builder.
            deadline = time.monotonic() + PATIENCE_SECONDS
            while len(self.read_trace(trace)) < 2 and time.monotonic() < deadline:
                self.assertIsNone(tuner.poll())
                time.sleep(0.02)
            tuner.send_signal(signal.SIGINT)
            table, errors = tuner.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(tuner.returncode, 1, errors)
        self.assertEqual(parse_table(table)[0]["search"], "interrupted")
        self.assertTrue((self.odd / "new" / ODD / "tuning.db").is_file())

        self.environment["TUNEFFT_STORE"] = "read-only"
        plan = self.explain("--family", "gpu", PROBLEM)
        self.assertEqual(plan["origin"], "store")
        self.tunefft("store", "export", f"{ODD}/table.tsv")
        exported = (self.odd / "table.tsv").read_bytes()
        self.assertIn(plan["recipe"].encode(), exported)
        self.assertNotIn(b"\r", exported)


if __name__ == "__main__":
    unittest.main()
