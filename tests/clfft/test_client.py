"""Debian's clFFT-client on the drop-in, wherever it prints PASS on the real clFFT.

It wants a constant's spectrum exactly, and its exit status says nothing about that.
"""

import unittest

from program_case import ProgramCase

CALLS = (
    "-x 1024",
    "-x 1024 --double --inv -o",
    "-x 64 -y 64 -b 3",
    "-x 16 -y 16 -z 16 --inLayout 2 --outLayout 2",
    "-x 256 -o --inLayout 1 --outLayout 2",
    "-x 256 --inLayout 5 --outLayout 3",
    "-x 256 -o --inLayout 5 --outLayout 4",
    "-x 256 -o --inLayout 3 --outLayout 5",
    "-x 32 -y 32 --inLayout 5 --outLayout 3",
    "-x 60",
    "-x 49",
    "-x 1024 -o -p 5",
)


class ClientTest(ProgramCase):
    def test_it_prints_pass(self) -> None:
        for call in CALLS:
            with self.subTest(call):
                output = self.on_dropin("clFFT-client", "-c", *call.split()).stdout
                self.assertIn("PASS", output)
                self.assertNotIn("FAIL", output)


if __name__ == "__main__":
    unittest.main()
