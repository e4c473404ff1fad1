"""Threads, forks and the interpreter's exit."""

import contextlib
import os
import sqlite3
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl.array as cla
import pytest
import tunefft
from support import assert_close, noise, precise

PRELUDE = """
import atexit, os, sys, threading, time, warnings
import numpy as np
warnings.simplefilter("ignore", DeprecationWarning)  # Python 3.12 warns of forks with threads.
x = np.ones((4, 6), complex)

def on_device(array):
    import pyopencl as cl, pyopencl.array
    device = cl.get_platforms()[0].get_devices()[0]
    return cl.array.to_device(cl.CommandQueue(cl.Context([device])), array)

def transform_in_child():
    sys.stdout.flush()
    if os.fork() == 0:
        try:
            print(tunefft.fft(x)[0, 0].real)
        except tunefft.ForkError:
            print("refused")
        sys.exit()
    assert os.wait()[1] == 0
"""


def output_of(script, **environment):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    result = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | environment
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def test_threads_share_everything(queue):
    plan = tunefft.Plan((4, 6), np.complex128, 1)

    def work(seed):
        x = noise((4, 6), seed=seed)
        expected = np.fft.fft(precise(x))
        assert_close(tunefft.fft(x), expected)
        assert_close(plan.forward(x), expected)
        assert_close(tunefft.fft(cla.to_device(queue, x)).get(), expected)
        y = tunefft.fft(cla.to_device(queue, x.real.copy()))
        assert_close(y.get(), np.fft.fft(precise(x.real)))
        if seed == 100:
            tunefft.clear_cache()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(200)))


def test_the_gil_is_released():
    """Without switching, another thread only runs where this one lets go of the GIL. NumPy has no
    reason to in a call that neither allocates nor copies."""
    x, out = noise((100000, 6)), np.empty((100000, 6), complex)
    tunefft.fft(x, out=out)
    is_inside, was_seen_inside, done = False, False, False

    def watch():
        nonlocal was_seen_inside
        while not done:
            was_seen_inside |= is_inside
            time.sleep(0.0001)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        is_inside = True
        for _ in range(50):
            tunefft.fft(x, out=out)
    finally:
        is_inside, done = False, True
        watcher.join()
        sys.setswitchinterval(interval)
    assert was_seen_inside


def test_a_fork_works_before_the_first_use_and_is_refused_after():
    script = """
        import pyopencl, tunefft
        transform_in_child()
        plan = tunefft.Plan(x.shape, x.dtype, 1)
        transform_in_child()
        print(plan.forward(x)[0, 0].real)
    """
    assert output_of(script) == ["6.0", "refused", "6.0"]


def test_a_fork_is_refused_after_pyopencl_alone():
    script = """
        import tunefft
        on_device(x).get()
        transform_in_child()
    """
    assert output_of(script) == ["refused"]


@pytest.mark.parametrize(
    "install",
    [
        "scipy.fft.set_global_backend(backend)",
        "stack.enter_context(scipy.fft.set_backend(backend))",
    ],
)
def test_scipy_steps_in_after_a_fork(install):
    script = f"""
        import contextlib, scipy.fft
        from tunefft import scipy_backend as backend
        backend.min_points = 0
        stack = contextlib.ExitStack()
        {install}
        print(scipy.fft.fft(x)[0, 0].real, flush=True)
        if os.fork() == 0:
            print(scipy.fft.fft2(x, overwrite_x=True)[0, 0].real, flush=True)
            os._exit(0)
        assert os.wait()[1] == 0
        stack.close()
    """
    assert output_of(script) == ["6.0", "24.0"]


@pytest.mark.parametrize(
    "search",
    [
        "tunefft.Plan((64, 60, 56), 'c8', effort='exhaustive')",
        "tunefft.Plan((64, 60, 56), 'c8', effort='exhaustive', queue=on_device(x).queue)",
        "plan.forward(np.ones(plan.shape, 'c8', 'F'))",
    ],
)
def test_ctrl_c_ends_the_search_of_a_plan(search, tmp_path):
    """The signal comes when the search has stored its first recipe, and has hours to go."""
    script = f"""
        import signal, tunefft
        from unittest import mock
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with mock.patch("tunefft._host.Host.prepare"):
            plan = tunefft.Plan((64, 60, 56), "c8", effort="exhaustive")
        sys.stderr = open(os.dup(2), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # A compiler may complain of the signal.
        def interrupt():
            while "c2c" not in tunefft.export_store():
                time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            {search}
        except KeyboardInterrupt:
            print("interrupted")
        print(len(tunefft._process._callers), tunefft.fft(x)[0, 0].real)
    """
    folders = {"TUNEFFT_HOME": str(tmp_path), "POCL_CACHE_DIR": str(tmp_path)}
    assert output_of(script, **folders) == ["interrupted", "0", "6.0"]
    with contextlib.closing(sqlite3.connect(tmp_path / "tuning.db")) as store:
        outcomes = store.execute("SELECT DISTINCT outcome FROM trials").fetchall()
    assert outcomes == [(tunefft._abi.OUTCOMES.index("ok"),)]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs LD_PRELOAD")
def test_a_copy_on_intels_gpu_can_address_large_buffers():
    script = """
        import pyopencl, tunefft
        build = pyopencl.Program.build
        def build_without_intels_options(program, options, devices):
            print(*(option for option in options if "intel" in option))
            return build(program, [option for option in options if "intel" not in option], devices)
        pyopencl.Program.build = build_without_intels_options
        source = on_device(x)
        target = pyopencl.array.empty(source.queue, x.shape, "c8")
        tunefft._spaces.locate(source).copy(source, target)
        print(target.get().sum().real)
    """
    output = output_of(script, LD_PRELOAD=os.environ["INTEL_GPU"])
    assert output == ["-cl-intel-greater-than-4GB-buffer-required", "24.0"]


@pytest.mark.parametrize(
    "work",
    [
        "tunefft.fft(x)",
        "tunefft.tune(x.shape, x.dtype, effort='exhaustive')",
        "tunefft.Plan((64, 60, 56), 'c8', effort='exhaustive')",
    ],
)
def test_exit_while_a_daemon_thread_compiles(work, tmp_path):
    script = f"""
        import tunefft
        def work():
            while True:
                {work}
        tunefft.get_device()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        print("leaving")
    """
    assert output_of(script, TUNEFFT_HOME=str(tmp_path), POCL_CACHE_DIR=str(tmp_path)) == [
        "leaving"
    ]


def test_exit_with_work_on_a_queue(tmp_path):
    script = """
        import tunefft
        y = tunefft.ihfft(on_device(x.real.copy()))
        time.sleep(0.02)
        print("leaving")
    """
    assert output_of(script, POCL_CACHE_DIR=str(tmp_path)) == ["leaving"]


def test_exit_with_work_that_can_never_start():
    script = """
        import pyopencl, tunefft
        tunefft._process._EXIT_PATIENCE_SECONDS = 0.1
        y = on_device(x)
        y.add_event(pyopencl.UserEvent(y.context))
        tunefft.fft(y)
        print("leaving")
    """
    assert output_of(script) == ["leaving"]


def test_a_late_exit_handler_can_transform():
    script = """
        atexit.register(lambda: print(tunefft.fft(x)[0, 0].real))
        import tunefft
    """
    assert output_of(script) == ["6.0"]


def test_without_a_device():
    script = """
        import tunefft
        print(tunefft.fft(x[:0]).shape[1])
        try:
            tunefft.fft(x)
        except tunefft.NoDeviceError:
            print("none")
    """
    assert output_of(script, TUNEFFT_DEVICE="no such device") == ["6", "none"]
