"""PyTorch's tensors on a CUDA device."""

import math
from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from operator import methodcaller
from types import SimpleNamespace
from typing import Any

import numpy as np

from ._arrays import DType, Shape
from ._cuda import Cuda
from ._planning import Planning

torch: Any = import_module("torch")

_NUMPY_TYPES = {
    getattr(torch, name): np.dtype(name)
    for name in (
        *("bool", "uint8", "int8", "int16", "int32", "int64"),
        *("float16", "float32", "float64", "complex64", "complex128"),
    )
}
_TORCH_TYPES = {ours: theirs for theirs, ours in _NUMPY_TYPES.items()}


def signature(x: Any) -> Hashable:
    return x.shape, x.stride(), x.dtype, x.device, x.requires_grad, x.is_conj(), x.is_neg()


def locate(tensor: Any, planning: Planning) -> "Torch":
    return Torch(tensor.device, planning)


def check(tensor: Any, name: str) -> None:
    """What holds for a tensor on any device."""
    if tensor.requires_grad:
        raise ValueError(f"{name} requires grad, but tunefft records no gradient: use detach()")
    if tensor.layout != torch.strided:
        raise TypeError(f"{name} has the layout {tensor.layout}, but tunefft needs a dense tensor")
    if tensor.dtype not in _NUMPY_TYPES:
        raise TypeError(f"{name} is of {tensor.dtype}, which tunefft cannot read")


def mark_written(tensor: Any) -> None:
    """Autograd then notices if it had saved the old elements."""
    torch.autograd.graph.increment_version(tensor)


class View:
    """A tensor with the attributes of a NumPy array."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.data_ptr = tensor.data_ptr
        self.dtype = _NUMPY_TYPES[tensor.dtype]
        self.shape = tuple(tensor.shape)
        self.strides = tuple(stride * self.dtype.itemsize for stride in tensor.stride())
        self.ndim, self.size = len(self.shape), math.prod(self.shape)
        is_packed = tensor.is_contiguous()
        self.flags = SimpleNamespace(c_contiguous=is_packed, forc=is_packed)

    def transpose(self, order: Sequence[int]) -> "View":
        return View(self.tensor.permute(order))


class Torch(Cuda):
    _pointer = methodcaller("data_ptr")

    def __init__(self, device: Any, planning: Planning) -> None:
        super().__init__(device.index, planning)
        self._torch_device = device

    def _stream(self) -> Any:
        # torch.cuda.current_stream() takes about as long as a launch.
        return torch._C._cuda_getCurrentRawStream(self._device)

    def wait(self) -> None:
        torch.cuda.current_stream(self._device).synchronize()

    def mark_written(self, array: Any) -> None:
        mark_written(array)

    def adopt(self, array: Any, name: str) -> Any:
        if not (isinstance(array, torch.Tensor) and array.is_cuda):
            raise TypeError(f"{name} must be a PyTorch tensor on {self._torch_device}")
        self._check_device(array.device.index, name)
        check(array, name)
        return View(array)

    def export(self, array: View) -> Any:
        return array.tensor

    def empty(self, shape: Shape, dtype: DType, like: Any = None) -> Any:
        return View(torch.empty(shape, dtype=_TORCH_TYPES[dtype], device=self._torch_device))

    def allocator(self, model: View) -> Callable[[Any], Any]:
        shape, dtype, device = model.shape, model.tensor.dtype, self._torch_device
        return lambda _: torch.empty(shape, dtype=dtype, device=device)

    def restride(self, array: View, shape: Shape, strides: Shape) -> Any:
        return View(array.tensor.as_strided(shape, [s // array.dtype.itemsize for s in strides]))

    def parts(self, array: View) -> Any:
        return View(torch.view_as_real(array.tensor))

    def flip(self, array: View, rank: int) -> View:
        return View(array.tensor.flip(tuple(range(-rank, 0))))

    def can_read(self, array: View) -> bool:
        """With one of these two bits, the memory does not hold the tensor's values."""
        return not (array.tensor.is_conj() or array.tensor.is_neg()) and super().can_read(array)

    def copy(self, source: View, target: View, conjugate: bool = False) -> None:
        part = target.tensor
        if source.shape != target.shape:
            part = part.zero_()[tuple(map(slice, source.shape))]
        part.copy_(source.tensor.conj() if conjugate else source.tensor)

    def roll(self, array: View, rolls: Shape) -> Any:
        return View(array.tensor.roll(rolls, tuple(range(array.ndim))))
