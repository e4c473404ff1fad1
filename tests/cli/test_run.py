"""`tunefft run` against numpy.fft. Cases share shapes, since each new one is a kernel to build."""

import os
import subprocess
import unittest
from typing import Any

import numpy as np
from command_case import EMULATOR, PATIENCE_SECONDS, PROGRAM, CommandCase
from numpy.typing import NDArray

Array = NDArray[Any]


def noise(shape: tuple[int, ...], dtype: str) -> Array:
    random = np.random.default_rng(7)
    values: Array = random.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.standard_normal(shape)
    return values.astype(dtype)


class Run(CommandCase):
    def transform(self, array: Array, options: str = "") -> Array:
        np.save(self.folder / "in.npy", array)
        return self.transform_file(options)

    def transform_file(self, options: str = "") -> Array:
        self.tunefft("run", *options.split(), "in.npy", "out.npy")
        result: Array = np.load(self.folder / "out.npy")
        return result

    def assert_matches(self, result: Array, expected: Array, dtype: str) -> None:
        self.assertEqual((result.shape, result.dtype), (expected.shape, np.dtype(dtype)))
        error = np.linalg.norm(result - expected) / np.linalg.norm(expected)
        self.assertLess(error, 4 * np.finfo(dtype).eps)

    def test_a_recipe_is_used_or_refused(self) -> None:
        array = noise((4, 16), "c8")
        np.save(self.folder / "in.npy", array)
        self.tunefft("run", "--recipe", "staged:16", "in.npy", "out.npy")
        self.assert_matches(np.load(self.folder / "out.npy"), np.fft.fft(array), "c8")
        result = self.tunefft("run", "--recipe", "staged:32", "in.npy", "other.npy", status=1)
        self.assertIn("recipe", result.stderr)

    def test_every_type_of_number_in_both_byte_orders(self) -> None:
        for code in np.typecodes["AllInteger"] + np.typecodes["AllFloat"] + "?":
            native = np.dtype(code)
            if native.kind in "iu":
                limits = np.iinfo(native)
                array = np.random.default_rng(7).integers(limits.min, limits.max, (4, 16), native)
            else:
                array = noise((4, 16), code) if code != "?" else noise((4, 16), "f8") > 0
            expected = np.fft.fft(array.astype("c16"))
            for order in "<>":
                with self.subTest(order + native.name):
                    result = self.transform(array.astype(order + native.str[1:]))
                    self.assert_matches(result, expected, "c8" if code in "efF" else "c16")

    def test_the_extremes_of_f16(self) -> None:
        array = np.zeros((4, 16), "f2")
        array[:, 0] = [6e-8, -65504, np.inf, np.nan]
        np.testing.assert_array_equal(self.transform(array)[:2, 0], array[:2, 0])
        self.assertFalse(np.isfinite(np.load(self.folder / "out.npy")[2:]).any())

    def test_every_header_version(self) -> None:
        array = noise((4, 16), "c8")
        for major in (1, 2, 3):
            with self.subTest(major):
                with (self.folder / "in.npy").open("wb") as file:
                    np.lib.format.write_array(file, array, version=(major, 0))
                self.assert_matches(self.transform_file(), np.fft.fft(array), "c8")

    def test_fortran_order_and_many_batch_axes(self) -> None:
        array = noise((1, 2, 1, 1, 1, 1, 1, 2, 1, 1, 16), "c8")
        self.assert_matches(self.transform(np.asfortranarray(array)), np.fft.fft(array), "c8")

    def test_every_norm_in_both_directions(self) -> None:
        array = noise((4, 16), "c8")
        for norm in ("backward", "forward", "ortho"):
            with self.subTest(norm):
                forward = self.transform(array, f"--norm {norm}")
                self.assert_matches(forward, np.fft.fft(array, norm=norm), "c8")
                inverse = self.transform(array, f"--inverse --norm {norm}")
                self.assert_matches(inverse, np.fft.ifft(array, norm=norm), "c8")

    def test_axes_in_any_order_and_from_the_end(self) -> None:
        array = noise((4, 3, 6), "c8")
        for axes in ("0,2", "-1,-3"):
            result = self.transform(array, f"--axes {axes}")
            self.assert_matches(result, np.fft.fftn(array, axes=(0, 2)), "c8")

    def test_a_real_transform_halves_the_last_axis_named(self) -> None:
        array = noise((5, 3, 4), "f4")
        result = self.transform(array, "--real --axes 2,0")
        self.assert_matches(result, np.fft.rfftn(array, axes=(2, 0)), "c8")

    def test_the_inverse_of_a_spectrum_that_no_real_signal_has(self) -> None:
        array = noise((4, 3), "c8")
        result = self.transform(array, "--real --inverse --axes 1,0")
        self.assert_matches(result, np.fft.irfftn(array, axes=(1, 0)), "f4")

    def test_length_crops_and_pads(self) -> None:
        for bins in (1, 3, 5, 8):
            with self.subTest(bins):
                array = noise((2, bins), "c16")
                result = self.transform(array, "--real --inverse --length 9")
                self.assert_matches(result, np.fft.irfft(array, 9), "f8")

    def test_an_axis_of_length_one(self) -> None:
        array = noise((3, 1), "f4")
        self.assert_matches(self.transform(array, "--real"), np.fft.rfft(array), "c8")

    def test_an_empty_batch_gives_an_empty_result(self) -> None:
        result = self.transform(np.zeros((0, 16), "f4"), "--real")
        self.assertEqual((result.shape, result.dtype), ((0, 9), np.dtype("c8")))

    @unittest.skipIf(EMULATOR, "Wine shows neither links nor permissions")
    def test_a_file_can_replace_itself_through_a_link(self) -> None:
        array = noise((4, 16), "c8")
        np.save(self.folder / "in.npy", array)
        (self.folder / "in.npy").chmod(0o640)
        (self.folder / "out.npy").symlink_to("in.npy")
        self.transform_file()
        self.assert_matches(np.load(self.folder / "in.npy"), np.fft.fft(array), "c8")
        self.assertEqual((self.folder / "in.npy").stat().st_mode & 0o777, 0o640)
        self.assertEqual(set(os.listdir(self.folder)) - {"home"}, {"in.npy", "out.npy"})

    @unittest.skipIf(EMULATOR, "Windows has no paths for descriptors")
    def test_a_long_array_through_pipes(self) -> None:
        array = noise((10000, 16), "c8")
        np.save(self.folder / "in.npy", array)
        (self.folder / "stdout").symlink_to("/dev/fd/1")
        piped = subprocess.run(
            [PROGRAM, "run", "/dev/stdin", self.folder / "stdout"],
            input=(self.folder / "in.npy").read_bytes(),
            stdout=subprocess.PIPE,
            env=self.environment,
            timeout=PATIENCE_SECONDS,
            check=True,
        )
        (self.folder / "out.npy").write_bytes(piped.stdout)
        self.assert_matches(np.load(self.folder / "out.npy"), np.fft.fft(array), "c8")


if __name__ == "__main__":
    unittest.main()
