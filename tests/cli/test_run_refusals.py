"""What `tunefft run` refuses gets a message with the cause, and leaves the output alone."""

import io
import pickle
import unittest
from typing import Any

import numpy as np
from command_case import EMULATOR, CommandCase


def saved(array: Any) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def archive() -> bytes:
    file = io.BytesIO()
    np.savez(file, np.ones(4))
    return file.getvalue()


def with_header(text: str) -> bytes:
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text.encode() + bytes(64)


def with_shape(shape: str) -> bytes:
    return with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}")


GOOD = saved(np.ones((4, 16), "f4"))

# The file, the options, and words of the message.
REFUSALS = [
    (b"", "", "empty"),
    (GOOD[:4], "", "truncated"),
    (GOOD[:40], "", "truncated"),
    (GOOD[:-1], "", "truncated: it has 383 bytes, and its shape needs 384"),
    (with_shape("(1000000000000000,)"), "", "truncated"),
    (archive(), "", ".npz"),
    (pickle.dumps([1.0, 2.0]), "", "pickle"),
    (b"1.0,2.0\n3.0,4.0\n", "", "not a .npy file"),
    (saved(np.array([1, "a", None], object)), "", "Python objects"),
    (saved(np.zeros(4, [("x", "f4"), ("y", "f4")])), "", "structured"),
    (saved(np.array(["1.0", "2.0"])), "", "text"),
    (saved(np.zeros(4, "datetime64[s]")), "", "dates"),
    (GOOD[:6] + b"\x04" + GOOD[7:], "", "version"),
    (GOOD.replace(b"<f4", b"<f3"), "", "type of number"),
    (with_header("{'descr': '<f4', 'shape': (4,)}"), "", "damaged"),
    (with_shape("(-4,)"), "", "shape"),
    (with_shape("(4294967296, 4294967296)"), "", "impossible"),
    (with_shape("(18446744073709551620,)"), "", "impossible"),
    (with_shape("(" + "1," * 65 + ")"), "", "more than 64 axes"),
    (saved(np.float32(1)), "", "single number"),
    (saved(np.zeros((4, 0))), "", "axis 1 has length 0"),
    (GOOD, "--axes 2", "no axis 2"),
    (GOOD, "--axes -3", "no axis -3"),
    (GOOD, "--axes 1,-1", "axis 1 twice"),
    (saved(np.ones((2,) * 9)), "--axes 0,2,4,6,8", "limit is 8"),
    (saved(np.ones(4, "c8")), "--real", "complex"),
    (saved(np.ones(1, "c8")), "--real --inverse", "--length"),
    (GOOD, "--real --inverse --length 9223372036854775807", "2^63"),
    (GOOD, "--real --inverse --length 1099511627776", "device"),
]


class Refusals(CommandCase):
    def test_each_cause_is_named(self) -> None:
        for content, options, words in REFUSALS:
            with self.subTest(words):
                (self.folder / "in.npy").write_bytes(content)
                (self.folder / "out.npy").write_bytes(b"precious")
                result = self.tunefft("run", *options.split(), "in.npy", "out.npy", status=1)
                self.assertIn(words, result.stderr)
                self.assertEqual(list(self.folder.glob("out*")), [self.folder / "out.npy"])
                self.assertEqual((self.folder / "out.npy").read_bytes(), b"precious")

    def test_paths_that_cannot_be_used(self) -> None:
        np.save(self.folder / "in.npy", np.ones((0, 16)))
        of_folders = "Permission denied" if EMULATOR else "Is a directory"
        for source, target, words in (
            ("missing.npy", "out.npy", "cannot read missing.npy: No such file"),
            (".", "out.npy", f"cannot read .: {of_folders}"),
            ("in.npy", "missing/out.npy", "cannot write missing/out.npy: No such file"),
            ("in.npy", ".", f"cannot write .: {of_folders}"),
        ):
            with self.subTest(words):
                self.assertIn(words, self.tunefft("run", source, target, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
