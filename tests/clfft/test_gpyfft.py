"""The tests that Debian's python3-gpyfft comes with, on the drop-in."""

import os
import re
import sys
import unittest
from pathlib import Path
from unittest import mock

from program_case import ProgramCase

TUNEFFT = Path(os.environ["BUILD_FOLDER"], "bin", "tunefft")
TEST_COUNTS = {"gpyfftlib": 2, "gpyfft": 7, "batched": 2, "callback": 2}


class GpyfftTest(ProgramCase):
    def store_a_recipe_of_two_passes(self) -> None:
        """gpyfft's real 2D test wants bins of 0 to within 1e-9 of the largest, in f32. Only rows
        and columns that are transformed apart cancel so exactly, as they are in clFFT."""
        self.enterContext(mock.patch.dict(os.environ, TUNEFFT_HOME=str(self.folder)))
        self.tool(TUNEFFT, "tune", "--budget", "0.001", "r2c-f32-64x32-b1")
        table = self.folder / "table.tsv"
        self.tool(TUNEFFT, "store", "export", table)
        recipe = "direct:32+direct:64 [gpu r4.4 w4 t1] [gpu r8.8 w8 t1]"
        table.write_text(re.sub(r"direct:[^\t]*", recipe, table.read_text()))
        self.tool(TUNEFFT, "store", "import", table)

    def test_all_of_its_own_tests_pass(self) -> None:
        self.store_a_recipe_of_two_passes()
        for name, count in TEST_COUNTS.items():
            with self.subTest(name):
                done = self.on_dropin(
                    sys.executable, "-B", "-m", "unittest", "-b", f"gpyfft.test.test_{name}"
                )
                found = re.search(r"Ran (\d+) tests in .*\n\nOK\n", done.stderr)
                self.assertTrue(found, done.stderr)
                # Most are repeated for each further device.
                self.assertGreaterEqual(int(found[1]), count)


if __name__ == "__main__":
    unittest.main()
