"""How scipy.fft reads lengths and axes, which is not how NumPy does. SciPy's tests match the
messages of these errors, and so may its users."""

import numbers
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._arrays import Array, Input, Out
from ._guests import is_guest
from ._routes import Outcome, Router
from ._run import run
from ._space import Space, check_out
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


def _may_overwrite(x: Input, overwrite_x: bool) -> bool:
    """A guest's library may hold that its arrays never change."""
    return bool(overwrite_x) and not is_guest(x)


def _as_numbers(array: Array) -> Array:
    is_other = isinstance(array, np.ndarray) and array.dtype.kind not in "biufc"
    return array.astype(np.float64) if is_other else array


def _run(space: Space, x: Array, steps: list[Step], out: Out, overwrite_x: bool) -> Outcome:
    numbers = _as_numbers(x)
    y, job = run(space, numbers, steps, out, overwrite_x)
    return y, job if numbers is x else None


def _one_axis(
    space: Space, array: Array, out: Out, whole: Step, n: int | None, axis: int, overwrite_x: bool
) -> Outcome:
    check_norm(whole.norm)
    axis = normalize_axis_index(axis, array.ndim)
    if n is None:
        n = array.shape[axis]
        n = 2 * (n - 1) if whole.kind == "real" and whole.inverse else n
    if operator.index(n) < 1:
        raise ValueError(f"invalid number of data points ({n}) specified")
    steps = split(whole, [(axis, operator.index(n))], array.ndim)
    return _run(space, array, steps, out, overwrite_x)


def _several_axes(
    space: Space,
    array: Array,
    out: Out,
    whole: Step,
    s: Integers,
    axes: Integers,
    overwrite_x: bool,
) -> Outcome:
    check_norm(whole.norm)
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
        if out is None:
            return _as_numbers(array), None
        check_out(out, array.shape, array.dtype, range(array.ndim))
        space.copy(space.roll(array, (0,) * array.ndim), out)
        return out, None
    if given is None and whole.kind == "real" and whole.inverse:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    order = list(zip(chosen, lengths, strict=True))
    steps = split(whole, order if whole.inverse else order[::-1], array.ndim)
    return _run(space, array, steps, out, overwrite_x)


_run_axis: Callable[..., Array] = Router(_one_axis).run
_run_axes: Callable[..., Array] = Router(_several_axes).run


def along_axis(
    x: Input,
    whole: Step,
    n: int | None,
    axis: int,
    overwrite_x: bool,
    workers: int | None,
    out: Out,
) -> Array:
    _check_workers(workers)
    return _run_axis(x, out, whole, n, axis, _may_overwrite(x, overwrite_x))


def along_axes(
    x: Input,
    whole: Step,
    s: Integers,
    axes: Integers,
    overwrite_x: bool,
    workers: int | None,
    out: Out,
) -> Array:
    _check_workers(workers)
    s, axes = (tuple(given) if type(given) is list else given for given in (s, axes))
    return _run_axes(x, out, whole, s, axes, _may_overwrite(x, overwrite_x))
