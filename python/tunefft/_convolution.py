"""Convolution and correlation, with the arguments of scipy.signal.fftconvolve."""

import math
from typing import Literal, TypeAlias

import numpy as np

from . import _abi
from ._arrays import (
    Array,
    DType,
    Input,
    Out,
    Shape,
    Space,
    broadcast,
    check_out,
    complex_type,
    element_strides,
    may_overlap,
    real_type,
    same_sort,
)
from ._scipy_rules import Integers, distinct_axes
from ._spaces import locate
from ._step import Axis, merge

Mode: TypeAlias = Literal["full", "same", "valid", "circular"]


def _packed(space: Space, array: Array, dtype: DType, conjugate: bool = False) -> Array:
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


def _filter(
    space: Space, x: Array, taps: Array, target: Array, rank: int, mode: Mode, correlates: bool
) -> None:
    """Works along the last `rank` axes."""
    dtype, batch = target.dtype, target.shape[:-rank]
    if mode == "valid" and math.prod(x.shape[-rank:]) < math.prod(taps.shape[-rank:]):
        # The library wants the larger array first, and only a convolution commutes.
        if correlates:
            backwards = (slice(None),) * len(batch) + (slice(None, None, -1),) * rank
            taps = _packed(space, taps[backwards], dtype, conjugate=True)
        x, taps, correlates = taps, x, False

    x = broadcast(space, x, batch + x.shape[-rank:])
    if x.dtype != dtype or not space.can_read(x) or not _distance(x, rank):
        x = _packed(space, x, dtype)
    filter_per_entry = math.prod(taps.shape[:-rank]) > 1
    if filter_per_entry:
        taps = broadcast(space, taps, batch + taps.shape[-rank:])
    if taps.dtype != dtype or not space.can_read(taps) or not taps.flags.c_contiguous:
        taps = _packed(space, taps, dtype)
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
        filter_per_entry=filter_per_entry,
        shape=x.shape[-rank:],
        filter_shape=taps.shape[-rank:],
        batch=math.prod(batch),
        input_strides=element_strides(x)[-rank:],
        input_distance=_distance(x, rank),
        output_strides=element_strides(y)[-rank:],
        output_distance=_distance(y, rank),
    )
    space.convolve(problem, x, taps, y)
    if y is not target:
        space.copy(y, target)


def _apply(in1: Input, in2: Input, mode: Mode, axes: Integers, out: Out, correlates: bool) -> Array:
    space, x = locate(in1)
    taps = space.adopt(in2, "in2")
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
    final = None if out is None else check_out(space, out, shape, dtype, range(x.ndim))
    y = final if final is not None and final.dtype == dtype else space.empty(shape, dtype)
    if y.size:
        _filter(space, x, taps, y.transpose(order), rank, mode, correlates)
    if final is not None and y is not final:
        space.copy(y, final)
    return y if out is None else out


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
