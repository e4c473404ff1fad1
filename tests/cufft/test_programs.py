"""Unchanged scripts run on the preloaded drop-in, and the log shows that it did their work."""

import importlib.util
import os
import subprocess
import sys
import unittest
from pathlib import Path

from binding import DROPIN, need_gpu

need_gpu("numpy")


class Programs(unittest.TestCase):
    def check(self, module, calls):
        if not importlib.util.find_spec(module):
            self.skipTest(f"{module} is not installed")
        settings = {"TUNEFFT_LOG": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        done = subprocess.run(
            [sys.executable, "-B", Path(__file__).with_name("program.py"), module, str(calls)],
            env={**os.environ, "LD_PRELOAD": DROPIN, **settings},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr[-1500:])
        lines = done.stderr.splitlines()
        self.assertEqual([line for line in lines if line.startswith("tunefft-cufft:")], [])
        plans = [line for line in lines if line.startswith(("tunefft: c2", "tunefft: r2c"))]
        self.assertGreater(len(plans), 0.8 * calls, done.stderr[-1500:])

    def test_pytorch(self):
        self.check("torch", 300)

    def test_cupy(self):
        self.check("cupy", 300)

    def test_jax(self):
        self.check("jax", 200)


if __name__ == "__main__":
    unittest.main()
