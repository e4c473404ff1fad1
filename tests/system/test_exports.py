"""Each DLL exports what its library does on Linux, by the lists of the releases, and no more."""

import os
import re
import subprocess
import unittest
from pathlib import Path

LISTS = "".join(path.read_text() for path in Path(__file__).parents[1].glob("release/interface-*"))


class Exports(unittest.TestCase):
    def assert_exports(self, library: str, *more: str) -> None:
        dump = subprocess.check_output(
            [os.environ["OBJDUMP"], "-p", os.environ[library]], text=True
        )
        table = dump.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
        promised = re.findall(rf"^export {library}\.so\.\d+ (\w+)", LISTS, re.MULTILINE)
        self.assertGreater(len(promised), 20)
        self.assertEqual(set(re.findall(r"(\w+)$", table, re.MULTILINE)), {*promised, *more})

    def test_tunefft(self) -> None:
        self.assert_exports("libtunefft")

    def test_clfft(self) -> None:
        self.assert_exports("libclFFT", "tunefft_version")

    def test_fftw(self) -> None:
        self.assert_exports("libtunefft_fftw")


if __name__ == "__main__":
    unittest.main()
