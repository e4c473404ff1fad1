"""The shifts of numpy.fft, which would take a PyOpenCL array for a sequence of objects."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._arrays import Array, Input, is_on_device, same_sort
from ._scipy_rules import Integers
from ._spaces import locate

if TYPE_CHECKING:
    from ._device import Queue


def _shift(x: Input, axes: Any, sign: int, on_host: Callable[..., Any]) -> Array:
    if not is_on_device(x):
        y = on_host(x, axes)
        if y.dtype == object and any(map(is_on_device, y.flat)):
            raise TypeError("x holds PyOpenCL arrays: pass one at a time")
        return cast("Array", y)
    space, source = locate(x)
    if source.ndim == 0:
        raise ValueError("x has no axis to shift")
    named = range(source.ndim) if axes is None else axes
    chosen = normalize_axis_tuple(named, source.ndim, allow_duplicate=True)
    rolls = tuple(
        sign * chosen.count(axis) * (length // 2) % max(length, 1)
        for axis, length in enumerate(source.shape)
    )
    target = space.empty(source.shape, source.dtype, source)
    cast("Queue", space).copy(cast("Any", source), cast("Any", target), rolls=rolls)
    return target


@same_sort
def fftshift(x: Input, axes: Integers = None) -> Array:
    """Moves the zero frequency to the centre of these axes, or of all, as numpy.fft.fftshift."""
    return _shift(x, axes, 1, np.fft.fftshift)


@same_sort
def ifftshift(x: Input, axes: Integers = None) -> Array:
    """The inverse of fftshift, as numpy.fft.ifftshift."""
    return _shift(x, axes, -1, np.fft.ifftshift)
