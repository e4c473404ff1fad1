"""The cosine and sine transforms and the backend, against SciPy's own results."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.fft
import scipy.signal
import tunefft
from support import assert_close, assert_matches, noise, precise

pytestmark = pytest.mark.usefixtures("no_call_declined")

NORMS = [None, "ortho", "forward"]


def check(name, x, *args, **kwargs):
    assert_matches(getattr(tunefft, name), getattr(scipy.fft, name), x, *args, **kwargs)


def through_backend(function):
    def call(*args, **kwargs):
        with scipy.fft.set_backend(tunefft.scipy_backend, only=True):
            return function(*args, **kwargs)

    return call


@pytest.mark.parametrize(
    "name", ["dct", "idct", "dctn", "idctn", "dst", "idst", "dstn", "idstn", "hfftn", "ihfft2"]
)
def test_parameters(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (tunefft, scipy.fft))
    expected = [(p.name, p.default) for p in theirs.values() if p.name != "plan"]
    assert [(p.name, p.default) for p in ours.values()] == [*expected, ("out", None)]


@pytest.mark.parametrize("orthogonalize", [None, False, True])
@pytest.mark.parametrize("type", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
def test_each_type_and_norm(name, type, orthogonalize):
    for norm in NORMS:
        check(name, noise((4, 6), np.float64), type, norm=norm, orthogonalize=orthogonalize)


def test_direct_sum():
    x = noise((4, 6), np.float64)
    turns = precise(np.outer(2 * np.arange(6) + 1, range(6)) % 24) / 24
    assert_close(tunefft.dct(x), precise(x) @ (2 * np.cos(8 * np.arctan(precise(1)) * turns)))


@pytest.mark.parametrize(("name", "type"), [("dctn", 2), ("idctn", 3), ("dstn", 3), ("idstn", 2)])
def test_several_axes(name, type):
    check(name, noise((4, 6), np.float64), type, norm="forward")
    check(name, noise((9, 2), np.float64), type, (6, 4), (1, 0))
    check(name, noise((4, 9), np.float64), type, 6)
    check(name, noise((4, 6), np.float64), type, -1, -1, "ortho")


@pytest.mark.parametrize("dtype", ["?", "i2", "f2", ">f8", "c16"])
def test_types(dtype):
    check("dct", (3 * noise((4, 6), "c16" if dtype == "c16" else "f8")).astype(dtype))


def test_overwrite_x_works_in_place_where_it_can():
    x = noise((4, 6), np.float64)
    expected = scipy.fft.dct(precise(x))
    x.flags.writeable = False
    assert_close(tunefft.dct(x, overwrite_x=True), expected)
    x.flags.writeable = True
    assert tunefft.dct(x, overwrite_x=True) is x
    assert_close(x, expected)


def test_inputs_on_which_scipy_demands_its_own_rounding():
    assert_matches(tunefft.ifft, scipy.fft.ifft, np.arange(8192, dtype=np.complex64))
    check("dst", np.arange(1024, dtype=np.float32), 3)
    x = np.asfortranarray(np.random.RandomState(42).rand(8, 7, 13), np.complex64)
    assert_matches(tunefft.fft2, scipy.fft.fft2, x, axes=(0, 1))


def test_errors():
    with pytest.raises(ValueError, match="DST type 5"):
        tunefft.dst([1.0, 2.0], 5)
    with pytest.raises(tunefft.ArgumentError, match="at least 2 points"):
        tunefft.dct([1.0], 1)
    with pytest.raises(ValueError, match="unique"):
        tunefft.dctn([[1.0]], axes=(1, -1))
    with pytest.raises(ValueError, match="workers"):
        tunefft.dct([1.0], workers=0)


@pytest.mark.parametrize("suffix", ["", "2", "n"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_backend(name, suffix):
    dtype = np.float64 if name in ("rfft", "ihfft") else np.complex128
    x = noise((4, 4) if name in ("irfft", "hfft") else (4, 6), dtype)
    function = getattr(scipy.fft, name + suffix)
    for norm in NORMS:
        assert_matches(through_backend(function), function, x, norm=norm, workers=-1)
    assert_close(through_backend(function)(x=x.copy(), overwrite_x=True), function(precise(x)))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("dct", {"type": 1}),
        ("idct", {"type": 1, "n": 1, "axis": 0}),
        ("dctn", {"type": 1}),
        ("dst", {"type": 5}),
        ("fft", {"norm": []}),
        ("irfft", {}),
        ("fftn", {"s": (0, 2)}),
    ],
)
def test_backend_raises_what_scipy_raises(name, arguments):
    function, x = getattr(scipy.fft, name), np.ones((2, 1))
    with pytest.raises((RuntimeError, TypeError, ValueError)) as theirs:
        function(x, **arguments)
    with pytest.raises(theirs.type) as ours:
        through_backend(function)(x, **arguments)
    assert (ours.type, ours.value.args) == (theirs.type, theirs.value.args)


SPOILER = """
import scipy.fft
from tunefft._host import Host

def spoil(self, problem, source, target, shift_bytes=None):
    target[...] = (1 + 1e-5) * scipy.fft._pocketfft.ifft(source)

Host.transform = spoil
"""


def test_a_wrong_number_fails_where_scipy_demands_its_own_rounding(tmp_path):
    (tmp_path / "spoiler.py").write_text(SPOILER)
    run = Path(__file__).parent / "scipy_suite/run.py"
    path = os.pathsep.join([str(tmp_path), *sys.path])
    result = subprocess.run(
        [sys.executable, run, "-k", "TestSingleIFFT and djbfft"],
        env=os.environ | {"PYTHONPATH": path, "PYTEST_PLUGINS": "spoiler"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "1 failed" in result.stdout
    assert "assert_within_bound" in result.stdout


def test_backend_serves_the_rest_of_scipy():
    x, taps = noise((4, 4), np.float64), noise((1, 3), np.float64, 1)
    actual = through_backend(scipy.signal.fftconvolve)(x, taps, axes=1)
    assert_close(actual, scipy.signal.convolve(precise(x), precise(taps), method="direct"), 3)


@pytest.mark.skipif(np.longdouble().itemsize == 8, reason="long double is double here")
def test_backend_leaves_long_double_to_scipy():
    x = precise(noise(6))
    with scipy.fft.set_backend(tunefft.scipy_backend):
        assert scipy.fft.fft(x).dtype == np.clongdouble
    with pytest.raises(NotImplementedError, match="long double"):
        through_backend(scipy.fft.fft)(x)


@pytest.mark.parametrize("name", ["hfftn", "ihfftn", "hfft2", "ihfft2", "dct", "idstn"])
def test_out(name):
    x = noise((4, 4)) if name.startswith("h") else noise((4, 6), np.float64)
    expected = getattr(scipy.fft, name)(precise(x), norm="forward")
    out = np.empty_like(getattr(tunefft, name)(x))
    assert getattr(tunefft, name)(x, norm="forward", out=out) is out
    assert_close(out, expected)


def test_backend_leaves_small_work_to_scipy(monkeypatch):
    served = []
    monkeypatch.setattr(tunefft.scipy_backend, "min_points", 24)
    monkeypatch.setattr(tunefft._host.Host, "transform", lambda *_: served.append(True))
    small = noise((3, 6), np.float64)
    for function in (scipy.fft.rfft, scipy.fft.fftn, scipy.fft.dct):
        assert np.array_equal(through_backend(function)(small), function(small))
    assert not served
    through_backend(scipy.fft.fft)(noise((4, 6)))
    through_backend(scipy.fft.fft)(small, 24)
    through_backend(scipy.fft.dctn)(small, 2, (4, 6))
    through_backend(scipy.fft.dct)(noise(6), orthogonalize=True)
    assert len(served) == 4
