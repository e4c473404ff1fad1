"""How scipy.fft reads lengths and axes, which is not how NumPy does. SciPy's tests match the
messages of these errors, and so may its users."""

import numbers
import operator
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._arrays import Array, Input, Space
from ._run import run
from ._spaces import locate
from ._step import Step, check_norm, split

Integers: TypeAlias = int | Iterable[int] | None


def _integers(given: Any, name: str) -> list[int]:
    values: Iterable[Any] = [given] if isinstance(given, numbers.Number) else given
    try:
        return [operator.index(value) for value in values]
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from error


def distinct_axes(given: int | Iterable[int], ndim: int) -> list[int]:
    axes = _integers(given, "axes")
    if not all(-ndim <= axis < ndim for axis in axes):
        raise ValueError("axes exceeds dimensionality of input")
    axes = [axis % ndim for axis in axes]
    if len(set(axes)) < len(axes):
        raise ValueError("all axes must be unique")
    return axes


def _check_workers(workers: int | None) -> None:
    """The device decides how many cores work, so the number is only checked."""
    if workers is None:
        return
    if operator.index(workers) == 0:
        raise ValueError("workers must not be zero")
    if workers < -(os.cpu_count() or 1):
        raise ValueError(f"workers value out of range: {workers}")


def _locate(x: Input, whole: Step, workers: int | None) -> tuple[Space, Array]:
    check_norm(whole.norm)
    _check_workers(workers)
    space, array = locate(x)
    if isinstance(array, np.ndarray) and array.dtype.kind not in "biufc":
        array = array.astype(np.float64)
    return space, array


def along_axis(
    x: Input,
    whole: Step,
    n: int | None,
    axis: int,
    overwrite_x: bool,
    workers: int | None,
    is_hermitian: bool = False,
) -> Array:
    space, array = _locate(x, whole, workers)
    axis = normalize_axis_index(axis, array.ndim)
    if n is None:
        n = array.shape[axis]
        n = 2 * (n - 1) if whole.kind == "real" and whole.inverse else n
    if operator.index(n) < 1:
        raise ValueError(f"invalid number of data points ({n}) specified")
    steps = split(whole, [(axis, operator.index(n))], array.ndim)
    return run(space, array, steps, is_hermitian=is_hermitian, may_overwrite=overwrite_x)


def along_axes(
    x: Input,
    whole: Step,
    s: Integers,
    axes: Integers,
    overwrite_x: bool,
    workers: int | None,
    is_hermitian: bool = False,
) -> Array:
    space, array = _locate(x, whole, workers)
    given = None if s is None else _integers(s, "shape")
    if axes is None:
        count = array.ndim if given is None else len(given)
        if count > array.ndim:
            raise ValueError("shape requires more axes than are present")
        axes = range(-count, 0)
    chosen = distinct_axes(axes, array.ndim)
    lengths = [array.shape[axis] for axis in chosen]
    if given is not None and chosen:
        if len(given) != len(chosen):
            raise ValueError("when given, axes and shape arguments have to be of the same length")
        lengths = [own if n == -1 else n for n, own in zip(given, lengths, strict=True)]
    if min(lengths, default=1) < 1:
        raise ValueError(f"invalid number of data points ({lengths}) specified")
    if not chosen:
        if whole.kind == "real":
            raise ValueError("at least 1 axis must be transformed")
        return array
    if given is None and whole.kind == "real" and whole.inverse:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    order = list(zip(chosen, lengths, strict=True))
    steps = split(whole, order if whole.inverse else order[::-1], array.ndim)
    return run(space, array, steps, is_hermitian=is_hermitian, may_overwrite=overwrite_x)
