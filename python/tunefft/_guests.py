"""A guest is an array of a library that has no space of its own. It is viewed through DLPack or
__cuda_array_interface__, by NumPy on the host and by CuPy on a GPU, and so is the result."""

import sys
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import device_library, is_instance
from ._errors import UnsupportedError

# DLPack's device types.
_HOST, _CUDA, _PINNED, _MANAGED = 1, 2, 3, 13


def is_guest(array: Any) -> bool:
    if isinstance(array, np.ndarray | np.generic) or device_library(array):
        return False
    return hasattr(array, "__dlpack__") or hasattr(array, "__cuda_array_interface__")


def is_on_host(guest: Any) -> bool:
    if not hasattr(guest, "__dlpack__"):
        return False
    device_type = int(guest.__dlpack_device__()[0])
    if device_type not in (_HOST, _CUDA, _PINNED, _MANAGED):
        raise UnsupportedError(
            f"the array is on a device of DLPack's type {device_type}, "
            "but tunefft reaches only the host's memory and CUDA's that way"
        )
    return device_type in (_HOST, _PINNED)


def _library(guest: Any) -> Any:
    """The module whose from_dlpack() makes such arrays, if there is one."""
    if hasattr(guest, "__array_namespace__"):
        return guest.__array_namespace__()
    modules = (sys.modules.get(sort.__module__.partition(".")[0]) for sort in type(guest).__mro__)
    return next((module for module in modules if hasattr(module, "from_dlpack")), None)


def _view_on_cuda(guest: Any, name: str, is_written: bool) -> Any:
    try:
        cupy = import_module("cupy")
    except ImportError as error:
        raise UnsupportedError(
            f"{name} is a {type(guest).__name__} in CUDA's memory, which needs CuPy: install it"
        ) from error
    # CuPy has no read-only arrays.
    if is_written and getattr(guest, "__cuda_array_interface__", {"data": (0, False)})["data"][1]:
        raise ValueError(f"{name} is read-only")
    return cupy.from_dlpack(guest) if hasattr(guest, "__dlpack__") else cupy.asarray(guest)


def admit(array: Any, name: str, is_written: bool = False) -> Any:
    """A view of a guest, or any other object as it is."""
    if not is_guest(array):
        return array
    if is_instance(array, "torch", "Tensor"):
        from ._torch import check, mark_written

        check(array, name)
        if is_written and (array.is_conj() or array.is_neg()):
            raise ValueError(f"{name} is a conjugated or negated view, which DLPack cannot write")
        if is_written:
            mark_written(array)
        array = array.resolve_conj().resolve_neg()
    if not is_on_host(array):
        return _view_on_cuda(array, name, is_written)
    try:
        return np.from_dlpack(array)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read through DLPack: {error}") from error


def hand_back(result: Any, guest: Any) -> Any:
    """The result as an array of the guest's library. Some of those take only row-major order."""
    library = _library(guest)
    if library is None:
        return result
    return library.from_dlpack(result if result.flags.c_contiguous else result.copy("C"))
