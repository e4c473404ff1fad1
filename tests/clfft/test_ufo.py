"""Pipelines of Debian's ufo-launch on the drop-in, against NumPy."""

import unittest

import numpy as np
from program_case import ProgramCase

ROWS, COLUMNS = 32, 64
READ = f"read path=in.raw raw-width={COLUMNS} raw-height={ROWS} raw-bitdepth=32"


def bound(points: int, transforms: int = 1) -> float:
    return transforms * 2**-23 * np.sqrt(np.log2(points))


class UfoTest(ProgramCase):
    def setUp(self) -> None:
        super().setUp()
        values = np.random.default_rng(1).uniform(-1, 1, (ROWS, COLUMNS)).astype(np.float32)
        values.tofile(self.folder / "in.raw")
        self.image = values.astype(np.float64)

    def launch(self, pipeline: str, kind: type = np.float32) -> np.ndarray:
        words = f"{pipeline} ! write filename=out.raw".split()
        self.on_dropin("ufo-launch", "-q", *words, UFO_DEVICE_TYPE="cpu")
        return np.fromfile(self.folder / "out.raw", kind).reshape(-1, COLUMNS)

    def assert_close(self, actual: np.ndarray, wanted: np.ndarray, limit: float) -> None:
        self.assertEqual(actual.shape, wanted.shape)
        self.assertLessEqual(np.linalg.norm(actual - wanted) / np.linalg.norm(wanted), limit)

    def test_rows(self) -> None:
        result = self.launch(f"{READ} ! fft dimensions=1", np.complex64)
        self.assert_close(result, np.fft.fft(self.image), bound(COLUMNS))

    def test_image(self) -> None:
        result = self.launch(f"{READ} ! fft dimensions=2", np.complex64)
        self.assert_close(result, np.fft.fft2(self.image), bound(ROWS * COLUMNS))

    def test_round_trips_are_scaled_by_both_clfft_and_ufo(self) -> None:
        for rank, points in ((1, COLUMNS), (2, ROWS * COLUMNS)):
            result = self.launch(f"{READ} ! fft dimensions={rank} ! ifft dimensions={rank}")
            self.assert_close(result, self.image / points, bound(points, 2))

    def test_a_filter_between_the_transforms(self) -> None:
        filtering = f"{READ} ! fft ! filter filter=ramp-fromreal"
        spectrum = self.launch(filtering, np.complex64).astype(np.complex128)
        # The ramp is itself a transform. In closed form, its taps are these.
        distance = np.minimum(np.arange(COLUMNS), COLUMNS - np.arange(COLUMNS))
        taps = np.where(distance % 2, -1 / (np.pi * np.maximum(distance, 1)) ** 2, 0)
        taps[0] = 0.25
        self.assert_close(spectrum, np.fft.fft(self.image) * np.fft.fft(taps), bound(COLUMNS, 2))
        result = self.launch(f"{filtering} ! ifft")
        self.assert_close(result, np.fft.ifft(spectrum).real / COLUMNS, bound(COLUMNS))

    def test_two_threads_bake_the_same_shape(self) -> None:
        """The real clFFT aborts here."""
        self.image[::-1].astype(np.float32).tofile(self.folder / "flipped.raw")
        flipped = READ.replace("in.raw", "flipped.raw")
        for _ in range(3):
            result = self.launch(f"[{READ} ! fft, {flipped} ! fft] ! subtract", np.complex64)
            self.assert_close(result, np.fft.fft(self.image - self.image[::-1]), bound(COLUMNS))


if __name__ == "__main__":
    unittest.main()
