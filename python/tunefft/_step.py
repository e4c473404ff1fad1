"""A step is as much of a transform as one problem of the library can say. This file cuts a
transform into steps, and describes a step on two strided arrays."""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from . import _abi
from ._arrays import DType, Shape, complex_type, real_type

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None

# The kinds whose orthogonal form weights the ends. The others need no second set of kernels.
_WEIGHTED = ("dct1", "dct2", "dct3", "dst2", "dst3")


def check_norm(norm: Norm) -> Norm:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return norm


class Held(NamedTuple):
    """What a pruned side holds along each of a step's axes."""

    lengths: Shape
    parts: Shape  # Values of tunefft_part.


class Step(NamedTuple):
    kind: str
    inverse: bool
    norm: Norm
    is_orthogonal: bool = False
    is_hermitian: bool = False  # The complex side of the whole transform is conjugated.
    axes: Shape = ()  # All different. A real step halves the last.
    lengths: Shape = ()  # Of the whole signal.
    held: tuple[Held, ...] = ()  # By the signal and the spectrum, if they are pruned.

    def shapes(self, shape: Shape) -> tuple[Shape, Shape]:
        """Of the input and the output, with the other axes as in `shape`."""
        signal = list(shape)
        for axis, length in zip(self.axes, self.lengths, strict=True):
            signal[axis] = length
        spectrum = signal.copy()
        if self.kind == "real":
            spectrum[self.axes[-1]] = self.lengths[-1] // 2 + 1
        for side, held in zip((signal, spectrum), self.held, strict=False):
            for axis, length in zip(self.axes, held.lengths, strict=True):
                side[axis] = length
        sides = tuple(signal), tuple(spectrum)
        return sides[::-1] if self.inverse else sides

    def types(self, dtype: DType) -> tuple[DType, DType]:
        """Of the input and the output, for data of this type."""
        reals, pairs = real_type(dtype), complex_type(dtype)
        if self.kind == "real":
            return (pairs, reals) if self.inverse else (reals, pairs)
        return (pairs, pairs) if self.kind == "complex" or dtype.kind == "c" else (reals, reals)

    def scale(self) -> float:
        periods = self.lengths
        if self.kind.startswith(("dct", "dst")):
            extra = {"dct1": -1, "dst1": 1}.get(self.kind, 0)
            periods = tuple(2 * (length + extra) for length in periods)
        points = max(math.prod(periods), 1)  # The library refuses a DCT-I of one point.
        if self.norm == "ortho":
            return 1 / math.sqrt(points)
        return 1 / points if self.inverse != (self.norm == "forward") else 1


def hermitian(inverse: bool, norm: Norm) -> Step:
    """A Hermitian transform is a real one the other way round, whose norm is the opposite too."""
    if check_norm(norm) != "ortho":
        norm = None if norm == "forward" else "forward"
    return Step("real", not inverse, norm, is_hermitian=True)


def split(whole: Step, order: Sequence[tuple[int, int]], ndim: int) -> list[Step]:
    """Groups pairs of axis and length, which are to be transformed in this order. In a real
    transform, the halved axis comes first going forward, and last going back."""
    # With more axes than a problem has, leave room for the batch before and after a group.
    limit = _abi.MAX_RANK if ndim <= _abi.MAX_RANK else _abi.MAX_RANK - 2
    groups: list[dict[int, int]] = []
    for axis, length in order:
        if not groups or axis in groups[-1] or len(groups[-1]) == limit:
            groups.append({})
        groups[-1][axis] = length

    end = -1 if whole.inverse else 0
    steps = []
    for group in groups:
        kind, axes = whole.kind, sorted(group)
        if kind == "real" and group is groups[end]:
            axes.sort(key=lambda axis: axis == order[end][0])
        elif kind == "real":
            kind = "complex"
        lengths = tuple(group[axis] for axis in axes)
        steps.append(whole._replace(kind=kind, axes=tuple(axes), lengths=lengths))
    return steps


class Axis(NamedTuple):
    length: int
    source_stride: int
    target_stride: int


def merge(axes: Iterable[Axis]) -> list[Axis]:
    """Drops axes of length 1, and joins each axis that the next one continues."""
    merged: list[Axis] = []
    for axis in axes:
        spans = axis.length * axis.source_stride, axis.length * axis.target_stride
        if merged and merged[-1][1:] == spans:
            merged[-1] = axis._replace(length=merged[-1].length * axis.length)
        elif axis.length > 1:
            merged.append(axis)
    return merged


def make_problem(step: Step, dtype: DType, shape: Shape, numbers: Sequence[int]) -> _abi.Problem:
    """For packed arrays, in whose `shape` the step's axes have these numbers."""
    problem = _abi.Problem(
        kind=_abi.KINDS.index(step.kind),
        precision=real_type(dtype).itemsize == 8,
        rank=len(shape),
        axes=sum(1 << number for number in numbers),
        shape=shape,
        directions=_abi.INVERSE if step.inverse else _abi.FORWARD,
        # The norm only decides whether the ends are weighted, since the scale replaces its factor.
        norm=_abi.NORMS.index("ortho" if step.is_orthogonal and step.kind in _WEIGHTED else "none"),
        forward_scale=step._replace(inverse=False).scale(),
        inverse_scale=step._replace(inverse=True).scale(),
    )
    for i, number in enumerate(numbers):
        problem.shape[number] = step.lengths[i]
        for side, held in zip(("signal", "spectrum"), step.held, strict=False):
            getattr(problem, f"{side}_lengths")[number] = held.lengths[i]
            getattr(problem, f"{side}_parts")[number] = held.parts[i]
    return problem


@lru_cache(maxsize=256)
def describe(
    step: Step, dtype: DType, shape: Shape, source: Shape, target: Shape, placement: int
) -> tuple[_abi.Problem, tuple[Axis, ...]]:
    """The problem, for strides in elements, and the batch axes for which it has no room.

    The batch goes into the problem's axes, because there a stride of 0 is taken at its word.
    """
    others = [Axis(n, source[i], target[i]) for i, n in enumerate(shape) if i not in step.axes]
    batch = merge(sorted(others, key=lambda axis: -abs(axis.target_stride)))
    batch.sort(key=lambda axis: axis.length)
    surplus = max(len(batch) + len(step.axes) - _abi.MAX_RANK, 0)
    own = [Axis(n, source[i], target[i]) for i, n in zip(step.axes, step.lengths, strict=True)]
    lengths, *strides = zip(*batch[surplus:], *own, strict=True)
    problem = make_problem(step, dtype, lengths, range(len(lengths) - len(own), len(lengths)))
    problem.placement = placement
    problem.signal_strides = strides[step.inverse]
    problem.spectrum_strides = strides[not step.inverse]
    return problem, tuple(batch[:surplus])


def shifts(loops: Sequence[Axis], source_bytes: int, target_bytes: int) -> list[tuple[int, int]]:
    """The bytes from the start of each side to every index of these axes."""
    return [
        (
            source_bytes * sum(i * a.source_stride for i, a in zip(index, loops, strict=True)),
            target_bytes * sum(i * a.target_stride for i, a in zip(index, loops, strict=True)),
        )
        for index in itertools.product(*(range(axis.length) for axis in loops))
    ]
