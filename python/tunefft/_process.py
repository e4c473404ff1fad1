"""Keeps calls away from the OpenCL driver where it cannot serve them.

A fork copies none of the driver's threads, so a child that used it would wait for ever. At exit the
driver and its compiler are torn down, which crashes any thread that is still inside them: a daemon
thread of Python, or one of the driver's own that has work of ours.
"""

import atexit
import contextlib
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from ._errors import ForkError

_driver_started = False
_driver_lost = False
_exiting_thread: int | None = None
_callers: list[int] = []

# Each tells whether enqueued work is left. Work may wait for an event that is never set, so an exit
# has only so much patience with it.
busy_checks: list[Callable[[], bool]] = []
_EXIT_PATIENCE_SECONDS = 10


def is_ending() -> bool:
    """Whether handles are left for the operating system to release."""
    return _driver_lost or _exiting_thread is not None


def refuse_if_forked() -> None:
    if _driver_lost:
        raise ForkError(
            "OpenCL does not work in a process that was forked after its parent had used it: "
            'start the process with the method "spawn" or "forkserver" of multiprocessing'
        )


def enter_driver() -> int:
    """Comes before each call into the driver. It takes no lock, so a fork cannot inherit one."""
    global _driver_started
    if _driver_lost:
        refuse_if_forked()
    _driver_started = True
    thread = threading.get_ident()
    _callers.append(thread)
    if _exiting_thread is not None and _exiting_thread != thread:
        _callers.remove(thread)
        raise SystemExit  # Ends a daemon thread without a traceback.
    return thread


leave_driver = _callers.remove


def _is_driver_loaded() -> bool:
    for vendor in Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")).glob("*.icd"):
        with contextlib.suppress(OSError):
            ctypes.CDLL(vendor.read_text().strip(), os.RTLD_NOLOAD)
            return True
    return False


def _before_fork() -> None:
    global _driver_started
    # PyOpenCL may have started the driver without us.
    _driver_started = _driver_started or ("pyopencl" in sys.modules and _is_driver_loaded())


def _in_child() -> None:
    global _driver_lost
    _driver_lost = _driver_started
    _callers.clear()


def _at_exit() -> None:
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    while set(_callers) - {_exiting_thread}:
        time.sleep(0.01)
    deadline = time.monotonic() + _EXIT_PATIENCE_SECONDS
    while not _driver_lost and any(busy() for busy in busy_checks) and time.monotonic() < deadline:
        time.sleep(0.01)


os.register_at_fork(before=_before_fork, after_in_child=_in_child)
atexit.register(_at_exit)
