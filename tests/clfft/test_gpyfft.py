"""The tests that Debian's python3-gpyfft comes with, on the drop-in."""

import re
import sys
import unittest

from program_case import ProgramCase

TEST_COUNTS = {"gpyfftlib": 2, "gpyfft": 7, "batched": 2, "callback": 2}


class GpyfftTest(ProgramCase):
    def test_all_of_its_own_tests_pass(self) -> None:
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
