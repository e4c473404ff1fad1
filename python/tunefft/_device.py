"""PyOpenCL arrays, whose buffers go to tunefft_enqueue() as they are."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _abi, _process
from ._arrays import DType, Effort, Shape, has_whole_strides
from ._context import cache_clearers
from ._device_copy import enqueue_copy, is_known, number_bytes
from ._library import Handle, call, text
from ._search import run_search


@lru_cache(maxsize=8)
def _context(context: cl.Context, device: cl.Device) -> Handle:
    options = _abi.ContextOptions(opencl_context=context.int_ptr, device=device.int_ptr)
    return Handle("context_create", options)


def _build_options(context: Handle) -> str:
    options = ctypes.c_char_p()
    call("context_get_build_options", context, ctypes.byref(options))
    return text(options.value or b"")


@lru_cache(maxsize=64)
def _plan(context: Handle, sort: type[_abi.Struct], problem: bytes, effort: Effort) -> Handle:
    create = "plan_create" if sort is _abi.Problem else "plan_create_convolution"
    options = _abi.PlanOptions(
        effort=effort.level, budget_seconds=effort.budget_seconds, recipe=effort.recipe
    )
    work = partial(Handle, create, context, sort.from_buffer_copy(problem), options)
    return run_search(work) if effort.searches else work()


_in_flight: deque[cl.Event] = deque()
_in_flight_lock = threading.Lock()


def _is_busy() -> bool:
    """Also forgets the events of work that is over, whether it succeeded or not."""
    _process.refuse_if_forked()
    complete = cl.command_execution_status.COMPLETE
    with _in_flight_lock:
        while _in_flight and _in_flight[0].command_execution_status <= complete:
            _in_flight.popleft()
        return bool(_in_flight)


_process.busy_checks.append(_is_busy)
cache_clearers.extend([_plan.cache_clear, _context.cache_clear, _is_busy])


def _buffer(array: Array) -> int:
    return array.base_data.int_ptr if isinstance(array.base_data, cl.MemoryObjectHolder) else 0


def _offsets(source: Array, target: Array, shift: tuple[int, int] = (0, 0)) -> _abi.EnqueueOptions:
    return _abi.EnqueueOptions(
        input_offset=(source.offset + shift[0]) // source.dtype.itemsize,
        output_offset=(target.offset + shift[1]) // target.dtype.itemsize,
    )


def _check_memory(array: Array, name: str) -> None:
    if not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise TypeError(f"{name} is in shared virtual memory, but tunefft needs a buffer")
    axes = [(n, s) for n, s in zip(array.shape, array.strides, strict=True) if n > 1]
    if any(step % number_bytes(array.dtype) for step in (array.offset, *(s for _, s in axes))):
        raise ValueError(f"{name} is not aligned to the size of its numbers")
    start = array.offset + sum((n - 1) * min(s, 0) for n, s in axes)
    end = array.offset + sum((n - 1) * max(s, 0) for n, s in axes) + array.dtype.itemsize
    if start < 0 or end > array.base_data.size:
        raise ValueError(f"{name} reaches outside of its buffer")


class Queue:
    def __init__(self, queue: cl.CommandQueue, effort: Effort) -> None:
        _process.refuse_if_forked()
        if not isinstance(queue, cl.CommandQueue):
            raise TypeError(f"queue must be a pyopencl.CommandQueue, not {type(queue).__name__}")
        self._queue = queue
        self._effort = effort
        self._plans: dict[bytes, Handle] = {}
        self.context = _context(queue.context, queue.device)

    def adopt(self, array: Any, name: str) -> Array:
        if not isinstance(array, Array):
            raise TypeError(f"{name} must be a PyOpenCL array, not {type(array).__name__}")
        if array.context != self._queue.context:
            raise ValueError(f"{name} belongs to another OpenCL context")
        if not is_known(array.dtype):
            raise TypeError(f"{name} is of {array.dtype}, which the device cannot read")
        if array.size:
            _check_memory(array, name)
        return array

    def empty(self, shape: Shape, dtype: DType, like: Array | None = None) -> Array:
        if like is None:
            return Array(self._queue, shape, dtype)
        order = "F" if like.flags.f_contiguous and not like.flags.c_contiguous else "C"
        # A pool hands memory out again while it is in use, which only one queue in order can bear.
        unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        is_ordered = like.queue == self._queue and not self._queue.properties & unordered
        return Array(self._queue, shape, dtype, order, like.allocator if is_ordered else None)

    def _view(self, array: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        memory = array.allocator, array.base_data, array.offset
        return Array(self._queue, shape, dtype, "C", *memory, strides, array.events)

    def restride(self, array: Array, shape: Shape, strides: Shape) -> Array:
        return self._view(array, shape, strides, array.dtype)

    def parts(self, array: Array) -> Array:
        size = number_bytes(array.dtype)
        return self._view(array, (*array.shape, 2), (*array.strides, size), np.dtype(f"f{size}"))

    def address(self, array: Array) -> tuple[int, int]:
        """A sub-buffer counts as a part of the buffer that it was made from."""
        buffer: Any = array.base_data
        return (buffer.associated_memobject or buffer).int_ptr, buffer.offset + array.offset

    def can_read(self, array: Array) -> bool:
        return array.offset % array.dtype.itemsize == 0 and has_whole_strides(array)

    can_write = can_read

    def _submit(self, enqueue: Callable[[], cl.Event], arrays: Sequence[Array]) -> None:
        """The inputs get the event too, so that whatever overwrites them waits."""
        with _process.DriverCall():
            _is_busy()
            event = enqueue()
            _in_flight.append(event)
            self._queue.flush()
        for array in {id(array.events): array for array in arrays}.values():
            array.add_event(event)

    def _enqueue(self, function: str, *arguments: Any, arrays: Sequence[Array]) -> None:
        def enqueue() -> cl.Event:
            events = [event for array in arrays for event in array.events]
            wait_list = (ctypes.c_void_p * len(events))(*(event.int_ptr for event in events))
            done = ctypes.c_void_p()
            call(function, *arguments, len(events), wait_list if events else None, done)
            return cl.Event.from_int_ptr(done.value or 0, retain=False)

        self._submit(enqueue, arrays)

    def _plan(self, problem: _abi.Struct) -> Handle:
        key = bytes(problem)
        plan = self._plans.get(key) or _plan(self.context, type(problem), key, self._effort)
        if self._effort.adapts:
            call("plan_adapt", plan)
        return plan

    def copy(
        self, source: Array, target: Array, conjugate: bool = False, rolls: Shape | None = None
    ) -> None:
        """`rolls` moves the elements along each axis, as numpy.roll does."""
        if target.size:
            options = _build_options(self.context)
            enqueue = partial(enqueue_copy, self._queue, options, source, target, conjugate, rolls)
            self._submit(enqueue, (source, target))

    def prepare(self, problem: _abi.Problem) -> None:
        self._plans[bytes(problem)] = self._plan(problem)

    def transform(
        self, problem: _abi.Problem, source: Array, target: Array, shifts: Sequence[tuple[int, int]]
    ) -> None:
        start = self._plan(problem), problem.directions, self._queue.int_ptr
        # In place the library wants one buffer, where the arrays may have a sub-buffer each.
        written = source if problem.placement else target
        for shift in shifts:
            data = _buffer(source), _buffer(written), _offsets(source, written, shift)
            self._enqueue("enqueue", *start, *data, arrays=(source, target))

    def convolve(
        self, problem: _abi.Convolution, source: Array, taps: Array, target: Array
    ) -> None:
        plan, queue = self._plan(problem), self._queue.int_ptr
        info = _abi.PlanInfo()
        call("plan_get_info", plan, _abi.FORWARD, info)
        spectrum = self.empty((info.filter_spectrum_bytes,), np.dtype(np.uint8))
        filtering = _buffer(taps), taps.offset // taps.dtype.itemsize, _buffer(spectrum)
        self._enqueue("enqueue_filter", plan, queue, *filtering, arrays=(taps, spectrum))
        data = _buffer(source), _buffer(spectrum), _buffer(target), _offsets(source, target)
        self._enqueue("enqueue_convolution", plan, queue, *data, arrays=(source, spectrum, target))
