"""Beside FFTW, a small transform stays with it, unless the user wants all on the device."""

import ctypes
import re
import sys
import unittest

import numpy as np
from libraries import ESTIMATE, OURS, call, run


def transform(length: int, threads: int, has_fftw: int) -> None:
    if has_fftw:
        ctypes.CDLL("libfftw3f_threads.so.3")
    ours = ctypes.CDLL(OURS)
    call(ours, "fftwf_init_threads")
    call(ours, "fftwf_plan_with_nthreads", threads)
    x = np.random.default_rng(3).standard_normal(2 * length).astype("f4").view("c8")
    y = np.empty_like(x)
    plan = call(ours, "fftwf_plan_dft_1d", length, x, y, 1, ESTIMATE, gives=ctypes.c_void_p)
    call(ours, "fftwf_execute", plan)
    expected = length * np.fft.ifft(x.astype("c16"))
    assert np.linalg.norm(y - expected) < 1e-6 * np.linalg.norm(expected)


class Choice(unittest.TestCase):
    def test_who_works(self) -> None:
        for length, threads, has_fftw, always, worker in (
            (72, 1, 1, "", "FFTW"),
            (72, 1, 1, "0", "FFTW"),
            (72, 1, 1, "1", "tunefft"),
            (72, 1, 0, "", "tunefft"),
            (1 << 18, 1, 1, "", "tunefft"),
            (1 << 18, 2, 1, "", "FFTW"),
        ):
            with self.subTest((length, threads, has_fftw, always)):
                command = (sys.executable, "-B", __file__, length, threads, has_fftw)
                log = run(*command, TUNEFFT_LOG="1", TUNEFFT_FFTW_ALWAYS=always).stderr
                said = re.findall("tunefft-fftw: (.*)", log)
                self.assertEqual(said, [f"{worker} executed c2c-f32-{length}"])
                # A program with only small transforms never opens a device.
                self.assertEqual("device:" in log, worker == "tunefft")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        transform(*map(int, sys.argv[1:]))
    else:
        unittest.main()
