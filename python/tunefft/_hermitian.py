"""The Hermitian transforms along several axes. NumPy has none, so the arguments are SciPy's."""

from ._arrays import Array, Function, Input, Out, same_sort
from ._scipy_rules import Integers, along_axes
from ._step import Norm, hermitian


def _define(name: str, usual_axes: Integers, summary: str) -> Function[...]:
    def transform(
        x: Input,
        s: Integers = None,
        axes: Integers = usual_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        out: Out = None,
    ) -> Array:
        step = hermitian(name.startswith("i"), norm)
        return along_axes(x, step, s, axes, overwrite_x, workers, out)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = f"{summary}, as scipy.fft.{name}."
    return same_sort(transform)


hfftn = _define("hfftn", None, "The real spectrum of a Hermitian signal, given half its last axis")
ihfftn = _define("ihfftn", None, "The inverse of hfftn")
hfft2 = _define("hfft2", (-2, -1), "The same as hfftn, along two axes")
ihfft2 = _define("ihfft2", (-2, -1), "The inverse of hfft2")
