"""PyOpenCL arrays. Buffers go to tunefft_enqueue() as they are, and shared virtual memory to the
functions of tunefft_svm.h."""

import copy
import ctypes
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array
from pyopencl.tools import SVMAllocator

from . import _abi, _process
from ._arrays import DType, Shape, has_whole_strides
from ._context import cache_clearers
from ._device_copy import is_known, number_bytes, prepare_copy
from ._device_events import Submitter, enqueue_in_library
from ._errors import ArgumentError
from ._library import Handle, call, text
from ._planning import DeviceSpace, Planning
from ._space import Job, Start


@lru_cache(maxsize=8)
def _context(context: cl.Context, device: cl.Device) -> Handle:
    options = _abi.ContextOptions(opencl_context=context.int_ptr, device=device.int_ptr)
    return Handle("context_create", options)


cache_clearers.append(_context.cache_clear)


def _build_options(context: Handle) -> str:
    options = ctypes.c_char_p()
    call("context_get_build_options", context, ctypes.byref(options))
    return text(options.value or b"")


def signature(array: Array) -> Hashable:
    """The library checks the bounds of a buffer, but cannot know those of shared memory."""
    memory = array.base_data
    bounds = isinstance(memory, cl.SVMPointer) and (array.offset, memory.size)
    return array.shape, array.strides, array.dtype, array.queue or array.context, bounds


def locate(array: Array, planning: Planning) -> "Queue":
    if array.queue is None:
        raise ValueError("the array has no queue: give it one with with_queue()")
    return Queue(array.queue, planning).suit(array)


def _is_shared(array: Any) -> bool:
    return isinstance(getattr(array, "base_data", None), cl.SVMPointer)


def _check_memory(array: Any, name: str) -> None:
    axes = [(n, s) for n, s in zip(array.shape, array.strides, strict=True) if n > 1]
    if any(step % number_bytes(array.dtype) for step in (array.offset, *(s for _, s in axes))):
        raise ValueError(f"{name} is not aligned to the size of its numbers")
    start = array.offset + sum((n - 1) * min(s, 0) for n, s in axes)
    end = array.offset + sum((n - 1) * max(s, 0) for n, s in axes) + array.dtype.itemsize
    if start < 0 or end > array.base_data.size:
        raise ValueError(f"{name} reaches outside of its buffer")


def _elements(offset_bytes: int, element_bytes: int) -> int:
    if not offset_bytes:
        return 0
    if not element_bytes:
        raise ArgumentError("an array for a callback must start where its buffer does")
    if offset_bytes < 0 or offset_bytes % element_bytes:
        raise ArgumentError("an array is not aligned to the size of its elements")
    return offset_bytes // element_bytes


def _order(array: Array) -> str:
    return "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"


def _pointer(array: Any) -> Any:
    return array.base_data.svm_ptr + array.offset


class Queue(DeviceSpace):
    def __init__(self, queue: cl.CommandQueue, planning: Planning) -> None:
        _process.refuse_if_forked()
        if not isinstance(queue, cl.CommandQueue):
            raise TypeError(f"queue must be a pyopencl.CommandQueue, not {type(queue).__name__}")
        super().__init__(planning)
        self._queue = queue
        self._submitter = Submitter(queue)
        self._context = _context(queue.context, queue.device)
        self._is_shared = False

    @property
    def context(self) -> Handle:
        return self._context

    def suit(self, array: Any) -> "Queue":
        if _is_shared(array) == self._is_shared:
            return self
        twin = copy.copy(self)
        twin._is_shared = not self._is_shared
        return twin

    def adopt(self, array: Any, name: str) -> Array:
        if not isinstance(array, Array):
            raise TypeError(f"{name} must be a PyOpenCL array, not {type(array).__name__}")
        if array.context != self._queue.context:
            raise ValueError(f"{name} belongs to another OpenCL context")
        if not is_known(array.dtype):
            raise TypeError(f"{name} is of {array.dtype}, which the device cannot read")
        if array.size:
            if _is_shared(array) != self._is_shared:
                raise TypeError("one call cannot mix buffers and shared virtual memory")
            _check_memory(array, name)
        return array

    def _empty(self, shape: Shape, dtype: DType, order: str, like: Array | None) -> Array:
        _process.refuse_if_forked()
        queue, in_order = self._queue, self._submitter.is_in_order
        # A pool hands memory out again while it is in use, which only one queue in order can bear.
        allocator = (
            like.allocator
            if like is not None and like.size and in_order and like.queue == queue
            else None
        )
        if self._is_shared and allocator is None:
            allocator = SVMAllocator(queue.context, queue=queue if in_order else None)
        return Array(queue, shape, dtype, order, allocator)

    def empty(self, shape: Shape, dtype: DType, like: Array | None = None) -> Array:
        return self._empty(shape, dtype, "C" if like is None else _order(like), like)

    def allocator(self, model: Array) -> Callable[[Any], Any]:
        return partial(self._empty, model.shape, model.dtype, _order(model))

    def _view(self, array: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        memory = array.allocator, array.base_data, array.offset
        return Array(
            array.queue or array.context, shape, dtype, "C", *memory, strides, array.events
        )

    def restride(self, array: Array, shape: Shape, strides: Shape) -> Array:
        return self._view(array, shape, strides, array.dtype)

    def parts(self, array: Array) -> Array:
        size = number_bytes(array.dtype)
        return self._view(array, (*array.shape, 2), (*array.strides, size), np.dtype(f"f{size}"))

    def address(self, array: Array) -> tuple[int, int]:
        """A sub-buffer counts as a part of the buffer that it was made from."""
        if self._is_shared:
            return 0, _pointer(array)
        buffer: Any = array.base_data
        return (buffer.associated_memobject or buffer).int_ptr, buffer.offset + array.offset

    def can_read(self, array: Array) -> bool:
        return array.offset % array.dtype.itemsize == 0 and has_whole_strides(array)

    def copy(
        self, source: Array, target: Array, conjugate: bool = False, rolls: Shape | None = None
    ) -> None:
        if target.size:
            options = _build_options(self.context)
            launch = prepare_copy(self._queue, options, source, target, conjugate, rolls)
            self._submitter.submit((source, target), self._is_shared, launch)

    def roll(self, array: Array, rolls: Shape) -> Array:
        target = self.empty(array.shape, array.dtype, array)
        self.copy(array, target, rolls=rolls)
        return target

    def filter(self, problem: _abi.Convolution, taps: Any) -> Any:
        plan, queue = self._plan(problem), self._queue.int_ptr
        spectrum = self._empty_spectrum(plan)
        request: tuple[Any, ...]
        if self._is_shared:
            request = "svm_enqueue_filter", plan, queue, _pointer(taps), _pointer(spectrum)
        else:
            place = taps.base_data.int_ptr, taps.offset // taps.dtype.itemsize
            request = "enqueue_filter", plan, queue, *place, spectrum.base_data.int_ptr
        self._submitter.submit((taps, spectrum), self._is_shared, enqueue_in_library, *request)
        return spectrum

    def bind(self, job: Job) -> Start:
        plan, queue, submit = self._plan(job.problem), self._queue.int_ptr, self._submitter.submit
        adapt, is_shared = self._adapter(plan), self._is_shared
        in_place = job.problem.placement == _abi.IN_PLACE
        extras = job.spectrum, job.factor, *job.callback_data
        others = [array for array in extras if array is not None]
        if not is_shared:
            for array in others:
                _elements(array.offset, 0)
        spectrum, factor, load, store = (
            None if array is None else _pointer(array) if is_shared else array.base_data.int_ptr
            for array in extras
        )
        name = "svm_enqueue" if is_shared else "enqueue"
        head: tuple[Any, ...] = name + "_convolution", plan, queue
        middle: tuple[Any, ...] = (spectrum,)
        if spectrum is None:
            head, middle = (name, plan, job.problem.directions, queue), ()
        sort = _abi.PointerOptions if is_shared else _abi.EnqueueOptions
        make_options = partial(
            sort, load_data=load, store_data=store, factor=factor, scalars=job.scalars
        )
        plain = make_options() if load or store or factor or job.scalars else None

        def start(source: Any, target: Any, shift_bytes: tuple[int, int] = (0, 0)) -> None:
            if adapt:
                adapt()
            # In place the library wants one buffer, where the arrays may have a sub-buffer each.
            written, options = source if in_place else target, plain
            first, second = source.offset + shift_bytes[0], written.offset + shift_bytes[1]
            if is_shared:
                x, y = source.base_data.svm_ptr + first, written.base_data.svm_ptr + second
            else:
                x, y = source.base_data.int_ptr, written.base_data.int_ptr
                if first or second:
                    offsets = map(_elements, (first, second), job.element_bytes)
                    options = make_options(input_offset=next(offsets), output_offset=next(offsets))
            arrays = source, target, *others
            submit(arrays, is_shared, enqueue_in_library, *head, x, *middle, y, options)

        return start
