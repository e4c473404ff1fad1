"""Convolution and correlation, with the arguments of scipy.signal.fftconvolve."""

import math
from typing import Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np

from . import _abi
from ._arrays import (
    Array,
    DType,
    Input,
    Out,
    Shape,
    complex_type,
    element_strides,
    real_type,
    same_sort,
)
from ._guests import admit
from ._routes import Outcome
from ._scipy_rules import Integers, distinct_axes
from ._space import Job, Space, broadcast, check_out, may_overlap
from ._spaces import serve
from ._step import Axis, merge

Mode: TypeAlias = Literal["full", "same", "valid", "circular"]


class Operation(NamedTuple):
    mode: Mode
    axes: Integers
    correlates: bool
    # For a filter that never changes, its spectrum for each problem that has been met.
    spectra: dict[bytes, Any] | None = None


def packed(space: Space, array: Array, dtype: DType, conjugate: bool = False) -> Array:
    packed = space.empty(array.shape, dtype)
    space.copy(array, packed, conjugate)
    return packed


def _distance(array: Array, rank: int) -> int:
    """The one stride that runs through all but the last `rank` axes, or 0."""
    strides = element_strides(array)
    batch = merge(Axis(n, s, s) for n, s in zip(array.shape[:-rank], strides, strict=False))
    if len(batch) > 1 or not all(strides):
        return 0
    return batch[0].source_stride if batch else math.prod(array.shape)


def _output_lengths(mode: Mode, lengths: Shape, taps: Shape) -> Shape:
    if 0 in lengths or 0 in taps:
        raise ValueError("an empty axis cannot be convolved")
    pairs = list(zip(lengths, taps, strict=True))
    if mode == "valid":
        if any(n < m for n, m in pairs) and any(n > m for n, m in pairs):
            raise ValueError('in the mode "valid", one array must cover the other along each axis')
        return tuple(abs(n - m) + 1 for n, m in pairs)
    return tuple(n + m - 1 for n, m in pairs) if mode == "full" else lengths


def _spectrum(space: Space, problem: _abi.Convolution, taps: Array, target: Array) -> Any:
    if problem.filter_per_entry:
        taps = broadcast(space, taps, target.shape[: -problem.rank] + taps.shape[-problem.rank :])
    if taps.dtype != target.dtype or not space.can_read(taps) or not taps.flags.c_contiguous:
        taps = packed(space, taps, target.dtype)
    return space.filter(problem, taps)


def _filter(
    space: Space, given: Array, taps: Array, target: Array, rank: int, operation: Operation
) -> Job | None:
    """Works along the last `rank` axes. Returns the job, if one launch on these arrays did it."""
    x, (mode, _, correlates, spectra) = given, operation
    dtype, batch = target.dtype, target.shape[:-rank]
    if mode == "valid" and math.prod(x.shape[-rank:]) < math.prod(taps.shape[-rank:]):
        # The library wants the larger array first, and only a convolution commutes.
        if correlates:
            taps = packed(space, space.flip(taps, rank), dtype, conjugate=True)
        x, taps, correlates, spectra = taps, x, False, None

    x = broadcast(space, x, batch + x.shape[-rank:])
    if x.dtype != dtype or not space.can_read(x) or not _distance(x, rank):
        x = packed(space, x, dtype)
    is_direct = (
        space.can_write(target)
        and _distance(target, rank)
        and not may_overlap(space, x, target)
        and not may_overlap(space, taps, target)
    )
    y = target if is_direct else space.empty(target.shape, dtype)
    problem = _abi.Convolution(
        kind=_abi.KINDS.index("complex" if dtype.kind == "c" else "real"),
        precision=real_type(dtype).itemsize == 8,
        operation=correlates,
        mode=_abi.MODES.index(mode),
        rank=rank,
        filter_per_entry=math.prod(taps.shape[:-rank]) > 1,
        shape=x.shape[-rank:],
        filter_shape=taps.shape[-rank:],
        batch=math.prod(batch),
        input_strides=element_strides(x)[-rank:],
        input_distance=_distance(x, rank),
        output_strides=element_strides(y)[-rank:],
        output_distance=_distance(y, rank),
    )
    if spectra is None:
        spectrum = _spectrum(space, problem, taps, y)
    elif (spectrum := spectra.get(bytes(problem))) is None:
        space.prepare(problem)  # Only the same plan can read the spectrum.
        spectrum = _spectrum(space, problem, taps, y)
        space.wait()  # Later calls may be on other streams.
        spectra[bytes(problem)] = spectrum
    job = Job(problem, (dtype.itemsize, dtype.itemsize), spectrum)
    space.bind(job)(x, y)
    if y is not target:
        space.copy(y, target)
    return job if x is given and y is target else None


def apply(space: Space, x: Array, taps: Array, out: Out, operation: Operation) -> Outcome:
    mode, axes = operation.mode, operation.axes
    if mode not in _abi.MODES:
        raise ValueError(f"mode is {mode!r}; the modes are {', '.join(_abi.MODES)}")
    if x.ndim != taps.ndim:
        raise ValueError(f"in1 has {x.ndim} axes, but in2 has {taps.ndim}")
    chosen = sorted(distinct_axes(range(x.ndim) if axes is None else axes, x.ndim))
    rank = len(chosen)
    if not 1 <= rank <= _abi.MAX_CONVOLUTION_RANK:
        raise ValueError(f"a convolution has 1 to {_abi.MAX_CONVOLUTION_RANK} axes, not {rank}")
    types = (complex_type(t) if t.kind == "c" else real_type(t) for t in (x.dtype, taps.dtype))
    dtype = np.result_type(*types)

    order = [axis for axis in range(x.ndim) if axis not in chosen] + chosen
    x, taps = x.transpose(order), taps.transpose(order)
    batch = np.broadcast_shapes(x.shape[:-rank], taps.shape[:-rank])
    ordered = batch + _output_lengths(mode, x.shape[-rank:], taps.shape[-rank:])
    shape = tuple(ordered[order.index(axis)] for axis in range(x.ndim))
    if out is not None:
        check_out(out, shape, dtype, range(x.ndim))
    y = out if out is not None and out.dtype == dtype else space.empty(shape, dtype)
    job = _filter(space, x, taps, y.transpose(order), rank, operation) if y.size else None
    if out is None or y is out:
        return y, job
    space.copy(y, out)
    return out, None


def _apply(in1: Input, in2: Input, mode: Mode, axes: Integers, out: Out, correlates: bool) -> Array:
    def work(space: Space, x: Array, target: Out) -> Array:
        view = admit(in2, "in2")
        y, _ = apply(space, x, space.adopt(view, "in2"), target, Operation(mode, axes, correlates))
        if view is not in2:
            space.wait()
        return y

    return cast("Array", serve(work, in1, out))


@same_sort
def convolve(
    in1: Input, in2: Input, mode: Mode = "full", axes: Integers = None, *, out: Out = None
) -> Array:
    """Convolves along one to three axes, as scipy.signal.fftconvolve, and broadcasts the others.

    The mode "circular" wraps in1 around, and gives its lengths.
    """
    return _apply(in1, in2, mode, axes, out, correlates=False)


@same_sort
def correlate(
    in1: Input, in2: Input, mode: Mode = "full", axes: Integers = None, *, out: Out = None
) -> Array:
    """As convolve, with in2 reversed and conjugated. The mode "circular" has lag 0 at index 0."""
    return _apply(in1, in2, mode, axes, out, correlates=True)
