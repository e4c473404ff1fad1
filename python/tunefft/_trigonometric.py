"""The cosine and sine transforms of scipy.fft, with its arguments."""

import inspect
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, cast

from ._arrays import Array, Function, Input, Out, P
from ._scipy_rules import Integers, along_axes, along_axis
from ._step import Norm, Step


def _step(name: str, type: int, norm: Norm, orthogonalize: bool | None) -> Step:
    family = name.removeprefix("i").removesuffix("n")
    if operator.index(type) not in (1, 2, 3, 4):
        raise ValueError(f"invalid {family.upper()} type {type}; the types are 1 to 4")
    wanted = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    return Step(f"{family}{operator.index(type)}", name.startswith("i"), norm, wanted)


def _one_axis(
    name: str,
    x: Input,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
    *,
    out: Out = None,
) -> Array:
    return along_axis(x, _step(name, type, norm, orthogonalize), n, axis, overwrite_x, workers, out)


def _several_axes(
    name: str,
    x: Input,
    type: int = 2,
    s: Integers = None,
    axes: Integers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
    *,
    out: Out = None,
) -> Array:
    return along_axes(x, _step(name, type, norm, orthogonalize), s, axes, overwrite_x, workers, out)


def _define(
    name: str, general: Callable[Concatenate[str, Input, P], Array], summary: str
) -> Function[P]:
    """`general` for one name, as a function that help() and pickle know by that name."""

    def transform(*args: Any, **kwargs: Any) -> Array:
        return general(name, *args, **kwargs)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = f"{summary}, as scipy.fft.{name}."
    vars(transform)["__signature__"] = inspect.signature(partial(general, name))
    return cast("Function[P]", transform)


dct = _define("dct", _one_axis, "The cosine transform along one axis")
idct = _define("idct", _one_axis, "The inverse of dct")
dst = _define("dst", _one_axis, "The sine transform along one axis")
idst = _define("idst", _one_axis, "The inverse of dst")
dctn = _define("dctn", _several_axes, "The cosine transform along several axes")
idctn = _define("idctn", _several_axes, "The inverse of dctn")
dstn = _define("dstn", _several_axes, "The sine transform along several axes")
idstn = _define("idstn", _several_axes, "The inverse of dstn")
