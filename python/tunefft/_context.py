"""Devices, and the context that serves NumPy arrays."""

import ctypes
import operator
import threading
from collections.abc import Callable
from dataclasses import dataclass

from . import _abi, _process
from ._library import Handle, call, text

_CL_DEVICE_TYPE_GPU = 1 << 2

_lock = threading.Lock()
_selector: bytes | None = None
_context: Handle | None = None

# What clear_cache() calls besides.
cache_clearers: list[Callable[[], object]] = []
# What set_device() calls.
device_watchers: list[Callable[[], object]] = []


@dataclass(frozen=True, kw_only=True)
class Device:
    name: str
    vendor: str
    platform: str
    driver: str
    is_gpu: bool
    has_f64: bool
    memory_bytes: int
    max_buffer_bytes: int


def _describe(function: str, which: int | Handle) -> Device:
    info = _abi.DeviceInfo()
    call(function, which, info)
    return Device(
        name=text(info.name),
        vendor=text(info.vendor),
        platform=text(info.platform),
        driver=text(info.driver),
        is_gpu=bool(info.type & _CL_DEVICE_TYPE_GPU),
        has_f64=bool(info.has_f64),
        memory_bytes=info.memory_bytes,
        max_buffer_bytes=info.max_buffer_bytes,
    )


def _create(selector: bytes | None) -> Handle:
    return Handle("context_create", _abi.ContextOptions(device_selector=selector))


def host_context() -> Handle:
    global _context
    _process.refuse_if_forked()  # Before the lock, which a thread of the parent may have held.
    with _lock:
        _context = _context or _create(_selector)
        return _context


def devices() -> list[Device]:
    """The devices of all platforms, in the order of their indices."""
    count = ctypes.c_uint32()
    call("device_count", count)
    return [_describe("device_get_info", index) for index in range(count.value)]


def get_device() -> Device:
    """The device that transforms NumPy arrays."""
    return _describe("context_get_device_info", host_context())


def set_device(which: int | str | None) -> None:
    """Chooses the device for NumPy arrays, in all threads, by its index or a part of its name.

    None restores the default: the variable TUNEFFT_DEVICE, else the best device.
    """
    global _context, _selector
    selector = None
    if which is not None:
        selector = (which if isinstance(which, str) else str(operator.index(which))).encode()
    context = _create(selector)
    with _lock:
        _context, _selector = context, selector
    for notify in device_watchers:
        notify()


def clear_cache() -> None:
    """Frees the plans, buffers and contexts that are kept between calls. A Plan keeps its own."""
    global _context
    _context = None
    for clear in cache_clearers:
        clear()
