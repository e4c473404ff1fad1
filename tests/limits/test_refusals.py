"""Past each limit of docs/reference/limits.md, the refusal comes before the input takes memory.

The large files are sparse, so they take no room on disk."""

import os
import subprocess
import unittest

from command_case import PROGRAM, CommandCase

MIB = 1 << 20
TIB = 1 << 40


def npy_header(shape: str) -> bytes:
    text = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}".encode()
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text


class Refusals(CommandCase):
    def peak_bytes(self, arguments: str, words: str) -> int:
        """Of a command that must print these words."""
        with subprocess.Popen(
            [PROGRAM, *arguments.split()],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            self.assertIn(words, process.stdout.read())
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status == 0, arguments == "--help")
        return usage.ru_maxrss * 1024

    def assert_cheap_refusal(self, arguments: str, words: str, *, opens_device: bool) -> None:
        if opens_device:
            idle = self.peak_bytes("explain --recipe ? c2c-f32-1", "expected an algorithm")
        else:
            idle = self.peak_bytes("--help", "tunefft")
        self.assertLess(self.peak_bytes(arguments, words), idle + 16 * MIB)

    def write_sparse(self, name: str, start: bytes, size: int) -> None:
        with (self.folder / name).open("wb") as file:
            file.write(start)
            file.truncate(size)

    def test_problems(self) -> None:
        for problem, words, opens_device in (
            ("c2c-f32-2x2x2x2x2x2x2x2x2", "at most 8 axes", False),
            (f"c2c-f32-{2**48 + 1}", "2^48", False),
            (f"c2c-f32-{2**24}-b{2**24 + 1}", "2^48", False),
            (f"c2c-f32-{2**64 + 8}", "2^48", False),
            (f"c2c-f32-{2**48}", "device's memory", True),
            ("c2c-f32-281474976710597", "device's memory", True),  # A prime.
            (f"dct2-f32-8-b{2**40}", "device's memory", True),
        ):
            for command in ("explain", "tune --jobs 1"):
                with self.subTest(problem=problem, command=command):
                    arguments = f"{command} {problem}"
                    self.assert_cheap_refusal(arguments, words, opens_device=opens_device)

    def test_arrays(self) -> None:
        for start, options, words, opens_device in (
            (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "", "more than 1 MiB", False),
            (npy_header("(" + "1," * 64 + f"{2**30})"), "", "more than 64 axes", False),
            (npy_header(f"({2**40},)"), "", "truncated", False),
            (npy_header("(" + "16," * 9 + ")"), "--axes 0,2,4,6,8", "limit is 8", False),
            (npy_header(f"({2**37},)"), "", "device's memory", True),
        ):
            with self.subTest(words):
                self.write_sparse("in.npy", start, TIB)
                arguments = f"run {options} in.npy out.npy"
                self.assert_cheap_refusal(arguments, words, opens_device=opens_device)

    def test_tables_and_suites(self) -> None:
        for command, limit in (("store import", 64 * MIB), ("tune --suite", 4 * MIB)):
            for size in (limit + 1, TIB):
                with self.subTest(command=command, size=size):
                    self.write_sparse("text", b"", size)
                    words = f"limit of {limit} bytes"
                    self.assert_cheap_refusal(f"{command} text", words, opens_device=False)
            with self.subTest(command=command, size="endless"):
                arguments = f"{command} /dev/zero"
                self.assertIn("limit of", self.tunefft(*arguments.split(), status=1).stderr)

    def test_a_table_may_be_as_long_as_its_limit(self) -> None:
        self.tunefft("store", "export", "table.tsv")
        row = "Acme\tRocket 9\tv1\tlocal_bytes\t\t1\t\tprobed\n"
        head = (self.folder / "table.tsv").read_text()
        comment = "#" * 1023 + "\n"
        padding = (comment * (64 * 1024))[len(head) + len(row) :]
        (self.folder / "table.tsv").write_text(head + padding + row)
        self.assertEqual((self.folder / "table.tsv").stat().st_size, 64 * MIB)
        self.assertIn("imported 1 row", self.tunefft("store", "import", "table.tsv").stdout)


if __name__ == "__main__":
    unittest.main()
