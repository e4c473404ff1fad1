"""Arrays of other libraries in the host's memory, which come and go through DLPack."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.fft
import tunefft
from support import assert_close, noise, precise


class Bare:
    """It offers DLPack and nothing else."""

    def __init__(self, array):
        self.array = array
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Guest(Bare):
    def __array_namespace__(self):
        return SimpleNamespace(from_dlpack=lambda array: Guest(np.from_dlpack(array)))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (tunefft.fft, np.fft.fft),
        (tunefft.hfftn, scipy.fft.hfftn),
        (tunefft.dct, scipy.fft.dct),
        (tunefft.fftshift, np.fft.fftshift),
        (lambda x, **out: tunefft.convolve(x, Guest(np.full((1, 1), 2j)), **out), lambda x: 2j * x),
        (lambda x, **out: tunefft.Plan((4, 6), "c16", like=x).forward(x, **out), np.fft.fftn),
    ],
)
def test_the_result_is_of_the_same_library(ours, theirs):
    x = noise((4, 6))
    expected = theirs(precise(x))
    y = ours(Guest(x))
    assert type(y) is Guest
    assert_close(y.array, expected, 3)
    out = Guest(np.zeros_like(y.array))
    assert ours(Guest(x), out=out) is out
    assert np.array_equal(out.array, y.array)


def test_a_library_that_cannot_be_found_gets_numpy_arrays():
    x = noise((4, 6))
    assert_close(tunefft.fft(Bare(x)), np.fft.fft(precise(x)))


def test_strides_are_kept_and_nothing_is_copied(unpacked, monkeypatch):
    monkeypatch.setattr(tunefft._host.Host, "copy", None)
    x, whole = noise((8, 18))[1::2, 2::3], np.full((4, 12), 7j)
    tunefft.fft(Guest(x), out=Guest(whole[:, 1::2]))
    assert_close(whole[:, 1::2], np.fft.fft(precise(x)))
    assert (whole[:, ::2] == 7j).all()


def test_overwrite_x_leaves_a_guest_alone():
    x = noise((4, 6), np.float64)
    guest = Guest(x.copy())
    assert_close(tunefft.dct(guest, overwrite_x=True).array, scipy.fft.dct(precise(x)))
    assert np.array_equal(guest.array, x)


def test_an_array_that_cannot_be_served_says_why(monkeypatch):
    def on_device(device_type):
        return SimpleNamespace(__dlpack__=None, __dlpack_device__=lambda: (device_type, 0))

    monkeypatch.setitem(sys.modules, "cupy", None)
    x = noise((4, 6))
    for error, message, array, out in [
        (tunefft.UnsupportedError, "type 10", on_device(10), None),
        (tunefft.UnsupportedError, "needs CuPy", on_device(2), None),
        (TypeError, "through DLPack", Guest(x.astype(">c16")), None),
        (ValueError, "read-only", Guest(x), Guest(np.broadcast_to(x, x.shape))),
    ]:
        with pytest.raises(error, match=message):
            tunefft.fft(array, out=out)
