"""The shifts of numpy.fft, which would take an array on a device for a sequence of objects."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._arrays import Array, Input, Out, device_library, same_sort
from ._guests import is_guest
from ._scipy_rules import Integers
from ._space import Space, check_out
from ._spaces import serve


def _shift(x: Input, axes: Any, out: Out, sign: int, on_host: Callable[..., Any]) -> Array:
    def work(space: Space, source: Array, target: Out) -> Array:
        if source.ndim == 0:
            raise ValueError("x has no axis to shift")
        if target is not None:
            check_out(target, source.shape, source.dtype, range(source.ndim))
        named = range(source.ndim) if axes is None else axes
        chosen = normalize_axis_tuple(named, source.ndim, allow_duplicate=True)
        rolls = tuple(
            sign * chosen.count(axis) * (length // 2) % max(length, 1)
            for axis, length in enumerate(source.shape)
        )
        y = space.roll(source, rolls)
        if target is None:
            return y
        space.copy(y, target)
        return target

    if out is not None or device_library(x) or is_guest(x):
        return cast("Array", serve(work, x, out))
    y = on_host(x, axes)
    if y.dtype == object and any(map(device_library, y.flat)):
        raise TypeError("x holds PyOpenCL arrays: pass one at a time")
    return cast("Array", y)


@same_sort
def fftshift(x: Input, axes: Integers = None, *, out: Out = None) -> Array:
    """Moves the zero frequency to the centre of these axes, or of all, as numpy.fft.fftshift."""
    return _shift(x, axes, out, 1, np.fft.fftshift)


@same_sort
def ifftshift(x: Input, axes: Integers = None, *, out: Out = None) -> Array:
    """The inverse of fftshift, as numpy.fft.ifftshift."""
    return _shift(x, axes, out, -1, np.fft.ifftshift)
