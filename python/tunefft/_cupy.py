"""CuPy's arrays. They already have NumPy's attributes."""

from collections.abc import Callable, Hashable
from importlib import import_module
from operator import attrgetter
from typing import Any

from ._arrays import DType, Shape, assign
from ._cuda import Cuda
from ._planning import Planning

cupy: Any = import_module("cupy")
_current_device = cupy.cuda.runtime.getDevice
_current_stream = cupy.cuda.get_current_stream


def signature(array: Any) -> Hashable:
    return array.shape, array.strides, array.dtype, array.data.device_id, _current_device()


def locate(array: Any, planning: Planning) -> "CuPy":
    return CuPy(array.data.device_id, planning)


class CuPy(Cuda):
    _pointer = attrgetter("data.ptr")

    def _stream(self) -> Any:
        return _current_stream().ptr

    def wait(self) -> None:
        _current_stream().synchronize()

    def adopt(self, array: Any, name: str) -> Any:
        if not isinstance(array, cupy.ndarray):
            raise TypeError(f"{name} must be a CuPy array, not {type(array).__name__}")
        self._check_device(array.data.device_id, name)
        if _current_device() != self._device:
            raise ValueError(f"{name} is on CUDA's device {self._device}, which is not current")
        return array

    def empty(self, shape: Shape, dtype: DType, like: Any = None) -> Any:
        return cupy.empty(shape, dtype)

    def allocator(self, model: Any) -> Callable[[Any], Any]:
        shape, dtype, empty = model.shape, model.dtype, cupy.empty
        return lambda _: empty(shape, dtype)

    def restride(self, array: Any, shape: Shape, strides: Shape) -> Any:
        return cupy.lib.stride_tricks.as_strided(array, shape, strides)

    def parts(self, array: Any) -> Any:
        real = array.real
        return self.restride(real, (*array.shape, 2), (*array.strides, real.itemsize))

    def copy(self, source: Any, target: Any, conjugate: bool = False) -> None:
        assign(cupy, source, target, conjugate)

    def roll(self, array: Any, rolls: Shape) -> Any:
        return cupy.roll(array, rolls, tuple(range(array.ndim)))
