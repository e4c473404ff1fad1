"""Callbacks, half storage, ragged rows, kept filters and pickling, on each sort of memory."""

import pickle

import numpy as np
import pyopencl.array as cla
import pytest
import scipy.fft
import scipy.signal
import tunefft
from pyopencl.tools import SVMAllocator
from support import assert_close, noise, precise

POWER = tunefft.Callback(
    "void store(global float *y, ulong i, global const float *gain, float2 bin)"
    "{ y[i] = *gain * dot(bin, bin); }",
    element_bytes=4,
)
SAMPLES = tunefft.Callback(
    "float load(global const short *x, ulong i, global void *data) { return x[i]; }",
    element_bytes=2,
)


@pytest.fixture(params=["buffer", "shared"])
def send(request, queue):
    allocator = SVMAllocator(queue.context, queue=queue) if request.param == "shared" else None
    return lambda array: cla.to_device(queue, array, allocator=allocator)


def test_functions(send):
    x = noise((8, 6))
    sent = send(x)
    for _ in range(2):
        y = tunefft.fft(sent[2:6])
        assert type(y.base_data) is type(sent.base_data)
        assert_close(y.get(), np.fft.fft(precise(x[2:6])))
    assert_close(tunefft.hfft(sent[::-2, :4]).get(), np.fft.hfft(precise(x[::-2, :4])))
    assert_close(tunefft.convolve(sent, sent).get(), scipy.signal.fftconvolve(x, precise(x)), 3)
    assert np.array_equal(tunefft.fftshift(sent, out=sent).get(), np.fft.fftshift(x))


def test_buffers_and_shared_memory_do_not_mix(queue):
    buffer = cla.to_device(queue, noise((4, 6)))
    shared = cla.to_device(queue, buffer.get(), allocator=SVMAllocator(queue.context, queue=queue))
    plan = tunefft.Plan(buffer.shape, buffer.dtype, 1, queue=queue)
    assert np.array_equal(plan.forward(shared).get(), plan.forward(buffer).get())
    with pytest.raises(TypeError, match="cannot mix"):
        plan.forward(shared, buffer)


def test_callbacks(send):
    x = (100 * noise((4, 16), np.float32)).astype(np.int16)
    sent, out = send(x), send(np.zeros((4, 9), np.float32))
    plan = tunefft.Plan(x.shape, "f4", -1, like=sent, load=SAMPLES, store=POWER)
    for gain in (2, 4):
        assert plan.forward(sent, out, store_data=send(np.float32([gain]))) is out
        assert_close(out.get(), gain * abs(np.fft.rfft(precise(x))) ** 2, 2)
    for message, arguments in [
        ("needs out", (sent,)),
        ("needs 64 elements", (sent[:3], out)),
        ("packed", (sent.T, out)),
        ("overlaps", (out, out)),
    ]:
        with pytest.raises(ValueError, match=message):
            plan.forward(*arguments)


@pytest.mark.parametrize("on_device", [False, True])
def test_half_storage(queue, on_device):
    move, fetch = (
        (lambda a: cla.to_device(queue, a), cla.Array.get) if on_device else (np.copy,) * 2
    )
    pairs = noise((5, 16, 2), np.float16)
    x = move(pairs)[1:]
    plan = tunefft.Plan((4, 16), "c8", -1, like=x, half="both", effort="instant")
    assert (plan.spectrum_shape, plan.spectrum_dtype) == ((4, 16, 2), np.float16)
    expected = np.fft.fft(precise(pairs[1:]) @ [1, 1j])
    for _ in range(2):
        assert_close(fetch(plan.forward(x)), np.stack([expected.real, expected.imag], -1))


@pytest.mark.parametrize(
    ("dtype", "kind", "reference"),
    [("c16", None, np.fft.fft), ("f8", None, np.fft.rfft), ("f8", "dct2", scipy.fft.dct)],
)
def test_ragged_rows(send, dtype, kind, reference):
    x = noise((2, 3, 25), dtype)
    plan = tunefft.RaggedPlan([8, 5, 12], dtype, (2, 3), kind=kind, norm="ortho", like=send(x))
    y = plan.forward(send(x))
    rows = np.split(precise(x), plan.offsets[1:-1], -1)
    for row, actual in zip(rows, np.split(y.get(), plan.spectrum_offsets[1:-1], -1), strict=True):
        assert_close(actual, reference(row, norm="ortho"))
    assert_close(pickle.loads(pickle.dumps(plan)).inverse(y).get(), x, 2)


def test_a_convolution_plan_keeps_its_filter(send, monkeypatch):
    x, taps = noise((20, 3), np.float64), noise((5, 1), np.float64, 1)
    sent_taps = send(taps)
    plan = tunefft.ConvolutionPlan(x.shape, x.dtype, sent_taps, "same", 0, effort="instant")
    assert (plan.output_shape, plan.output_dtype) == (x.shape, x.dtype)
    sent_taps.fill(0)
    tunefft.clear_cache()
    monkeypatch.setattr("tunefft._device.Queue.filter", None)
    for seed in range(3):
        x = noise(x.shape, x.dtype, seed)
        expected = scipy.signal.fftconvolve(precise(x), precise(taps), "same", 0)
        assert_close(plan.apply(send(x)).get(), expected, 3)


def test_a_correlation_plan_whose_filter_is_the_larger_array():
    taps = noise(20)
    plan = tunefft.ConvolutionPlan(5, taps.dtype, taps, "valid", correlate=True, effort="instant")
    for seed, each in enumerate((plan, plan, pickle.loads(pickle.dumps(plan)))):
        x = noise(5, seed=seed)
        assert_close(each.apply(x), np.correlate(precise(x), precise(taps), "valid"), 3)


def test_a_pickled_plan(queue):
    x = noise((4, 6))
    expected = np.fft.fft(precise(x), norm="ortho")
    on_host, on_device = (
        pickle.loads(pickle.dumps(tunefft.Plan(x.shape, x.dtype, 1, norm="ortho", queue=where)))
        for where in (None, queue)
    )
    assert_close(on_host.forward(x), expected)
    with pytest.raises(TypeError, match="on a device"):
        on_device.forward(x)
    with pytest.raises(ValueError, match="no device"):
        on_device.info()
    assert_close(on_device.forward(cla.to_device(queue, x)).get(), expected)
    assert on_device.info().problem == on_host.info().problem


def test_errors(queue):
    x = cla.zeros(queue, 16, np.float32)
    plain, wrong = tunefft.Plan(16, "f4", like=x, effort="instant"), tunefft.Callback("nonsense")
    for error, message, call in [
        (ValueError, "give queue or like", lambda: tunefft.Plan(16, "f4", load=SAMPLES)),
        (ValueError, "give queue or like", lambda: tunefft.RaggedPlan([4], "f4")),
        (ValueError, "not both", lambda: tunefft.Plan(16, "f4", queue=queue, like=x)),
        (ValueError, "positive", lambda: tunefft.RaggedPlan([4, 0], "f4", like=x)),
        (ValueError, "half is", lambda: tunefft.Plan(16, "f4", half=True)),
        (tunefft.ArgumentError, "precision f32", lambda: tunefft.Plan(16, "f8", half="both")),
        (TypeError, "Callback", lambda: tunefft.Plan(16, "f4", like=x, load="text")),
        (ValueError, "sizes", lambda: tunefft.Callback("", element_bytes=-1)),
        (ValueError, "with callbacks", lambda: plain.forward(x, load_data=x)),
        (
            tunefft.BuildError,
            "nonsense",
            lambda: tunefft.Plan(16, "f4", like=x, load=wrong).forward(x),
        ),
    ]:
        with pytest.raises(error, match=message):
            call()
