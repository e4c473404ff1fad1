"""Reads the arguments that describe a plan's transform, and turns them into problems."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi, _columns
from ._arrays import DType, Shape, complex_type, real_type
from ._scipy_rules import Integers, distinct_axes
from ._step import Held, Norm, Step, check_norm, describe, make_problem, split

Part: TypeAlias = Literal["start", "ends"] | None
Parts: TypeAlias = Part | Sequence[Part]


class Pruning(NamedTuple):
    """These arguments of Plan, as the caller gave them."""

    s: Integers = None
    spectrum_shape: Integers = None
    signal_parts: Parts = None
    spectrum_parts: Parts = None
    columns: ArrayLike | None = None


def read_shape(shape: int | Iterable[int], name: str = "shape") -> Shape:
    lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    if not 1 <= len(lengths) <= _abi.MAX_RANK or min(lengths) < 1:
        raise ValueError(f"{name} is {lengths}; it needs 1 to {_abi.MAX_RANK} positive lengths")
    if math.prod(lengths) >= 1 << 62:
        raise ValueError(f"{name} is {lengths}, which no memory holds")
    return lengths


def _packed_strides(shape: Shape) -> Shape:
    return tuple(1 if n == 1 else math.prod(shape[axis + 1 :]) for axis, n in enumerate(shape))


def _held(shape: Shape, given: Parts, name: str, axes: list[int], step: Step) -> Held:
    """`given` follows `axes`, which are the step's in the caller's order."""
    parts = [given] * len(axes) if given is None or isinstance(given, str) else list(given)
    if len(parts) != len(axes) or any(part not in (None, "start", "ends") for part in parts):
        raise ValueError(f'{name} is {given!r}; it must be "start", "ends", or one for each axis')
    numbers = (_abi.PARTS.index(parts[axes.index(axis)] or "default") for axis in step.axes)
    return Held(tuple(shape[axis] for axis in step.axes), tuple(numbers))


def _read_spectrum_shape(given: int | Iterable[int], whole: Shape, axes: Shape) -> Shape:
    shape = read_shape(given, "spectrum_shape")
    if len(shape) != len(whole) or any(
        m > n if axis in axes else m != n
        for axis, (m, n) in enumerate(zip(shape, whole, strict=True))
    ):
        raise ValueError(
            f"spectrum_shape is {shape}; it must be {whole}, or less along the transformed axes"
        )
    return shape


@dataclass(frozen=True)
class Request:
    """The forward transform of a signal of one shape and type."""

    shape: Shape
    dtype: DType
    step: Step  # With columns, its spectrum is the box around them.
    columns: bytes = b""

    @staticmethod
    def read(
        shape: int | Iterable[int],
        dtype: DTypeLike,
        axes: Integers,
        kind: str | None,
        norm: Norm,
        pruning: Pruning | None = None,
    ) -> "Request":
        lengths = read_shape(shape)
        given = np.dtype(dtype)
        kind = kind or ("complex" if given.kind == "c" else "real")
        if kind not in _abi.KINDS:
            raise ValueError(f"kind is {kind!r}; the kinds are {', '.join(_abi.KINDS)}")
        wanted = complex_type(given) if kind == "complex" else real_type(given)
        if given != wanted:
            raise TypeError(f"dtype is {given}, but the kind {kind!r} needs one such as {wanted}")
        chosen = distinct_axes(range(len(lengths)) if axes is None else axes, len(lengths))
        if not chosen:
            raise ValueError("axes is empty")
        whole = Step(kind, False, check_norm(norm), is_orthogonal=norm == "ortho")
        (step,) = split(whole, [(axis, lengths[axis]) for axis in chosen[::-1]], len(lengths))
        request = Request(lengths, given, step)
        if pruning is None or all(argument is None for argument in pruning):
            return request
        return request._pruned(chosen, pruning)

    def _pruned(self, axes: list[int], given: Pruning) -> "Request":
        own = tuple(self.shape[axis] for axis in axes)
        s = own if given.s is None else read_shape(given.s, "s")
        if len(s) != len(own) or any(map(operator.lt, s, own)):
            raise ValueError(f"s is {s}; it needs lengths of at least {own}")
        step = self.step._replace(lengths=tuple(s[axes.index(axis)] for axis in self.step.axes))
        spectrum, columns, rank = step.shapes(self.shape)[1], b"", len(axes)
        if given.columns is not None:
            last_axes = list(range(len(self.shape)))[-min(rank, _columns.MAX_RANK) :]
            if step.kind not in ("complex", "real") or axes != last_axes:
                raise ValueError(
                    "columns need a complex or real transform of the last 1 to 3 axes, in order"
                )
            if given.spectrum_shape is not None or given.spectrum_parts is not None:
                raise ValueError("columns leave no room for spectrum_shape or spectrum_parts")
            columns = _columns.read_columns(given.columns, s, spectrum[-rank:])
            spectrum = spectrum[:-rank] + _columns.box_around(columns, s, step.kind == "real").shape
        elif given.spectrum_shape is not None:
            spectrum = _read_spectrum_shape(given.spectrum_shape, spectrum, step.axes)
        held = (
            _held(self.shape, given.signal_parts, "signal_parts", axes, step),
            _held(spectrum, given.spectrum_parts, "spectrum_parts", axes, step),
        )
        return replace(self, step=step._replace(held=held), columns=columns)

    def shapes(self) -> tuple[Shape, Shape]:
        """Of the signal and the spectrum, as the caller holds them."""
        signal, spectrum = self.step.shapes(self.shape)
        if not self.columns:
            return signal, spectrum
        box = _columns.box_around(self.columns, self.step.lengths, self.step.kind == "real")
        return signal, (*spectrum[: -len(box.shape)], box.places.size)

    def problem(self, inverse: bool) -> _abi.Problem:
        """For packed arrays, out of place."""
        step = self.step._replace(inverse=inverse)
        strides = map(_packed_strides, step.shapes(self.shape))
        return describe(step, self.dtype, self.shape, *strides, False)[0]

    def batched_problem(self, inverse: bool) -> _abi.Problem:
        """The same, for where the numbers of the axes matter. Those before the first transformed
        one are the batch, and the others keep their order."""
        step, first = self.step._replace(inverse=inverse), min(self.step.axes)
        if step.axes[-1] != max(step.axes):
            raise ValueError("here a real transform can halve only the last of its axes: sort axes")
        numbers = [axis - first for axis in step.axes]
        problem = make_problem(step, self.dtype, self.shape[first:], numbers)
        problem.batch = math.prod(self.shape[:first])
        return problem
