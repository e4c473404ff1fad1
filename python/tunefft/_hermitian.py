"""The Hermitian transforms along several axes. NumPy has none, so the arguments are SciPy's."""

from ._arrays import Array, Input, Out, same_sort
from ._scipy_rules import Integers, along_axes
from ._step import Norm, hermitian


@same_sort
def hfftn(
    x: Input,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    out: Out = None,
) -> Array:
    """The real spectrum of a Hermitian signal, given half of its last axis, as scipy.fft.hfftn."""
    return along_axes(x, hermitian(False, norm), s, axes, overwrite_x, workers, out)


@same_sort
def ihfftn(
    x: Input,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    out: Out = None,
) -> Array:
    """The inverse of hfftn, as scipy.fft.ihfftn."""
    return along_axes(x, hermitian(True, norm), s, axes, overwrite_x, workers, out)


@same_sort
def hfft2(
    x: Input,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    out: Out = None,
) -> Array:
    """As hfftn, along two axes."""
    return along_axes(x, hermitian(False, norm), s, axes, overwrite_x, workers, out)


@same_sort
def ihfft2(
    x: Input,
    s: Integers = None,
    axes: Integers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    out: Out = None,
) -> Array:
    """The inverse of hfft2, as scipy.fft.ihfft2."""
    return along_axes(x, hermitian(True, norm), s, axes, overwrite_x, workers, out)
