"""What NumPy and PyOpenCL arrays have in common, and the operations in which they differ."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeAlias, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._errors import UnsupportedError
from ._library import Handle

if TYPE_CHECKING:
    from pyopencl.array import Array as DeviceArray

Array: TypeAlias = "NDArray[Any] | DeviceArray"
Input: TypeAlias = "ArrayLike | DeviceArray"
Out: TypeAlias = "Array | None"
DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]

P = ParamSpec("P")


class Function(Protocol[P]):
    """A function that returns the same sort of array as it takes."""

    @overload
    def __call__(self, x: ArrayLike, /, *args: P.args, **kwargs: P.kwargs) -> NDArray[Any]: ...
    @overload
    def __call__(self, x: "DeviceArray", /, *args: P.args, **kwargs: P.kwargs) -> "DeviceArray": ...


def same_sort(function: Callable[Concatenate[Input, P], Array]) -> Function[P]:
    return cast("Function[P]", function)


@dataclass(frozen=True)
class Effort:
    """How plans are chosen: an index of _abi.EFFORTS and the seconds of a search, or a recipe."""

    level: int = 0
    budget_seconds: float = 0
    recipe: bytes | None = None

    @property
    def searches(self) -> bool:
        return _abi.EFFORTS[self.level] in ("measure", "exhaustive")

    @property
    def adapts(self) -> bool:
        return _abi.EFFORTS[self.level] == "adaptive"


class Space(Protocol):
    """Where arrays live: in the host's memory or behind a queue. Strides count bytes."""

    @property
    def context(self) -> Handle: ...

    def adopt(self, array: Any, name: str) -> Array:
        """The argument `name`, if it can be used in this space."""

    def empty(self, shape: Shape, dtype: DType, like: Any = None) -> Array:
        """A packed array, in row-major order or with its axes ordered as in `like`."""

    def restride(self, array: Any, shape: Shape, strides: Shape) -> Array:
        """Another view from the same first element."""

    def parts(self, array: Any) -> Array:
        """A complex array as a real one with a further axis of two."""

    def address(self, array: Any) -> tuple[int, int]:
        """The memory that holds the array, and the first element's byte in it."""

    def can_read(self, array: Any) -> bool:
        """Whether the library should be given the array as it is."""

    def can_write(self, array: Any) -> bool: ...

    def copy(self, source: Any, target: Any, conjugate: bool = False) -> None:
        """Converts the type, and fills with zeros what `source` is too small for."""

    def prepare(self, problem: _abi.Problem) -> None: ...

    def transform(
        self, problem: _abi.Problem, source: Any, target: Any, shifts: Sequence[tuple[int, int]]
    ) -> None:
        """Runs the problem once for each pair of byte shifts of the two arrays."""

    def convolve(self, problem: _abi.Convolution, source: Any, taps: Any, target: Any) -> None: ...


def is_on_device(array: object) -> bool:
    """Nobody has a PyOpenCL array without having imported PyOpenCL."""
    return isinstance(array, getattr(sys.modules.get("pyopencl.array"), "Array", ()))


def real_type(dtype: DType) -> DType:
    """The precision in which data of this type is transformed."""
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if dtype.kind not in "fc":
        raise TypeError(f"an array of {dtype} cannot be transformed")
    scalar_bytes = dtype.itemsize // (2 if dtype.kind == "c" else 1)
    if scalar_bytes > 8:
        raise UnsupportedError("OpenCL has no long double: convert to float64 or complex128")
    return np.dtype(np.float64 if scalar_bytes == 8 else np.float32)


def complex_type(dtype: DType) -> DType:
    return np.dtype(f"c{2 * real_type(dtype).itemsize}")


def element_strides(array: Array) -> Shape:
    """An axis of length 1 gets the stride 1, whatever the array says."""
    size = array.dtype.itemsize
    return tuple(
        1 if n == 1 else s // size for n, s in zip(array.shape, array.strides, strict=True)
    )


def has_whole_strides(array: Array) -> bool:
    size = array.dtype.itemsize
    return all(n == 1 or s % size == 0 for n, s in zip(array.shape, array.strides, strict=True))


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


def check_out(space: Space, out: object, shape: Shape, dtype: DType, axes: Sequence[int]) -> Array:
    """As in a ufunc, the result may be cast within its kind, and broadcast outside of `axes`."""
    if not (isinstance(out, np.ndarray) or is_on_device(out)):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    array = space.adopt(out, "out")
    if array.ndim != len(shape) or any(
        n != m and (n != 1 or axis in axes)
        for axis, (n, m) in enumerate(zip(shape, array.shape, strict=True))
    ):
        raise ValueError(f"out has the wrong shape: {array.shape}, not {shape}")
    if not np.can_cast(dtype, array.dtype, "same_kind"):
        raise TypeError(f"Cannot cast the result from {dtype} to the {array.dtype} of out")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only")
    return array
