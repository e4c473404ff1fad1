"""PyOpenCL arrays: views, conversions, queues and events."""

import time

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.tools
import pytest
import scipy.fft
import tunefft
from support import assert_close, noise, precise
from test_fourier import ALL, input_of


@pytest.fixture
def no_copies(monkeypatch):
    monkeypatch.delattr("tunefft._device.Queue.copy")


@pytest.mark.parametrize("name", ALL)
def test_each_function(queue, name):
    x = input_of(name)
    on_device = cla.to_device(queue, x)
    y = getattr(tunefft, name)(on_device, norm="ortho")
    assert isinstance(y, cla.Array)
    assert y.queue == queue
    assert_close(y.get(), getattr(np.fft, name)(precise(x), norm="ortho"))
    assert np.array_equal(on_device.get(), x)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_cosines_and_the_backend(queue, dtype, no_copies):
    x = noise((4, 6), dtype)
    with scipy.fft.set_backend(tunefft.scipy_backend, only=True):
        y = scipy.fft.dct(cla.to_device(queue, x))
    assert_close(y.get(), scipy.fft.dct(precise(x)))


@pytest.mark.parametrize(
    ("shape", "view"),
    [
        ((7, 6), lambda x: x[2:6]),
        ((8, 18), lambda x: x[1::2, 2::3]),
        ((4, 6), lambda x: x[::-1, ::-1]),
        ((6, 4), lambda x: x.T),
    ],
)
def test_views_are_not_copied(queue, shape, view, no_copies):
    x = noise(shape)
    assert_close(tunefft.fft(view(cla.to_device(queue, x))).get(), np.fft.fft(precise(view(x))))


def test_out_as_a_view_keeps_its_gaps(queue, no_copies):
    x, whole = noise((4, 6)), cla.to_device(queue, np.full((4, 12), 7j))
    out = whole[::-1, 1::2]
    assert tunefft.fft(cla.to_device(queue, x), out=out) is out
    assert_close(whole.get()[::-1, 1::2], np.fft.fft(precise(x)))
    assert (whole.get()[:, ::2] == 7j).all()


@pytest.mark.parametrize("start", [0, 1, 4])
def test_out_in_the_same_buffer(queue, start, monkeypatch):
    if start != 1:
        monkeypatch.delattr("tunefft._device.Queue.copy")
    x = noise((8, 6))
    on_device = cla.to_device(queue, x)
    tunefft.fft(on_device[:4], out=on_device[start : start + 4])
    assert_close(on_device.get()[start : start + 4], np.fft.fft(precise(x[:4])))


@pytest.mark.parametrize("starts", [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)])
def test_out_in_a_sub_buffer_of_the_same_memory(queue, starts):
    """A start of 0 stands for the buffer itself."""
    rows = queue.device.mem_base_addr_align // 8 // 16
    x = noise((4 * rows, 6))
    whole = cla.to_device(queue, x)

    def part(start):
        data = whole.base_data[x[: start * rows].nbytes :] if start else whole.base_data
        return cla.Array(queue, (2 * rows, 6), x.dtype, data=data)

    actual = tunefft.fft(part(starts[0]), out=part(starts[1])).get()
    assert_close(actual, np.fft.fft(precise(x[starts[0] * rows :][: 2 * rows])))


@pytest.mark.parametrize("dtype", ["?", "i1", "u4", "f2", "f8"])
def test_a_view_is_converted_and_padded(queue, dtype):
    x = (5 * noise((8, 5), np.float64)).astype(np.int8).astype(dtype)
    y = tunefft.fft(cla.to_device(queue, x)[::-2, 1:], 6)
    assert y.dtype == np.fft.fft(x).dtype
    assert_close(y.get(), np.fft.fft(precise(x[::-2, 1:]), 6))


@pytest.mark.parametrize("dtype", ["?", "i8", "f2", "f4", "c16"])
@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts_stay_on_the_device(queue, name, dtype):
    x = (99 * noise((5, 4, 7), "c16" if dtype == "c16" else "f8")).astype(dtype)
    x[::2, 1] = 0
    ours, theirs = getattr(tunefft, name), getattr(np.fft, name)
    for view in (lambda a: a, lambda a: a.T, lambda a: a[::-2, 1:, 2:], lambda a: a[:0]):
        for axes in (None, -1, (0, 2), [0, 0], ()):
            y = ours(view(cla.to_device(queue, x)), axes)
            assert isinstance(y, cla.Array)
            expected = view(x) if axes == () else theirs(view(x), axes)
            assert (y.dtype, y.queue) == (x.dtype, queue)
            assert np.array_equal(y.get(), expected)


def test_shifts_of_other_input(queue):
    assert tunefft.fftshift(x=["a", "b", "c"]).tolist() == ["c", "a", "b"]
    assert tunefft.ifftshift([[1, 2, 3]], axes=1).tolist() == [[2, 3, 1]]
    x = cla.to_device(queue, noise(4))
    with pytest.raises(IndexError):
        tunefft.fftshift(x, 1)
    with pytest.raises(TypeError, match="one at a time"):
        tunefft.fftshift([x, x])


def test_out_of_another_type(queue):
    x, out = noise((4, 6)), cla.empty(queue, (4, 6), np.complex64)
    assert_close(tunefft.fft(cla.to_device(queue, x), out=out).get(), np.fft.fft(precise(x)))


def test_strides_of_zero_and_half_an_element(queue):
    x = noise(25)
    data = cla.to_device(queue, x).base_data
    for layout in ({"strides": (0, 0)}, {"strides": (0, 16)}, {"offset": 8}):
        y = tunefft.fft(cla.Array(queue, (4, 6), x.dtype, data=data, **layout))
        assert_close(y.get(), np.fft.fft(precise(np.ndarray((4, 6), x.dtype, x, **layout))))


def test_more_than_eight_axes(queue):
    x, corner = noise((3,) * 9 + (2,)), (slice(2),) * 9
    assert_close(tunefft.fft(cla.to_device(queue, x)[corner]).get(), np.fft.fft(precise(x[corner])))


def test_empty_arrays(queue):
    assert tunefft.rfft(cla.empty(queue, (0, 6), np.float32)).shape == (0, 4)
    assert not tunefft.fft(cla.empty(queue, (4, 0), np.complex128), 6).get().any()


def test_the_allocator_is_kept(queue):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    x = noise((4, 6), np.float64)
    y = tunefft.fft(cla.to_device(queue, x, allocator=pool))
    assert y.allocator is pool
    assert_close(y.get(), np.fft.fft(precise(x)))


def test_a_plan_keeps_away_from_the_pool_of_another_queue(queue):
    """The pool would give the plan memory that work on the array's own queue has yet to write."""
    x = noise((4, 6))
    plan = tunefft.Plan(x.shape, x.dtype, 1, queue=cl.CommandQueue(queue.context))
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    on_device, dropped = (cla.to_device(queue, x, allocator=pool) for _ in range(2))
    gate = cl.UserEvent(queue.context)
    try:
        cl.enqueue_fill_buffer(queue, dropped.base_data, np.uint8(0), 0, x.nbytes, [gate])
        del dropped
        y = plan.forward(on_device)
        y.finish()
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()
    assert_close(y.get(), np.fft.fft(precise(x)))


@pytest.mark.parametrize("name", ["fft", "hfft", "ihfft"])
@pytest.mark.parametrize("waiting", ["input", "out"])
def test_events_order_the_work(queue, name, waiting):
    """The data arrives late, on another queue. The call must neither block nor run ahead."""
    unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    own = cl.CommandQueue(queue.context, properties=unordered & queue.device.queue_properties)
    x = input_of(name)
    on_device = cla.to_device(own, x if waiting == "out" else 0 * x)
    out = getattr(tunefft, name)(on_device)
    out.finish()
    late, data = (on_device, x) if waiting == "input" else (out, np.zeros(out.shape, out.dtype))
    gate = cl.UserEvent(queue.context)
    try:
        write = cl.enqueue_copy(queue, late.base_data, data, wait_for=[gate], is_blocking=False)
        late.add_event(write)
        queue.flush()
        getattr(tunefft, name)(on_device, out=out)
        time.sleep(0.05)
        assert out.events[-1].command_execution_status != cl.command_execution_status.COMPLETE
        assert on_device.events[-1] != write
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_close(out.get(queue), getattr(np.fft, name)(precise(x)))


def test_clear_cache_lets_go_of_the_context(queue):
    context = cl.Context([queue.device])
    x = cla.to_device(cl.CommandQueue(context), noise((4, 6)))
    before = context.reference_count
    tunefft.fft(x).finish()
    assert context.reference_count > before
    x.finish()
    tunefft.clear_cache()
    deadline = time.monotonic() + 10  # A driver may release a command's objects a little later.
    while context.reference_count > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert context.reference_count <= before


def test_errors(queue):
    x = cla.to_device(queue, noise((4, 6)))
    elsewhere = cla.empty(cl.CommandQueue(cl.Context([queue.device])), x.shape, x.dtype)
    for error, message, array, out in [
        (ValueError, "no queue", x.with_queue(None), None),
        (ValueError, "another OpenCL context", x, elsewhere),
        (TypeError, "must be a PyOpenCL array", x, x.get()),
        (TypeError, "works on NumPy arrays", x.get(), x),
        (TypeError, "cannot read", cla.empty(queue, 6, ">f4"), None),
        (ValueError, "outside", cla.Array(queue, 49, np.float64, data=x.base_data), None),
        (ValueError, "aligned", cla.Array(queue, 6, x.dtype, data=x.base_data, offset=1), None),
    ]:
        with pytest.raises(error, match=message):
            tunefft.fft(array, out=out)
