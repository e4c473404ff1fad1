"""Orders work on a PyOpenCL queue by the events of its arrays, and remembers what is in flight."""

import ctypes
import itertools
import threading
from collections.abc import Callable, Sequence
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from . import _process
from ._context import cache_clearers
from ._library import call_without_driver

_UNORDERED = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
_COMPLETE = cl.command_execution_status.COMPLETE
_CHECKED_EVENTS = 8  # At a time, so that a long queue does not make each call slower.

# An event, with the shared memory that it needs: unlike a buffer, that is freed while in use. Of
# the other work on a queue in order, the last event is enough.
_in_flight: dict[int, tuple[cl.Event, Any]] = {}
_lock = threading.RLock()


def _forget_finished(limit: int | None = None) -> bool:
    """Looks at this many events, or at all, and tells whether any is left."""
    _process.refuse_if_forked()
    with _lock:
        for key in list(itertools.islice(_in_flight, limit)):
            event, memory = _in_flight.pop(key)
            if event.command_execution_status > _COMPLETE:
                _in_flight[key] = event, memory
        return bool(_in_flight)


_process.busy_checks.append(_forget_finished)
cache_clearers.append(_forget_finished)


def _succeed(events: list[cl.Event], waited: set[int], last: cl.Event) -> None:
    """`last` stands for the events that it has waited for, so that the list stays short. That of a
    copy from the host stays until it is complete, since dropping it would wait for that."""
    for event in events[:]:
        if event is last:
            return
        if event.int_ptr in waited and (
            type(event) is cl.Event or event.command_execution_status <= _COMPLETE
        ):
            events.remove(event)
    events.append(last)


class Submitter:
    """`arrays` are the input, the output, and any others. All get the event of the work, so that
    whatever overwrites an input waits too."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self._queue, self._key = queue, queue.int_ptr
        self.is_in_order = not queue.properties & _UNORDERED

    def _track(self, event: cl.Event, arrays: Sequence[Array], is_shared: bool) -> None:
        key = self._key if self.is_in_order and not is_shared else event.int_ptr
        if key not in _in_flight:
            _forget_finished(_CHECKED_EVENTS)
        _in_flight[key] = event, is_shared and [array.base_data for array in arrays]

    def submit(
        self, enqueue: Callable[[set[int]], cl.Event], arrays: Sequence[Array], is_shared: bool
    ) -> None:
        """`enqueue` gets the addresses of the events to wait for."""
        thread = _process.enter_driver()
        try:
            with _lock:
                is_new = not arrays[1].events
                waited = {event.int_ptr for array in arrays for event in array.events}
                event = enqueue(waited)
                self._track(event, arrays, is_shared)
                self._queue.flush()
                if not is_new:
                    for array in arrays:
                        _succeed(array.events, waited, event)
        finally:
            _process.leave_driver(thread)
        if is_new:
            # This waits for old events, so that a loop cannot pile up results without end.
            for array in {id(array.events): array for array in arrays}.values():
                array.add_event(event)


def enqueue_in_library(request: tuple[Any, ...], waited: set[int]) -> cl.Event:
    """`request` is the name of a function, and its arguments up to the events."""
    done = ctypes.c_void_p()
    wait_list = (ctypes.c_void_p * len(waited))(*waited) if waited else None
    call_without_driver(*request, len(waited), wait_list, done)
    return cl.Event.from_int_ptr(done.value or 0, False)
