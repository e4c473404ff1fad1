"""A repeated call skips the checks, and must still do what the first one would."""

import time

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
import tunefft
from support import assert_close, noise, precise


@pytest.fixture(params=["numpy", "pyopencl"])
def moves(request, queue):
    if request.param == "numpy":
        return np.copy, np.copy
    return lambda array: cla.to_device(queue, array), cla.Array.get


def test_the_second_call_follows_a_route(moves, monkeypatch):
    send, fetch = moves
    x = noise((4, 6))
    plan = tunefft.Plan(x.shape, x.dtype, 1, like=send(x))
    calls = [
        tunefft.fft,
        plan.forward,
        lambda a: tunefft.fftn(a, axes=[1]),
        lambda a: plan.forward(a, a),
        lambda a: plan.forward(a, send(x)),
    ]
    for call in calls:
        call(send(x))
    monkeypatch.delattr("tunefft._routes.serve")
    other = noise(x.shape, seed=1)
    for call in calls:
        assert_close(fetch(call(send(other))), np.fft.fft(precise(other)))


def test_one_layout_in_any_place(moves):
    send, fetch = moves
    x = noise((9, 6))
    for source, target in [(0, 4), (5, 1), (0, 1), (1, 0), (2, 2), (0, 5)]:
        whole = send(x)
        tunefft.fft(whole[source : source + 4], out=whole[target : target + 4])
        expected = precise(x)
        expected[target : target + 4] = np.fft.fft(expected[source : source + 4])
        assert_close(fetch(whole), expected)


def test_what_is_refused_stays_refused():
    x, out = noise((4, 6)), noise((4, 6))
    tunefft.fft(x, 6, out=out)
    with pytest.raises(TypeError):
        tunefft.fft(x, 6.0, out=out)
    out.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        tunefft.fft(x, 6, out=out)


def test_an_argument_that_changes_is_read_again():
    class Axis:
        def __index__(self):
            return self.value

    x, axis = noise((6, 6)), Axis()
    for axis.value in (0, 1):
        assert_close(tunefft.fft(x, axis=axis), np.fft.fft(precise(x), axis=axis.value))


def test_a_plan_takes_arrays_without_a_queue(queue, monkeypatch):
    monkeypatch.delitem(tunefft._spaces.SIGNATURES, cla.Array, raising=False)
    x = noise((4, 6))
    plan = tunefft.Plan(x.shape, x.dtype, 1, queue=queue)
    for _ in range(3):
        y = plan.forward(cla.to_device(queue, x).with_queue(None))
        assert_close(y.get(), np.fft.fft(precise(x)))


def test_a_route_waits_for_events(queue):
    x = noise((4, 6))
    sent, out = cla.to_device(queue, 0 * x), cla.to_device(queue, x)
    for _ in range(20):
        tunefft.fft(sent, out=out)
    assert len(sent.events) == len(out.events) == 1
    out.finish()
    other, gate = cl.CommandQueue(queue.context), cl.UserEvent(queue.context)
    try:
        sent.add_event(cl.enqueue_copy(other, sent.data, x, wait_for=[gate], is_blocking=False))
        other.flush()
        tunefft.fft(sent, out=out)
        time.sleep(0.05)
        assert out.events[-1].command_execution_status != cl.command_execution_status.COMPLETE
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_close(out.get(), np.fft.fft(precise(x)))
