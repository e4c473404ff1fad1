"""Orders work on a PyOpenCL queue by the events of its arrays, and remembers what is in flight."""

import contextlib
import ctypes
import itertools
import threading
from collections.abc import Callable, Sequence
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from . import _process
from ._context import cache_clearers
from ._library import failure, functions

_UNORDERED = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
_COMPLETE = cl.command_execution_status.COMPLETE
_CHECKED_EVENTS = 8  # At a time, so that a long queue does not make each call slower.

# An event, with the shared memory that it needs: unlike a buffer, that is freed while in use. Of
# the other work on a queue in order, the last event is enough.
_in_flight: dict[int | None, list[Any]] = {}
_NOTHING: list[Any] = []
_event_at = cl.Event.from_int_ptr
_lock = threading.RLock()


def _forget_finished(limit: int | None = None) -> bool:
    """Looks at this many events, or at all, and tells whether any is left."""
    _process.refuse_if_forked()
    with _lock:
        for key in list(itertools.islice(_in_flight, limit)):
            event, memory = _in_flight.pop(key)
            if event.command_execution_status > _COMPLETE:
                _in_flight[key] = [event, memory]
        return bool(_in_flight)


_process.busy_checks.append(_forget_finished)
cache_clearers.append(_forget_finished)


def _succeed(events: list[cl.Event], waited: list[cl.Event], last: cl.Event) -> None:
    """`last` stands for the events that it has waited for, so that the list stays short. That of a
    copy from the host stays until it is complete, since dropping it would wait for that."""
    for event in events[:]:
        if event is last:
            return
        if event in waited and (
            type(event) is cl.Event or event.command_execution_status <= _COMPLETE
        ):
            with contextlib.suppress(ValueError):  # PyOpenCL removes events on any thread.
                events.remove(event)
    events.append(last)


def enqueue_in_library(waited: Sequence[cl.Event], name: str, *arguments: Any) -> cl.Event:
    """`arguments` are those up to the events."""
    done, wait_list = ctypes.c_void_p(), None
    if waited:
        wait_list = (ctypes.c_void_p * len(waited))(*[event.int_ptr for event in waited])
    if status := functions[name](*arguments, len(waited), wait_list, done):
        raise failure(status)
    return _event_at(done.value or 0, False)


class Submitter:
    def __init__(self, queue: cl.CommandQueue) -> None:
        self._flush, self._key = queue.flush, queue.int_ptr
        self.is_in_order = not queue.properties & _UNORDERED

    def submit(
        self,
        arrays: Sequence[Array],
        is_shared: bool,
        enqueue: Callable[..., cl.Event],
        *arguments: Any,
    ) -> None:
        """Calls `enqueue` with the events to wait for, and the arguments.

        `arrays` are the input, the output, and any others. All get the new event, so that whatever
        overwrites an input waits too.
        """
        is_new = not arrays[1].events
        key = None if is_shared or not self.is_in_order else self._key
        thread = _process.enter_driver()
        try:
            with _lock:
                # In a loop, the arrays wait only for the last work, as the queue does anyway.
                before = _in_flight.get(key, _NOTHING)[:1]
                follows = True
                for array in arrays:
                    follows = follows and array.events == before
                waited = [] if follows else [event for array in arrays for event in array.events]
                event = enqueue(waited, *arguments)
                if not before:
                    _forget_finished(_CHECKED_EVENTS)
                memory = is_shared and [array.base_data for array in arrays]
                _in_flight[key or event.int_ptr] = [event, memory]
                self._flush()
                if not is_new:
                    for array in arrays:
                        if follows:
                            array.events[:1] = (event,)
                        else:
                            _succeed(array.events, waited, event)
        finally:
            _process.leave_driver(thread)
        if is_new:
            # This waits for old events, so that a loop cannot pile up results without end.
            for array in {id(array.events): array for array in arrays}.values():
                array.add_event(event)
