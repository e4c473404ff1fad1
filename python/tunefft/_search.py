"""Runs a call that may search, so that Ctrl-C ends it after the current candidate.

An exception cannot pass through the library, and the main thread may get a KeyboardInterrupt at any
line of a callback. So the call has a thread of its own.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from . import _abi, _process
from ._context import clear_cache
from ._library import call_without_driver

Result = TypeVar("Result")


def run_search(
    work: Callable[[], Result], on_trial: Callable[[_abi.Trial], object] | None = None
) -> Result:
    """`on_trial` ends the search by returning True, or by raising what this then raises."""
    if _process.is_ending():
        return work()  # No other thread may call the driver any more.
    outcome: Future[Result] = Future()
    cancelled = threading.Event()
    errors: list[BaseException] = []

    def report(trial: Any, _user_data: int | None) -> bool:
        try:
            if on_trial and not cancelled.is_set() and on_trial(trial.contents):
                cancelled.set()
        except BaseException as error:
            errors.append(error)
            cancelled.set()
        return cancelled.is_set() or _process.is_ending()

    def run() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        callback = _abi.OnTrial(report)
        try:
            call_without_driver("tune_watch", callback, None)
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, name="tunefft.tune", daemon=True).start()
        wait([outcome])
    except BaseException:
        cancelled.set()
        if not outcome.cancel():
            wait([outcome])
        clear_cache()  # A cached plan would keep the next call from going on with the search.
        raise
    if errors:
        raise errors[0]
    return outcome.result()
