"""Pruning, columns, spectral operators and elements, against dense transforms."""

import pickle

import numpy as np
import pyopencl.array as cla
import pytest
import scipy.fft
import tunefft
from support import assert_close, noise, precise
from tunefft import _abi

QUICK = {"effort": "instant"}


def quick_for_columns(array):
    """On a device they would have a general kernel of their own, which is slow to compile."""
    return QUICK if isinstance(array, np.ndarray) else {}


@pytest.fixture(params=["host", "device"])
def send(request, queue):
    return np.copy if request.param == "host" else lambda array: cla.to_device(queue, array)


def fetch(array):
    return array if isinstance(array, np.ndarray) else array.get()


def ends(held, length):
    return np.r_[: (held + 1) // 2, length - held // 2 : length]


def spread(x, shape, places):
    whole = np.zeros(shape, precise(x).dtype)
    whole[places] = x
    return whole


def test_padding_is_that_of_numpy(send):
    x = noise((3, 2, 10))
    plan = tunefft.Plan((3, 2, 5), x.dtype, (2, 0), s=(8, 6), like=send(x), **QUICK)
    assert (plan.shape, plan.spectrum_shape) == ((3, 2, 5), (6, 2, 8))
    expected = np.fft.fftn(precise(x[..., ::2]), (8, 6), (2, 0))
    for _ in range(2):
        y = plan.forward(send(x)[..., ::2])
        assert_close(fetch(y), expected)
    assert_close(fetch(plan.inverse(y)), x[..., ::2], 2)


def test_the_lowest_frequencies_of_a_real_signal(send):
    x = noise((2, 9, 12), np.float64)
    low = np.ix_(range(2), ends(5, 9), range(4))
    plan = tunefft.Plan(
        x.shape, x.dtype, (1, 2), norm="forward", spectrum_shape=(2, 5, 4), like=send(x), **QUICK
    )
    y = plan.forward(send(x))
    assert_close(fetch(y), np.fft.rfft2(precise(x), norm="forward")[low])
    smooth = np.fft.irfft2(spread(fetch(y), (2, 9, 7), low), norm="forward")
    assert_close(fetch(plan.inverse(y)), smooth)


def test_parts_follow_the_order_of_axes_and_may_be_in_place(queue):
    x = noise((6, 8))
    parts = {"signal_parts": ("ends", None), "spectrum_parts": "start"}
    plan = tunefft.Plan(
        (3, 5), x.dtype, (1, 0), s=(8, 6), spectrum_shape=(4, 7), queue=queue, **parts, **QUICK
    )
    whole = spread(x[:3, :5], x.shape, np.ix_(range(3), ends(5, 8)))
    sent = cla.to_device(queue, x)
    plan.forward(sent[:3, :5], sent[:4, :7])
    assert_close(sent.get()[:4, :7], np.fft.fft2(whole)[:4, :7])


@pytest.mark.parametrize("dtype", ["c16", "f8"])
def test_a_sphere(send, dtype):
    x = noise((2, 6, 8, 6), dtype)
    forward, inverse = (
        (np.fft.fftn, np.fft.ifftn) if dtype == "c16" else (np.fft.rfftn, np.fft.irfftn)
    )
    spectrum = forward(precise(x), axes=(1, 2, 3))
    k = np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in x.shape[1:]), indexing="ij")
    sphere = (np.square(k).sum(0) < 5)[..., : spectrum.shape[-1]]
    like = send(x)
    plan = tunefft.Plan(
        x.shape, dtype, (1, 2, 3), columns=sphere, like=like, **quick_for_columns(like)
    )
    for each in (plan, plan, pickle.loads(pickle.dumps(plan))):
        y = each.forward(send(x))
        assert_close(fetch(y), spectrum[:, sphere])
    expected = inverse(spectrum * sphere, axes=(1, 2, 3))
    assert_close(fetch(plan.inverse(y)), expected, 2)


def test_a_potential_on_listed_columns(send):
    waves, potential = noise((2, 6)), noise((6, 8), np.float64, 1)
    places = np.s_[:, [4, 4, 4, 4, 1, 1], [6, 7, 0, 1, 3, 4]]
    columns = [(-2, -2, 4), (0, 0, 0), (1, 3, 2)]
    sent = send(waves)
    operator = tunefft.SpectralOperator(
        (2, 6, 8),
        "c16",
        (1, 2),
        inverse=True,
        columns=columns,
        like=sent,
        **quick_for_columns(sent),
    )
    expected = np.fft.fft2(potential * np.fft.ifft2(spread(waves, (2, 6, 8), places)))[places]
    assert_close(fetch(operator.apply(sent, send(potential))), expected, 3)
    assert operator.apply(sent, send(potential), sent) is sent
    assert_close(fetch(sent), expected, 3)


def test_factors_broadcast_and_convert(send):
    x = noise((2, 3, 5), np.float64)
    operator = tunefft.SpectralOperator(x.shape, x.dtype, (1, 2), s=(6, 8), like=send(x), **QUICK)
    spectrum = np.fft.rfft2(precise(x), (6, 8))
    sorts = [((6, 5), "f8"), ((2, 6, 5), "c16"), ((6, 1), "f4"), ((2, 1, 5), "c8"), ((5,), "f8")]
    for seed, (shape, dtype) in enumerate(sorts):
        factors = noise((2, *shape), dtype, seed)
        expected = np.fft.irfft2(spectrum * factors[1])[:, :3, :5]
        assert_close(fetch(operator.apply(send(x), send(factors)[1])), expected, 3)
    copy = pickle.loads(pickle.dumps(operator))
    assert_close(fetch(copy.apply(send(x), send(factors[1]))), expected, 3)
    assert operator.info().problem != operator.info(send(noise((2, 6, 5)))).problem


def test_an_operator_on_cosines_around_a_plain_axis():
    x, factor = noise((6, 3, 8), np.float64), noise((6, 3, 8), np.float64, 1)
    options = {"axes": (0, 2), "norm": "ortho"}
    operator = tunefft.SpectralOperator(x.shape, x.dtype, kind="dct2", **options, **QUICK)
    expected = scipy.fft.idctn(factor * scipy.fft.dctn(precise(x), **options), **options)
    assert_close(operator.apply(x, factor), expected, 3)


def test_a_function_with_data_and_scalars(queue):
    function = """
        double2 factor(global double2 *seen, ulong index, double2 value, tunefft_element at)
        {
            seen[index] = value;
            return value * (at.scalars[0] * at.wavenumbers[0] + at.scalars[7] * at.entry + 1);
        }"""
    x = noise((3, 8))
    sent, seen = cla.to_device(queue, x), cla.zeros(queue, x.shape, x.dtype)
    operator = tunefft.SpectralOperator(
        x.shape, x.dtype, 1, function=function, norm="forward", like=sent
    )
    spectrum = np.fft.fft(precise(x), norm="forward")
    for slope in (2, -0.5):
        y = operator.apply(sent, seen, scalars=[slope, 0, 0, 0, 0, 0, 0, 3])
        factor = slope * np.fft.fftfreq(8, 1 / 8) + 3 * np.arange(3)[:, None] + 1
        assert_close(y.get(), np.fft.ifft(spectrum * factor, norm="forward"), 3)
    assert_close(seen.get(), spectrum)


def test_an_element_counts_from_the_first_transformed_axis(queue):
    load = tunefft.Callback(
        "double load(global const double *x, ulong i, global void *data, tunefft_element at)"
        "{ return x[i] + at.scalars[0] * (at.entry + 8 * at.coordinates[0]) + at.coordinates[1]; }",
        element_bytes=8,
        takes_element=True,
    )
    x = noise((2, 3, 8, 2), np.float64)
    sent, (a, b, c, d) = cla.to_device(queue, x), np.indices(x.shape)
    plan = tunefft.Plan(x.shape, x.dtype, 2, like=sent, load=load)
    for scale in (1, 2, None):
        y = plan.forward(sent, scalars=scale and (scale,))
        expected = precise(x) + (scale or 0) * (3 * a + b + 8 * c) + d
        assert_close(y.get(), np.fft.rfft(expected, axis=2), 2)


def test_only_an_input_that_is_given_up_is_overwritten(queue, monkeypatch):
    placements, bind = [], tunefft._device.Queue.bind
    monkeypatch.setattr(
        "tunefft._device.Queue.bind",
        lambda space, job: placements.append(job.problem.placement) or bind(space, job),
    )
    x = noise((6, 5))

    def transform(function, *arguments, **options):
        placements.clear()
        sent = cla.to_device(queue, x)
        assert_close(function(sent, *arguments, **options).get(), expected)
        overwrites = placements[0] == _abi.OVERWRITE_INPUT
        return overwrites, np.array_equal(sent.get(), x)

    expected = np.fft.irfft2(precise(x[:, :4]), (6, 6))
    assert transform(tunefft.irfft2, (6, 6)) == (False, True)  # A view of the input.
    expected = np.fft.irfft2(precise(x).conj(), norm="forward")
    assert transform(tunefft.hfft2) == (True, True)  # A conjugated copy.
    expected = np.fft.irfft2(precise(x))
    with scipy.fft.set_backend(tunefft.scipy_backend, only=True):
        assert transform(scipy.fft.irfft2, overwrite_x=True)[0]


def test_a_search_serves_columns(tmp_path, monkeypatch, queue):
    monkeypatch.setenv("TUNEFFT_HOME", str(tmp_path))
    arguments = {"shape": (4, 8), "dtype": "c8", "axes": 1, "columns": [(-1, 3)], "queue": queue}
    tunefft.clear_cache()
    found = tunefft.tune(**arguments, on_trial=lambda trial: trial.best_us > 0)
    info = tunefft.Plan(**arguments).info()
    tunefft.clear_cache()
    assert (info.origin, info.recipe) == ("store", found.recipe)


@pytest.mark.parametrize(
    ("message", "arguments"),
    [
        ("at least", {"s": (6, 7)}),
        ("at least", {"s": 9}),
        ("spectrum_shape is", {"spectrum_shape": (6, 6)}),
        ("spectrum_shape is", {"spectrum_shape": (5, 4), "axes": 1}),
        ("signal_parts is", {"signal_parts": "middle"}),
        ("spectrum_parts is", {"spectrum_parts": ["ends"]}),
        ("mask of", {"columns": np.ones((6, 8), bool)}),
        ("a coefficient", {"columns": np.zeros((6, 5), bool)}),
        ("rows of 2", {"columns": [(0, 1)]}),
        ("rows of 2", {"columns": [(0, 0.5, 1)]}),
        ("lengths from", {"columns": [(0, 0, -1)]}),
        ("leave the wavenumbers", {"columns": [(0, -1, 2)]}),
        ("repeat", {"columns": [(5, 0, 2), (-1, 1, 2)]}),
        ("last 1 to 3 axes", {"columns": [(0, 1)], "axes": 0}),
        ("no room", {"columns": [(0, 0, 1)], "spectrum_shape": (2, 2)}),
        ("full precision", {"columns": [(0, 0, 1)], "half": "both"}),
    ],
)
def test_wrong_pruning(message, arguments):
    with pytest.raises(ValueError, match=message):
        tunefft.Plan((6, 8), "f4", **arguments)


def test_wrong_operators(queue):
    x, make = np.ones((6, 8)), tunefft.SpectralOperator
    plain, cosines = make(x.shape, x.dtype), make(x.shape, x.dtype, kind="dct2")
    function = make(x.shape, x.dtype, function="", queue=queue)
    for error, message, call in [
        (ValueError, "give queue or like", lambda: make(8, "f4", function="")),
        (TypeError, "Callback", lambda: make(8, "f4", function=abs)),
        (ValueError, "at most 3", lambda: make((2, 2, 2, 2), "f4")),
        (ValueError, "inverse=True", lambda: make(8, "f4", columns=[(0, 1)])),
        (ValueError, "sort axes", lambda: make(x.shape, "f4", (1, 0))),
        (TypeError, "needs a factor", lambda: plain.apply(x)),
        (ValueError, "must broadcast", lambda: plain.apply(x, x)),
        (TypeError, "cannot be transformed", lambda: plain.apply(x, "text")),
        (ValueError, "plan takes", lambda: plain.apply(x[1:], 2)),
        (ValueError, "scalars are for", lambda: plain.apply(x, 2, scalars=[1])),
        (tunefft.ArgumentError, "is real", lambda: cosines.apply(x, 1j)),
        (ValueError, "at most 8", lambda: function.apply(x, scalars=range(9))),
    ]:
        with pytest.raises(error, match=message):
            call()
