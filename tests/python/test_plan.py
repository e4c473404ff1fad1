"""Plans, tuning, the store, and the choice of a device."""

import signal
import threading

import numpy as np
import pyopencl.array as cla
import pytest
import scipy.fft
import tunefft
from support import assert_close, noise, precise


@pytest.fixture
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNEFFT_HOME", str(tmp_path))
    tunefft.clear_cache()
    yield
    tunefft.clear_cache()


def hartley(x, norm):
    spectrum = np.fft.fft(x, norm=norm)
    return spectrum.real - spectrum.imag


@pytest.mark.parametrize(
    ("dtype", "axes", "kind", "reference"),
    [
        (np.complex128, None, None, np.fft.fftn),
        (np.float64, None, None, np.fft.rfftn),
        (np.float64, -1, "dst2", scipy.fft.dst),
        (np.float64, [1], "hartley", hartley),
    ],
)
@pytest.mark.parametrize("on_device", [False, True])
def test_both_directions(queue, on_device, dtype, axes, kind, reference):
    x = noise((4, 6), dtype)
    send, fetch = (
        (lambda a: cla.to_device(queue, a), cla.Array.get) if on_device else (np.copy,) * 2
    )
    own_queue = queue if on_device else None
    plan = tunefft.Plan(x.shape, dtype, axes, kind=kind, norm="ortho", queue=own_queue)
    tunefft.clear_cache()
    y = plan.forward(send(x))
    assert (y.shape, y.dtype) == (plan.spectrum_shape, plan.spectrum_dtype)
    assert_close(fetch(y), reference(precise(x), norm="ortho"))
    out = send(0 * x)
    assert plan.inverse(y, out) is out
    assert_close(fetch(out), x, 2)


def test_a_plan_is_ready_before_its_first_use(queue, monkeypatch):
    x = noise((4, 6))
    plan = tunefft.Plan(x.shape, x.dtype, 1, queue=queue)
    monkeypatch.delattr("tunefft._planning._plan")
    assert_close(plan.inverse(plan.forward(cla.to_device(queue, x))).get(), x, 2)


def test_info():
    info = tunefft.Plan((4, 6), np.complex128, 1, effort="model_only").info()
    assert (info.origin, info.pass_count, info.scratch_bytes) == ("model", 1, 0)
    assert "6" in info.recipe
    assert "f64" in info.problem


def test_an_instant_plan():
    x = noise((3, 77))
    plan = tunefft.Plan(x.shape, x.dtype, 1, effort="instant")
    assert "[general " in plan.info().recipe
    assert_close(plan.forward(x), scipy.fft.fft(precise(x)))


def test_next_fast_length():
    assert [tunefft.next_fast_length(n) for n in (1, 11, 1000, 1009)] == [1, 12, 1000, 1024]
    assert tunefft.next_fast_length(np.int32(243), real=True) == 250
    for n in (0, -5, 2**64 + 8):
        with pytest.raises(ValueError, match=f"n is {n}"):
            tunefft.next_fast_length(n)


def test_errors():
    plan = tunefft.Plan((4, 6), np.complex128, 1)
    for error, message, call in [
        (ValueError, "the plan takes", lambda: plan.forward(noise((4, 5)))),
        (TypeError, "the plan takes", lambda: plan.inverse(noise((4, 6), np.complex64))),
        (ValueError, "positive lengths", lambda: tunefft.Plan((4, 0), "f4")),
        (ValueError, "positive lengths", lambda: tunefft.Plan((2,) * 9, "f4")),
        (ValueError, "no memory", lambda: tunefft.Plan(2**64 + 8, "f4")),
        (tunefft.ArgumentError, "limit", lambda: tunefft.Plan(2**50, "f4")),
        (TypeError, "needs one such as", lambda: tunefft.Plan(8, "f4", kind="complex")),
        (ValueError, "kinds are", lambda: tunefft.Plan(8, "f4", kind="dct5")),
        (ValueError, "efforts are", lambda: tunefft.Plan(8, "f4", effort="patient")),
        (ValueError, "axes is empty", lambda: tunefft.Plan(8, "f4", ())),
        (TypeError, "CommandQueue", lambda: tunefft.Plan(8, "f4", queue=0)),
        (ValueError, "budget", lambda: tunefft.tune(8, "f4", budget_seconds=0)),
        (ValueError, "are measure, exhaustive", lambda: tunefft.tune(8, "f4", effort="estimate")),
        (tunefft.NoDeviceError, "no such", lambda: tunefft.set_device("no such device")),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_tuning_is_stored_used_exported_and_imported(empty_store):
    def info():
        return tunefft.Plan((4, 6), np.complex128, 1).info()

    trials = []
    assert info().origin != "store"
    result = tunefft.tune((4, 6), np.complex128, 1, budget_seconds=0.01, on_trial=trials.append)
    assert result.is_stored
    assert result.after_us > 0
    assert result.tried >= 1
    assert any(trial.outcome == "ok" and trial.time_us > 0 for trial in trials)
    assert (info().origin, info().recipe) == ("store", result.recipe)

    table = tunefft.export_store()
    assert result.recipe in table
    tunefft.clear_store()
    assert info().origin != "store"
    with pytest.raises(tunefft.Error, match="line"):
        tunefft.import_store(table + "nonsense\n")
    assert tunefft.import_store(table) >= 1
    assert info().origin == "store"


def test_a_plan_can_tune(empty_store):
    plan = tunefft.Plan((4, 6), np.complex128, 1, effort="measure", budget_seconds=0.01)
    assert plan.info().origin == "store"


def test_a_search_can_be_ended(empty_store, queue):
    def search(on_trial, **more):
        return tunefft.tune((4, 6), "c16", 1, effort="exhaustive", on_trial=on_trial, **more)

    def interrupt_once(_trial):
        if not trials:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        trials.append(_trial)

    trials = []
    assert not search(lambda trial: True, queue=queue).is_complete
    with pytest.raises(ZeroDivisionError):
        search(lambda trial: 1 / 0)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        search(interrupt_once)
    signal.signal(signal.SIGINT, previous)
    assert not search(lambda trial: True).is_complete


def test_devices():
    default = tunefft.get_device()
    index = [device.name for device in tunefft.devices()].index(default.name)
    assert default.memory_bytes >= default.max_buffer_bytes > 0
    for which in (index, default.name[:6], None):
        tunefft.set_device(which)
        assert tunefft.get_device().name == default.name


@pytest.mark.parametrize("on_device", [False, True])
def test_a_recipe_is_used_or_refused(queue, on_device):
    x = noise((4, 16), np.complex64)
    recipe = "direct:16 [gpu r4.4 w4 t1]"
    where = {"queue": queue} if on_device else {}
    plan = tunefft.Plan(x.shape, x.dtype, -1, recipe=recipe, **where)
    spectrum = plan.forward(cla.to_device(queue, x) if on_device else x)
    assert_close(spectrum.get() if on_device else spectrum, np.fft.fft(precise(x)))
    assert (plan.info().origin, plan.info().recipe) == ("caller", recipe)
    for bad in ("direct:8 [gpu r8 w1 t1]", "direct:16\0", 16):
        with pytest.raises(ValueError, match="recipe"):
            tunefft.Plan(x.shape, x.dtype, -1, recipe=bad, **where)
