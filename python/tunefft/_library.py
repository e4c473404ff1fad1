"""Loads libtunefft and calls it. ctypes releases the GIL for each call."""

import ctypes
import weakref
from importlib import resources
from typing import Any

from . import _abi, _errors, _process

try:
    _library = ctypes.CDLL(str(resources.files(__package__) / "libtunefft.so"))
except OSError as error:
    raise ImportError(
        "tunefft cannot load its library, which `pip install` builds, and which needs the OpenCL "
        f"loader and SQLite: {error}"
    ) from error

_library.tunefft_last_error.restype = ctypes.c_char_p
_library.tunefft_version.restype = ctypes.c_char_p
functions = {name: _library[f"tunefft_{name}"] for name in _abi.FUNCTIONS}
for _name, _function in functions.items():
    _function.argtypes = _abi.FUNCTIONS[_name]


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def version() -> str:
    return text(_library.tunefft_version())


def failure(status: int) -> _errors.Error:
    return _errors.BY_STATUS.get(status, _errors.Error)(text(_library.tunefft_last_error()))


def call_without_driver(name: str, *arguments: Any) -> None:
    if status := functions[name](*arguments):
        raise failure(status)


def call(name: str, *arguments: Any) -> None:
    thread = _process.enter_driver()
    try:
        if status := functions[name](*arguments):
            raise failure(status)
    finally:
        _process.leave_driver(thread)


def _destroy(name: str, address: int | None) -> None:
    if not _process.is_ending():
        call(name, address)


class Handle:
    """A context or a plan, which lives as long as this object. Pass the object itself to calls."""

    def __init__(self, create: str, *arguments: Any) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        call(create, *arguments, ctypes.byref(self._as_parameter_))
        destroy = "plan_destroy" if create.startswith("plan") else "context_destroy"
        weakref.finalize(self, _destroy, destroy, self._as_parameter_.value).atexit = False
