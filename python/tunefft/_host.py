"""NumPy arrays, which go through tunefft_host.h."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from . import _abi
from ._arrays import DType, Shape, assign, device_library, has_whole_strides
from ._columns import through_box
from ._context import host_context
from ._library import Handle, call
from ._planning import Planning
from ._search import run_search
from ._space import Job, Space, Start

# Each layout has kernels of its own. Up to this size, packing a view costs less than one launch.
PACK_BYTES = 32 << 10


class _Pointer:
    """Keeps its array alive, since a second Ctrl-C leaves a call running on its thread."""

    def __init__(self, array: NDArray[Any], shift_bytes: int) -> None:
        self._array = array
        self._as_parameter_ = array.ctypes.data + shift_bytes


def signature(array: NDArray[Any]) -> Hashable:
    flags = array.flags
    return array.shape, array.strides, array.dtype, flags.aligned, flags.writeable


def locate(_array: Any, planning: Planning) -> "Host":
    return Host(planning)


class Host(Space):
    def __init__(self, planning: Planning) -> None:
        if planning.load or planning.store or planning.function or planning.row_lengths:
            raise ValueError(
                "callbacks, functions and ragged rows need arrays on a device: give queue or like"
            )
        self._options = _abi.HostOptions(
            effort=_abi.EFFORTS.index(planning.effort),
            budget_seconds=planning.budget_seconds,
            recipe=planning.recipe,
        )
        self._searches, self._columns = planning.searches, planning.columns
        self._searched: set[bytes] = set()

    @cached_property
    def context(self) -> Handle:
        return host_context()

    def adopt(self, array: Any, name: str) -> NDArray[Any]:
        if library := device_library(array):
            raise TypeError(f"{name} is a {library} array, but this call works on NumPy arrays")
        return np.asarray(array)

    def empty(self, shape: Shape, dtype: DType, like: NDArray[Any] | None = None) -> NDArray[Any]:
        return np.empty(shape, dtype) if like is None else np.empty_like(like, dtype, shape=shape)

    def allocator(self, model: NDArray[Any]) -> Callable[[Any], Any]:
        shape, dtype, strides = model.shape, model.dtype, model.strides
        return lambda _: np.ndarray(shape, dtype, strides=strides)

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
        assign(np, source, target, conjugate)

    def roll(self, array: NDArray[Any], rolls: Shape) -> NDArray[Any]:
        return np.roll(array, rolls, tuple(range(array.ndim)))

    def _call(
        self, function: str, problem: _abi.Problem, *arrays: object, factor: Any = None
    ) -> None:
        """Only the first call for a problem searches, so only that one pays for a thread."""
        options = self._options
        if factor is not None:
            options = _abi.HostOptions.from_buffer_copy(options)
            options.factor, options.kept = factor.ctypes.data, (factor, self)  # See _Pointer.
        work = partial(call, function, self.context, problem, problem.directions, *arrays, options)
        if self._searches and bytes(problem) not in self._searched:
            run_search(work)
            self._searched.add(bytes(problem))
        else:
            work()

    def prepare(self, problem: _abi.Struct) -> None:
        """The host calls cannot plan a convolution ahead, and an operator is about to run."""
        if isinstance(problem, _abi.Problem) and not problem.factor:
            self._call("transform_prepare", problem)

    def transform(
        self,
        problem: _abi.Problem,
        source: NDArray[Any],
        target: NDArray[Any],
        shift_bytes: tuple[int, int] = (0, 0),
    ) -> None:
        arrays = _Pointer(source, shift_bytes[0]), _Pointer(target, shift_bytes[1])
        self._call("transform", problem, *arrays)

    def filter(self, problem: _abi.Convolution, taps: NDArray[Any]) -> NDArray[Any]:
        """The host call computes the spectrum itself."""
        return taps

    def bind(self, job: Job) -> Start:
        problem = job.problem

        def start(source: Any, target: Any, shift_bytes: tuple[int, int] = (0, 0)) -> None:
            if not isinstance(problem, _abi.Problem):
                arrays = source.ctypes.data, job.spectrum.ctypes.data, target.ctypes.data
                call("convolve", self.context, problem, *arrays, self._options)
            elif job.factor is None:
                self.transform(problem, source, target, shift_bytes)
            else:
                sides = _Pointer(source, 0), _Pointer(target, 0)
                self._call("transform", problem, *sides, factor=job.factor)

        if self._columns and isinstance(problem, _abi.Problem):
            return through_box(start, problem, self._columns)
        return start
