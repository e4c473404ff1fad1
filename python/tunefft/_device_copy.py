"""Launches copy.cl. PyOpenCL's own copies and conversions take only packed arrays."""

from collections.abc import Callable
from functools import lru_cache
from importlib import resources
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _process
from ._arrays import DType, Shape
from ._context import cache_clearers

_GROUP_SIZE = 64
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long"}
_FLOATS = {2: "half", 4: "float", 8: "double"}


def number_bytes(dtype: DType) -> int:
    return dtype.itemsize // (2 if dtype.kind == "c" else 1)


def _type_name(dtype: DType) -> str | None:
    names = _FLOATS if dtype.kind in "fc" else _INTEGERS
    if dtype.kind not in "biufc" or not dtype.isnative or number_bytes(dtype) not in names:
        return None
    return ("u" if dtype.kind in "bu" else "") + names[number_bytes(dtype)]


def is_known(dtype: DType) -> bool:
    return _type_name(dtype) is not None


@lru_cache(maxsize=32)
def _kernel(
    context: cl.Context, device: cl.Device, device_options: str, source: str, target: str
) -> cl.Kernel:
    code = (resources.files(__package__) / "copy.cl").read_text()
    options = [f"-DSOURCE={source}", f"-DTARGET={target}", f"-DSOURCE_IS_HALF={source == 'half':d}"]
    options += device_options.split()
    thread = _process.enter_driver()
    try:
        return cl.Kernel(cl.Program(context, code).build(options, [device]), "copy")
    finally:
        _process.leave_driver(thread)


cache_clearers.append(_kernel.cache_clear)


def _number_types(source: DType, target: DType, conjugate: bool) -> tuple[str | None, str | None]:
    if source == target and not conjugate:
        # Bits need no arithmetic, so this serves half and double on any device.
        bits = "u" + _INTEGERS[number_bytes(source)]
        return bits, bits
    if target.kind not in "fc" or number_bytes(target) < 4:
        raise TypeError(f"a result on the device cannot be {target}")
    return _type_name(source), _type_name(target)


def prepare_copy(
    queue: cl.CommandQueue,
    device_options: str,
    source: Array,
    target: Array,
    conjugate: bool,
    rolls: Shape | None,
) -> Callable[[list[cl.Event]], cl.Event]:
    """Compiles, and returns the launch. Threads share the kernel, so launches must take turns."""
    names = _number_types(source.dtype, target.dtype, conjugate)
    kernel = _kernel(queue.context, queue.device, device_options, *names)
    source_bytes, target_bytes = number_bytes(source.dtype), number_bytes(target.dtype)
    rolls = rolls or (0,) * target.ndim
    columns = [target.shape, source.shape, target.strides, source.strides, rolls]
    axes = np.array(columns, np.int64).T // (1, 1, target_bytes, source_bytes, 1)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    table = cl.Buffer(queue.context, flags, hostbuf=np.ascontiguousarray(axes))
    imag_sign = 0 if source.dtype.kind != "c" else -1 if conjugate else 1
    # One size for all launches, since PoCL compiles for each.
    limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device)
    group = min(_GROUP_SIZE, limit)
    items = -(-target.size // group) * group
    arguments: list[Any] = [source.base_data, np.int64(source.offset // source_bytes)]
    arguments += [target.base_data, np.int64(target.offset // target_bytes), table]
    arguments += map(np.int32, (target.ndim, imag_sign, target.dtype.kind == "c"))

    def launch(wait_for: list[cl.Event]) -> cl.Event:
        kernel.set_args(*arguments)
        return cl.enqueue_nd_range_kernel(queue, kernel, (items,), (group,), wait_for=wait_for)

    return launch
