"""The transforms of numpy.fft, with its arguments."""

import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._arrays import Array, Input, Out, same_sort
from ._routes import Outcome, Router
from ._run import run
from ._space import Space
from ._step import Norm, Step, check_norm, hermitian, split

Integers: TypeAlias = Sequence[int] | None


def _in_order(
    space: Space, x: Array, out: Out, whole: Step, order: Sequence[tuple[int, int | None]]
) -> Outcome:
    """Transforms the axes in this order. A length of None is whatever suits the axis by then."""
    check_norm(whole.norm)
    shape = list(x.shape)
    halved = -1 if whole.kind != "real" else len(order) - 1 if whole.inverse else 0
    resolved = []
    for index, (given_axis, given_length) in enumerate(order):
        axis = normalize_axis_index(given_axis, x.ndim)
        default = 2 * (shape[axis] - 1) if index == halved and whole.inverse else shape[axis]
        length = default if given_length is None else operator.index(given_length)
        if length < 1:
            raise ValueError(f"Invalid number of FFT data points ({length}) along axis {axis}")
        shape[axis] = length // 2 + 1 if index == halved and not whole.inverse else length
        resolved.append((axis, length))
    if not resolved:
        return x, None
    y, job = run(space, x, split(whole, resolved, x.ndim), out)
    # NumPy's one result in half precision.
    is_half = x.dtype.char == "e" and whole.inverse and halved == 0
    if is_half and out is None and isinstance(y, np.ndarray):
        return y.astype(np.float16), None
    return y, job


def _one_axis(space: Space, x: Array, out: Out, whole: Step, n: int | None, axis: int) -> Outcome:
    return _in_order(space, x, out, whole, [(axis, n)])


def _several_axes(
    space: Space, x: Array, out: Out, whole: Step, s: Integers, axes: Integers
) -> Outcome:
    is_real_inverse = whole.kind == "real" and whole.inverse
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    if whole.kind == "real" and len(axes) == 0:
        raise IndexError("a real transform needs at least one axis")
    lengths = [x.shape[normalize_axis_index(axis, x.ndim)] for axis in axes]
    if s is not None:
        if len(s) != len(axes):
            raise ValueError("s and axes have different lengths")
        lengths = [whole_axis if n == -1 else n for n, whole_axis in zip(s, lengths, strict=True)]
    elif is_real_inverse:
        lengths[-1] = 2 * (lengths[-1] - 1)
    # NumPy's order, which shows where an axis is named twice.
    order = list(zip(axes, lengths, strict=True))
    return _in_order(space, x, out, whole, order if is_real_inverse else order[::-1])


_transform: Callable[..., Array] = Router(_one_axis).run
_run_axes: Callable[..., Array] = Router(_several_axes).run


def _transform_axes(a: Input, whole: Step, s: Any, axes: Any, out: Out) -> Array:
    if s is not None:
        s = tuple(s)
        if axes is None:
            message = "`axes` should not be `None` if `s` is not `None`"
            warnings.warn(message, DeprecationWarning, 3)
        if None in s:
            warnings.warn("`None` values in `s` are deprecated", DeprecationWarning, 3)
    return _run_axes(a, out, whole, s, tuple(axes) if type(axes) is list else axes)


@same_sort
def fft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The Fourier transform along one axis, as numpy.fft.fft."""
    return _transform(a, out, Step("complex", False, norm), n, axis)


@same_sort
def ifft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of fft, as numpy.fft.ifft."""
    return _transform(a, out, Step("complex", True, norm), n, axis)


@same_sort
def rfft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The n // 2 + 1 first bins of the Fourier transform of a real array, as numpy.fft.rfft."""
    return _transform(a, out, Step("real", False, norm), n, axis)


@same_sort
def irfft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of rfft, with n reals, as numpy.fft.irfft."""
    return _transform(a, out, Step("real", True, norm), n, axis)


@same_sort
def hfft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The real spectrum of a Hermitian signal, given its first half, as numpy.fft.hfft."""
    return _transform(a, out, hermitian(False, norm), n, axis)


@same_sort
def ihfft(
    a: Input, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of hfft, as numpy.fft.ihfft."""
    return _transform(a, out, hermitian(True, norm), n, axis)


@same_sort
def fft2(
    a: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The Fourier transform along two axes, as numpy.fft.fft2."""
    return _transform_axes(a, Step("complex", False, norm), s, axes, out)


@same_sort
def ifft2(
    a: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of fft2, as numpy.fft.ifft2."""
    return _transform_axes(a, Step("complex", True, norm), s, axes, out)


@same_sort
def rfft2(
    a: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The transform of a real array along two axes, the last one halved, as numpy.fft.rfft2."""
    return _transform_axes(a, Step("real", False, norm), s, axes, out)


@same_sort
def irfft2(
    a: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of rfft2, as numpy.fft.irfft2."""
    return _transform_axes(a, Step("real", True, norm), s, axes, out)


@same_sort
def fftn(
    a: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Out = None
) -> Array:
    """The Fourier transform along several axes, as numpy.fft.fftn."""
    return _transform_axes(a, Step("complex", False, norm), s, axes, out)


@same_sort
def ifftn(
    a: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of fftn, as numpy.fft.ifftn."""
    return _transform_axes(a, Step("complex", True, norm), s, axes, out)


@same_sort
def rfftn(
    a: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Out = None
) -> Array:
    """The transform of a real array along several axes, the last one halved, as numpy.fft.rfftn."""
    return _transform_axes(a, Step("real", False, norm), s, axes, out)


@same_sort
def irfftn(
    a: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of rfftn, as numpy.fft.irfftn."""
    return _transform_axes(a, Step("real", True, norm), s, axes, out)
