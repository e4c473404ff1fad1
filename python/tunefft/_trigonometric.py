"""The cosine and sine transforms of scipy.fft, with its arguments."""

import operator

from ._arrays import Array, Input, same_sort
from ._scipy_rules import Integers, along_axes, along_axis
from ._step import Norm, Step


def _step(family: str, type: int, inverse: bool, norm: Norm, orthogonalize: bool | None) -> Step:
    if operator.index(type) not in (1, 2, 3, 4):
        raise ValueError(f"invalid {family.upper()} type {type}; the types are 1 to 4")
    wanted = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    return Step(f"{family}{operator.index(type)}", inverse, norm, wanted)


@same_sort
def dct(
    x: Input,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform along one axis, as scipy.fft.dct."""
    step = _step("dct", type, False, norm, orthogonalize)
    return along_axis(x, step, n, axis, overwrite_x, workers)


@same_sort
def idct(
    x: Input,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of dct, as scipy.fft.idct."""
    step = _step("dct", type, True, norm, orthogonalize)
    return along_axis(x, step, n, axis, overwrite_x, workers)


@same_sort
def dst(
    x: Input,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform along one axis, as scipy.fft.dst."""
    step = _step("dst", type, False, norm, orthogonalize)
    return along_axis(x, step, n, axis, overwrite_x, workers)


@same_sort
def idst(
    x: Input,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of dst, as scipy.fft.idst."""
    step = _step("dst", type, True, norm, orthogonalize)
    return along_axis(x, step, n, axis, overwrite_x, workers)


@same_sort
def dctn(
    x: Input,
    type: int = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform along several axes, as scipy.fft.dctn."""
    step = _step("dct", type, False, norm, orthogonalize)
    return along_axes(x, step, s, axes, overwrite_x, workers)


@same_sort
def idctn(
    x: Input,
    type: int = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of dctn, as scipy.fft.idctn."""
    step = _step("dct", type, True, norm, orthogonalize)
    return along_axes(x, step, s, axes, overwrite_x, workers)


@same_sort
def dstn(
    x: Input,
    type: int = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform along several axes, as scipy.fft.dstn."""
    step = _step("dst", type, False, norm, orthogonalize)
    return along_axes(x, step, s, axes, overwrite_x, workers)


@same_sort
def idstn(
    x: Input,
    type: int = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse of dstn, as scipy.fft.idstn."""
    step = _step("dst", type, True, norm, orthogonalize)
    return along_axes(x, step, s, axes, overwrite_x, workers)
