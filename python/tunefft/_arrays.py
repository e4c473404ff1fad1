"""What the arrays of all libraries have in common."""

import sys
from collections.abc import Callable
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypeVar,
    cast,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import UnsupportedError

if TYPE_CHECKING:
    from pyopencl.array import Array as DeviceArray


class OffersDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Array: TypeAlias = "NDArray[Any] | DeviceArray"
Input: TypeAlias = "ArrayLike | DeviceArray"
Out: TypeAlias = "Array | None"
DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]

P = ParamSpec("P")
Foreign = TypeVar("Foreign", bound=OffersDLPack)


class Function(Protocol[P]):
    """A function that returns the same sort of array as it takes."""

    @overload
    def __call__(self, x: NDArray[Any], /, *args: P.args, **kwargs: P.kwargs) -> NDArray[Any]: ...
    @overload
    def __call__(self, x: Foreign, /, *args: P.args, **kwargs: P.kwargs) -> Foreign: ...
    @overload
    def __call__(self, x: ArrayLike, /, *args: P.args, **kwargs: P.kwargs) -> NDArray[Any]: ...
    @overload
    def __call__(self, x: "DeviceArray", /, *args: P.args, **kwargs: P.kwargs) -> "DeviceArray": ...


def same_sort(function: Callable[Concatenate[Input, P], Array]) -> Function[P]:
    return cast("Function[P]", function)


def is_instance(array: object, module: str, name: str) -> bool:
    """Nobody has a library's array without having imported the library."""
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def device_library(array: Any) -> str | None:
    """The name of the library, if the array is on a device and has a space of its own."""
    if is_instance(array, "pyopencl.array", "Array"):
        return "PyOpenCL"
    if is_instance(array, "cupy", "ndarray"):
        return "CuPy"
    return "PyTorch" if is_instance(array, "torch", "Tensor") and array.is_cuda else None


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


def assign(library: Any, source: Any, target: Any, conjugate: bool) -> None:
    """Space.copy() for NumPy and for a library that follows it."""
    if source.shape != target.shape:
        target.fill(0)
        target = target[tuple(map(slice, source.shape))]
    if conjugate and source.dtype.kind == "c":
        library.conjugate(source, out=target)
    else:
        target[...] = source
