"""A space is where arrays live. It does for them all that differs between array libraries."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from . import _abi
from ._arrays import Array, DType, Shape
from ._library import Handle


class Job(NamedTuple):
    """All of a launch but its input and output."""

    problem: _abi.Problem | _abi.Convolution
    element_bytes: tuple[int, int]  # Of each side, or 0 where a callback finds the elements.
    spectrum: Any = None  # Of a convolution's filter.
    callback_data: tuple[Any, Any] = (None, None)
    factor: Any = None  # A spectral operator's array, or the data of its function.
    scalars: tuple[float, ...] = ()


class Start(Protocol):
    def __call__(self, source: Any, target: Any, shift_bytes: tuple[int, int] = ..., /) -> None: ...


class Space(ABC):
    """Its arrays have NumPy's attributes, so strides count bytes."""

    @property
    @abstractmethod
    def context(self) -> Handle: ...

    @abstractmethod
    def adopt(self, array: Any, name: str) -> Array:
        """The argument `name`, if it can be used in this space."""

    def export(self, array: Any) -> Any:
        """The reverse of adopt()."""
        return array

    def suit(self, array: Any) -> "Space":
        """The space that shares this one's plans and allocates the sort of memory of `array`."""
        return self

    @abstractmethod
    def empty(self, shape: Shape, dtype: DType, like: Any = None) -> Array:
        """A packed array, in row-major order or with its axes ordered as in `like`."""

    @abstractmethod
    def allocator(self, model: Any) -> Callable[[Any], Any]:
        """Given an input, it quickly makes an exported array with the layout of `model`."""

    @abstractmethod
    def restride(self, array: Any, shape: Shape, strides: Shape) -> Array:
        """Another view from the same first element."""

    @abstractmethod
    def parts(self, array: Any) -> Array:
        """A complex array as a real one with a further axis of two."""

    def flip(self, array: Any, rank: int) -> Any:
        """With the last `rank` axes reversed."""
        return array[(slice(None),) * (array.ndim - rank) + (slice(None, None, -1),) * rank]

    @abstractmethod
    def address(self, array: Any) -> tuple[int, int]:
        """The memory that holds the array, and the first element's byte in it."""

    @abstractmethod
    def can_read(self, array: Any) -> bool:
        """Whether the library should be given the array as it is."""

    def can_write(self, array: Any) -> bool:
        return self.can_read(array)

    @abstractmethod
    def copy(self, source: Any, target: Any, conjugate: bool = False) -> None:
        """Converts the type, and fills with zeros what `source` is too small for."""

    @abstractmethod
    def roll(self, array: Any, rolls: Shape) -> Array:
        """A new array, as from numpy.roll along every axis."""

    @abstractmethod
    def prepare(self, problem: Any) -> None:
        """Makes the problem's plan, and keeps it."""

    @abstractmethod
    def filter(self, problem: _abi.Convolution, taps: Any) -> Any:
        """The `spectrum` of a job, from packed taps."""

    @abstractmethod
    def bind(self, job: Job) -> Start:
        """What runs the job, on adopted or exported arrays."""

    def mark_written(self, array: Any) -> None:
        """Tells the library of an exported array that its elements have changed."""
        return

    def wait(self) -> None:
        """Waits for work that arrays do not keep track of themselves."""
        return


def broadcast(space: Space, array: Array, shape: Shape) -> Array:
    strides = [0 if n == 1 else s for n, s in zip(array.shape, array.strides, strict=True)]
    return array if array.shape == shape else space.restride(array, shape, tuple(strides))


def may_overlap(space: Space, first: Array, second: Array) -> bool:
    def extent(array: Array) -> tuple[int, int, int]:
        memory, start = space.address(array)
        spans = [(n - 1) * s for n, s in zip(array.shape, array.strides, strict=True)]
        end = start + sum(span for span in spans if span > 0) + array.dtype.itemsize
        return memory, start + sum(span for span in spans if span < 0), end

    (memory, start, end), (other_memory, other_start, other_end) = extent(first), extent(second)
    return memory == other_memory and start < other_end and other_start < end


def check_out(out: Array, shape: Shape, dtype: DType, axes: Shape | range) -> None:
    """As in a ufunc, the result may be cast within its kind, and broadcast outside of `axes`."""
    if out.ndim != len(shape) or any(
        n != m and (n != 1 or axis in axes)
        for axis, (n, m) in enumerate(zip(shape, out.shape, strict=True))
    ):
        raise ValueError(f"out has the wrong shape: {out.shape}, not {shape}")
    if not np.can_cast(dtype, out.dtype, "same_kind"):
        raise TypeError(f"Cannot cast the result from {dtype} to the {out.dtype} of out")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only")
