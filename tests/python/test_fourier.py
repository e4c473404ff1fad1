"""The functions of numpy.fft on NumPy arrays, against NumPy and a direct sum."""

import inspect

import numpy as np
import pytest
import tunefft
from support import assert_close, assert_matches, noise, precise

ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
SEVERAL_AXES = [name + suffix for name in ONE_AXIS[:4] for suffix in "2n"]
ALL = ONE_AXIS + SEVERAL_AXES


def check(name, x, *args, **kwargs):
    return assert_matches(getattr(tunefft, name), getattr(np.fft, name), x, *args, **kwargs)


def input_of(name):
    """Whose signal is 4 x 6."""
    if name.startswith(("rfft", "ihfft")):
        return noise((4, 6), np.float64)
    return noise((4, 4) if name.startswith(("irfft", "hfft")) else (4, 6))


def test_all_of_numpy_is_there_with_its_parameters():
    for name in set(np.fft.__all__) - {"helper"}:
        ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (tunefft, np.fft))
        expected = [(p.name, p.default) for p in theirs.values()]
        expected += [("out", None)] * name.endswith("shift")
        assert [(p.name, p.default) for p in ours.values()] == expected


def test_direct_sum():
    x = noise((4, 6))
    turns = precise(np.outer(range(6), range(6)) % 6) / 6
    assert_close(tunefft.fft(x), precise(x) @ np.exp(-8j * np.arctan(precise(1)) * turns))


@pytest.mark.parametrize("norm", [None, "backward", "ortho", "forward"])
@pytest.mark.parametrize("name", ALL)
def test_norms(name, norm):
    check(name, input_of(name), norm=norm)


@pytest.mark.parametrize("length", [1, 3, 6, 9])
@pytest.mark.parametrize("name", ONE_AXIS)
def test_n_crops_and_pads(name, length):
    check(name, noise((4, length), input_of(name).dtype), 6)


@pytest.mark.parametrize("name", ["rfft", "irfft"])
@pytest.mark.parametrize("n", [1, 5])
def test_odd_real_lengths_down_columns(name, n):
    check(name, input_of(name), n, 0)


@pytest.mark.parametrize("name", SEVERAL_AXES)
def test_s(name):
    dtype = input_of(name).dtype
    check(name, noise((7, 2), dtype), (4, 6), (0, 1))
    check(name, noise((4, 6), dtype), np.array([-1, -1]), np.array([-2, -1]))
    with pytest.deprecated_call():
        check(name, noise((3, 9), dtype), (4, 6), None)
    with pytest.deprecated_call():
        check(name, input_of(name), (4, None), (0, 1))


@pytest.mark.parametrize("name", ["rfftn", "irfftn"])
def test_the_last_named_axis_is_halved(name):
    check(name, input_of(name).T, axes=(1, 0))


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
def test_repeated_axes(name):
    check(name, input_of(name), axes=(1, -1), norm="ortho", transforms=2)
    check(name, input_of(name), (4, 4, 6), (1, 0, 1), transforms=3)


def test_no_axes_give_the_input():
    x = noise((4, 6))
    assert tunefft.fftn(x, axes=()) is x
    assert tunefft.fftn(3) == 3


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f2", "f4", "c8", ">f8", ">c8", ">i4"])
def test_types(dtype):
    x = (5 * abs(noise((4, 6)))).astype(np.int8).astype(dtype)
    check("fft", x)
    check("hfft", x[:, :4])
    if x.dtype.kind != "c":
        check("rfft", x)


def test_array_likes():
    x = noise((4, 6))
    check("fft", x.tolist())
    check("fft", x.view(type("Subclass", (np.ndarray,), {})))


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


def field(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("other", np.float64)])
    records["value"] = x
    return records["value"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed": lambda x: x[::-1, ::-1],
    "gaps": lambda x: x.repeat(2, 0).repeat(3, 1)[1::2, 2::3],
    "one row repeated": lambda x: np.broadcast_to(x[0], x.shape),
    "one column repeated": lambda x: np.broadcast_to(x[:, :1], x.shape),
    "one value repeated": lambda x: np.broadcast_to(x[0, 0], x.shape),
    "windows": lambda x: np.lib.stride_tricks.sliding_window_view(x.ravel(), 6)[:8:2],
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "unaligned": unaligned,
    "field": field,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, unpacked):
    x = LAYOUTS[layout](noise((4, 6)))
    assert check("fft", x).strides == np.fft.fft(x).strides


def test_a_large_view_is_not_copied(monkeypatch):
    monkeypatch.delattr(tunefft._host.Host, "copy")
    check("rfft", noise((1000, 12), np.float64)[::-1, ::2])


def test_small_views_share_a_plan(monkeypatch):
    problems = set()
    monkeypatch.setattr(tunefft._host.Host, "transform", lambda _, p, *a: problems.add(bytes(p)))
    for layout in ("reversed", "gaps", "read-only"):
        tunefft.fft(LAYOUTS[layout](noise((4, 6))))
    assert len(problems) == 1


def test_more_than_eight_axes(unpacked):
    x = noise((2,) * 9, np.float64)
    check("irfftn", check("rfftn", x))
    check("fft", noise((4, *(1,) * 30, 6)))
    # No two of these batch axes continue each other.
    check("fft", noise((3,) * 9 + (2,))[(slice(2),) * 9])


@pytest.mark.parametrize("name", ALL)
def test_empty_arrays(name):
    dtype = input_of(name).dtype
    check(name, np.zeros((0, 4, 6), dtype), **({"axes": (1, 2)} if name[-1] == "n" else {}))
    if name in ONE_AXIS:
        assert not getattr(tunefft, name)(np.zeros((4, 0), dtype), 6).any()
    with pytest.raises(ValueError, match="number of FFT data points"):
        getattr(tunefft, name)(np.zeros((4, 0), dtype))


@pytest.mark.parametrize("name", ALL)
def test_out(name):
    x = input_of(name)
    expected = getattr(np.fft, name)(precise(x))
    is_complex = expected.dtype.kind == "c"
    for dtype in ("c16", "c8", ">c16") if is_complex else ("f8", "f4", "c16"):
        out = np.full(expected.shape, np.nan, dtype)
        assert getattr(tunefft, name)(x, out=out) is out
        assert_close(out, expected)


def test_out_with_gaps_keeps_them(unpacked):
    x, whole = noise((4, 6)), np.full((4, 12), 7j)
    tunefft.fft(x, out=whole[::-1, ::2])
    assert_close(whole[::-1, ::2], np.fft.fft(precise(x)))
    assert (whole[:, 1::2] == 7j).all()


@pytest.mark.parametrize("rows", [slice(0, 4), slice(1, 5), slice(3, None, -1)])
def test_out_may_overlap_the_input(rows, unpacked):
    x = noise((5, 6))
    expected = np.fft.fft(precise(x[:4]))
    assert_close(tunefft.fft(x[:4], out=x[rows]), expected)


def test_out_broadcasts_as_in_numpy():
    x = noise((1, 6))
    expected = np.fft.fft(precise(x), out=np.empty((3, 6), np.clongdouble))
    assert_close(tunefft.fft(x, out=np.empty((3, 6), complex)), expected)


X = noise((4, 6))


@pytest.mark.parametrize(
    ("name", "x", "arguments", "error"),
    [
        ("fft", X, {"n": 0}, ValueError),
        ("fft", X, {"n": -1}, ValueError),
        ("fft", X, {"n": 6.0}, TypeError),
        ("fft", X, {"axis": 2}, IndexError),
        ("fft", X, {"axis": -3, "n": 6}, IndexError),
        ("fft", X, {"norm": "unitary"}, ValueError),
        ("hfft", X, {"norm": "unitary"}, ValueError),
        ("fft", 1.0, {}, IndexError),
        ("fft", ["a", "b"], {}, TypeError),
        ("fft", X.astype(object), {}, TypeError),
        ("rfft", X, {}, TypeError),
        ("irfft", X[:, :1], {}, ValueError),
        ("fft2", X[0], {}, IndexError),
        ("fftn", X, {"s": (4,), "axes": (0, 1)}, ValueError),
        ("fftn", X, {"s": (4, 0), "axes": (0, 1)}, ValueError),
        ("fftn", X, {"s": 4, "axes": (0,)}, TypeError),
        ("rfftn", X.real, {"axes": ()}, IndexError),
        ("fft", X, {"out": np.empty((4, 5), complex)}, ValueError),
        ("fft", X, {"out": np.empty((1, 6), complex)}, ValueError),
        ("fft", X, {"out": np.empty((1, 4, 6), complex)}, ValueError),
        ("fft", X, {"out": np.empty((4, 6))}, TypeError),
        ("fft", X, {"out": LAYOUTS["read-only"](X)}, ValueError),
        ("fft", X, {"out": X.tolist()}, TypeError),
    ],
)
def test_errors_are_numpys(name, x, arguments, error):
    for module in (np.fft, tunefft):
        with pytest.raises(error):
            getattr(module, name)(x, **arguments)


@pytest.mark.skipif(np.longdouble().itemsize == 8, reason="long double is double here")
def test_long_double_is_refused():
    with pytest.raises(tunefft.UnsupportedError, match="long double"):
        tunefft.fft(precise(X))
