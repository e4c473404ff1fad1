"""NumPy arrays, which go through tunefft_host.h."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from . import _abi
from ._arrays import DType, Effort, Shape, has_whole_strides, is_on_device
from ._context import host_context
from ._library import Handle, call
from ._search import run_search

# Each layout has kernels of its own. Up to this size, packing a view costs less than one launch.
PACK_BYTES = 32 << 10


class _Pointer:
    """Keeps its array alive, since a second Ctrl-C leaves a call running on its thread."""

    def __init__(self, array: NDArray[Any], shift_bytes: int) -> None:
        self._array = array
        self._as_parameter_ = array.ctypes.data + shift_bytes


class Host:
    def __init__(self, effort: Effort) -> None:
        self._options = _abi.HostOptions(
            effort=effort.level, budget_seconds=effort.budget_seconds, recipe=effort.recipe
        )
        self._searches = effort.searches
        self._searched: set[bytes] = set()

    @cached_property
    def context(self) -> Handle:
        return host_context()

    def adopt(self, array: Any, name: str) -> NDArray[Any]:
        if is_on_device(array):
            raise TypeError(f"{name} is a PyOpenCL array, but this call works on NumPy arrays")
        return np.asarray(array)

    def empty(self, shape: Shape, dtype: DType, like: NDArray[Any] | None = None) -> NDArray[Any]:
        return np.empty(shape, dtype) if like is None else np.empty_like(like, dtype, shape=shape)

    def restride(self, array: NDArray[Any], shape: Shape, strides: Shape) -> NDArray[Any]:
        return as_strided(array, shape, strides)

    def parts(self, array: NDArray[Any]) -> NDArray[Any]:
        return array[..., None].view(array.real.dtype)

    def address(self, array: NDArray[Any]) -> tuple[int, int]:
        return 0, array.ctypes.data

    def can_read(self, array: NDArray[Any]) -> bool:
        flags = array.flags
        return flags.aligned and (
            flags.forc or (array.nbytes > PACK_BYTES and has_whole_strides(array))
        )

    def can_write(self, array: NDArray[Any]) -> bool:
        return array.flags.writeable and self.can_read(array)

    def copy(self, source: NDArray[Any], target: NDArray[Any], conjugate: bool = False) -> None:
        if source.shape != target.shape:
            target.fill(0)
            target = target[tuple(map(slice, source.shape))]
        if conjugate and source.dtype.kind == "c":
            np.conjugate(source, out=target)
        else:
            target[...] = source

    def _call(self, function: str, problem: _abi.Problem, *arrays: object) -> None:
        """Only the first call for a problem searches, so only that one pays for a thread."""
        work = partial(
            call, function, self.context, problem, problem.directions, *arrays, self._options
        )
        if self._searches and bytes(problem) not in self._searched:
            run_search(work)
            self._searched.add(bytes(problem))
        else:
            work()

    def prepare(self, problem: _abi.Problem) -> None:
        self._call("transform_prepare", problem)

    def transform(
        self,
        problem: _abi.Problem,
        source: NDArray[Any],
        target: NDArray[Any],
        shifts: Sequence[tuple[int, int]],
    ) -> None:
        for source_shift, target_shift in shifts:
            arrays = _Pointer(source, source_shift), _Pointer(target, target_shift)
            self._call("transform", problem, *arrays)

    def convolve(
        self,
        problem: _abi.Convolution,
        source: NDArray[Any],
        taps: NDArray[Any],
        target: NDArray[Any],
    ) -> None:
        arrays = source.ctypes.data, taps.ctypes.data, target.ctypes.data
        call("convolve", self.context, problem, *arrays, self._options)
