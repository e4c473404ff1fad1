"""convolve and correlate on both sorts of array, against direct sums."""

import numpy as np
import pyopencl.array as cla
import pytest
import scipy.signal
import tunefft
from support import assert_close, noise, precise


@pytest.fixture(params=["numpy", "pyopencl"])
def compute(request, queue):
    def on_host(name, x, taps, *args):
        return getattr(tunefft, name)(x, taps, *args)

    def on_device(name, x, taps, *args):
        return on_host(name, cla.to_device(queue, x), cla.to_device(queue, taps), *args).get()

    return on_host if request.param == "numpy" else on_device


def direct(name, x, taps, mode="full"):
    return getattr(scipy.signal, name)(precise(x), precise(taps), mode, method="direct")


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_modes(compute, name, mode):
    x, taps = noise(7), noise(2, seed=1)
    assert_close(compute(name, x, taps, mode), direct(name, x, taps, mode), 3)


@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_valid_takes_the_larger_array_second(compute, name):
    x, taps = noise(2), noise(7, seed=1)
    assert_close(compute(name, x, taps, "valid"), direct(name, x, taps, "valid"), 3)


def test_circular(compute):
    x, taps = noise(8), noise(2, seed=1)
    long_x, (first, second) = precise(x), precise(taps)
    expected = long_x * first + np.roll(long_x, 1) * second
    assert_close(compute("convolve", x, taps, "circular"), expected, 3)
    expected = long_x * first.conj() + np.roll(long_x, -1) * second.conj()
    assert_close(compute("correlate", x, taps, "circular"), expected, 3)


def test_an_image_in_single_precision(compute):
    x, taps = noise((4, 6), np.float32), noise((3, 3), np.float16, 1)
    actual = compute("convolve", x, taps, "same")
    assert actual.dtype == np.float32
    assert_close(actual, direct("convolve", x, taps, "same"), 3)


def test_mixed_types(compute):
    x, taps = np.arange(7, dtype=np.int16), noise(2, np.complex64)
    actual = compute("convolve", x, taps)
    assert actual.dtype == np.complex128
    assert_close(actual, direct("convolve", x, taps), 3)


@pytest.mark.parametrize("batches", [((2, 3), (1, 1)), ((2, 3), (2, 3)), ((2, 1), (1, 3))])
def test_other_axes_broadcast(compute, batches):
    (a, b), (c, d) = batches
    x, taps = noise((a, 7, b)), noise((c, 2, d), seed=1)
    expected = np.zeros((2, 8, 3), np.clongdouble)
    for k in range(2):
        expected[:, k : k + 7] += precise(x) * precise(taps)[:, k : k + 1]
    assert_close(compute("convolve", x, taps, "full", 1), expected, 3)


def test_views_and_out(unpacked):
    x, taps = noise(14)[::-2], noise(4, seed=1)[::2]
    expected = direct("convolve", x, taps, "same")
    for out in (np.empty(7, np.complex64), x):
        assert tunefft.convolve(x, taps, "same", out=out) is out
        assert_close(out, expected, 3)
    ones = np.broadcast_to(1 + 0j, 7)
    assert_close(tunefft.convolve(ones, taps), direct("convolve", ones, taps), 3)


def test_an_empty_batch():
    assert tunefft.convolve(np.ones((0, 7)), np.ones((1, 2)), axes=1).shape == (0, 8)


@pytest.mark.parametrize(
    ("shape", "taps", "arguments", "message"),
    [
        ((4,), (2,), {"mode": "wrap"}, "modes are"),
        ((4,), (2, 2), {}, "axes, but in2"),
        ((2,) * 4, (2,) * 4, {}, "1 to 3 axes"),
        ((), (), {}, "1 to 3 axes"),
        ((4,), (0,), {}, "empty"),
        ((4, 2), (2, 4), {"mode": "valid"}, "cover"),
        ((2,), (4,), {"mode": "circular"}, "at most"),
        ((2, 4), (3, 2), {"axes": 1}, "broadcast"),
        ((4,), (2,), {"out": np.empty(4)}, "shape"),
    ],
)
def test_errors(shape, taps, arguments, message):
    with pytest.raises(ValueError, match=message):
        tunefft.convolve(np.ones(shape), np.ones(taps), **arguments)
