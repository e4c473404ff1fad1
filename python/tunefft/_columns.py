"""Spectra that are lists of columns, and the pruned box that stands in for one on the host."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi
from ._arrays import Shape

MAX_RANK = 3
ROW_BYTES = 16  # Of a tunefft_column.


class Box(NamedTuple):
    """The smallest pruned spectrum around some columns."""

    shape: Shape
    places: NDArray[np.intp]  # Of each coefficient, in row-major order.


def _runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    edges = np.argwhere(np.diff(mask, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    return np.column_stack([starts, ends[:, -1] - starts[:, -1]])


def read_columns(given: ArrayLike, lengths: Shape, whole: Shape) -> bytes:
    """An array of tunefft_column, for a transform of `lengths` whose spectrum is `whole`."""
    table, rank = np.asarray(given), len(lengths)
    if table.dtype == bool:
        if table.shape != whole:
            raise ValueError(f"columns is a mask of {table.shape}, but the spectrum has {whole}")
        table = _runs(table)
    if table.dtype.kind not in "iu" or table.shape[1:] != (rank + 1,):
        raise ValueError(
            f"columns must be a boolean mask, or rows of {rank} wavenumbers and a length"
        )
    table = table.astype(np.int64)
    counts = table[:, -1]
    if not counts.any() or counts.min() < 0 or counts.max() > lengths[-1]:
        raise ValueError(f"columns need a coefficient, and lengths from 0 to {lengths[-1]}")
    rows = np.zeros((len(table), MAX_RANK + 1), np.int32)
    rows[:, :rank], rows[:, -1] = table[:, :-1] % lengths, counts
    return rows.tobytes()


@lru_cache(maxsize=8)
def box_around(columns: bytes, lengths: Shape, is_real: bool) -> Box:
    rows = np.frombuffer(columns, np.int32).reshape(-1, MAX_RANK + 1).astype(np.intp)
    counts = rows[:, -1]
    indices = np.repeat(rows[:, : len(lengths)].T, counts, axis=1)
    indices[-1] += np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    indices[-1] %= lengths[-1]
    if is_real and indices[-1].max() > lengths[-1] // 2:
        raise ValueError(f"columns leave the wavenumbers 0 to {lengths[-1] // 2} of the last axis")
    shape = []
    for axis, (index, n) in enumerate(zip(indices, lengths, strict=True)):
        if is_real and axis == len(lengths) - 1:
            shape.append(int(index.max()) + 1)
        else:
            shape.append(int(np.minimum(2 * index + 1, 2 * (n - index)).max()))
            index[2 * index >= n] -= n - shape[-1]
    places = np.ravel_multi_index(tuple(indices), shape)
    if np.unique(places).size < places.size:
        raise ValueError("columns repeat a wavenumber")
    return Box(tuple(shape), places)


def through_box(start: Any, problem: _abi.Problem, columns: bytes) -> Callable[..., None]:
    """Makes what runs the box's problem on packed NumPy arrays take the coefficients instead."""
    is_real = _abi.KINDS[problem.kind] == "real"
    shape, places = box_around(columns, tuple(problem.shape[: problem.rank]), is_real)
    is_inverse = problem.directions == _abi.INVERSE

    def start_listed(source: NDArray[Any], target: NDArray[Any]) -> None:
        box = np.zeros((problem.batch, math.prod(shape)), (source if is_inverse else target).dtype)
        if is_inverse:
            box[:, places] = source.reshape(problem.batch, -1)
        result = np.empty_like(box) if problem.factor and not problem.placement else box
        gathers = problem.factor or not is_inverse
        start(box if is_inverse else source, result if gathers else target)
        if gathers:
            target[...] = result[:, places].reshape(target.shape)

    return start_listed
