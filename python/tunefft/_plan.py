"""The plan class: one transform, made ready ahead of its first use."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi
from ._arrays import Array, DType, Effort, Shape, complex_type, real_type
from ._library import Handle, call, text
from ._run import run
from ._scipy_rules import Integers, distinct_axes
from ._spaces import space_of
from ._step import Norm, Step, check_norm, describe, split

if TYPE_CHECKING:
    from pyopencl import CommandQueue
    from pyopencl.array import Array as DeviceArray

EffortName: TypeAlias = Literal[
    "estimate", "measure", "exhaustive", "model_only", "instant", "adaptive"
]


def read_effort(name: EffortName, budget_seconds: float | None, allowed: Sequence[str]) -> Effort:
    if name not in allowed:
        raise ValueError(f"effort is {name!r}; the efforts are {', '.join(allowed)}")
    if budget_seconds is not None and not budget_seconds > 0:
        raise ValueError(f"budget_seconds is {budget_seconds}; it must be more than 0")
    return Effort(_abi.EFFORTS.index(name), budget_seconds or 0)


def _packed_strides(shape: Shape) -> Shape:
    return tuple(1 if n == 1 else math.prod(shape[axis + 1 :]) for axis, n in enumerate(shape))


@dataclass(frozen=True)
class Request:
    """The forward transform of a signal of one shape and type."""

    shape: Shape
    dtype: DType
    step: Step

    @staticmethod
    def read(
        shape: int | Iterable[int], dtype: DTypeLike, axes: Integers, kind: str | None, norm: Norm
    ) -> "Request":
        lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        if not 1 <= len(lengths) <= _abi.MAX_RANK or min(lengths) < 1:
            raise ValueError(f"shape is {lengths}; it needs 1 to {_abi.MAX_RANK} positive lengths")
        if math.prod(lengths) >= 1 << 62:
            raise ValueError(f"shape is {lengths}, which no memory holds")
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
        return Request(lengths, given, step)

    def problem(self, inverse: bool) -> _abi.Problem:
        """For packed arrays, out of place."""
        step = self.step._replace(inverse=inverse)
        strides = map(_packed_strides, step.shapes(self.shape))
        return describe(step, self.dtype, self.shape, *strides, False)[0]


@dataclass(frozen=True, kw_only=True)
class PlanInfo:
    origin: str  # "model", "shipped", "store" or "caller".
    problem: str
    recipe: str
    pass_count: int
    scratch_bytes: int


class Plan:
    """A transform and its inverse, for signals of one shape and type. Threads may share it.

    `kind` is "complex", "real", "dct1" to "dst4", "hartley", "to_halfcomplex" or
    "from_halfcomplex"; by default one of the first two, as `dtype` suggests. With a `queue` the
    plan takes PyOpenCL arrays and runs there, and otherwise NumPy arrays. With the effort "measure"
    or "exhaustive" it tunes each direction, for `budget_seconds`, unless that was done before.
    With "instant" it takes the general kernels, which are slower but serve every shape. With
    "adaptive" it starts on those, and compiles once that pays, as the plain functions do.
    With a `recipe`, such as one from `info()` or `tunefft sweep`, it uses exactly that.

    Both directions are compiled at once for packed arrays, and other layouts at their first use.
    """

    shape: Shape
    dtype: DType
    spectrum_shape: Shape
    spectrum_dtype: DType

    def __init__(
        self,
        shape: int | Iterable[int],
        dtype: DTypeLike,
        axes: Integers = None,
        *,
        kind: str | None = None,
        norm: Norm = None,
        effort: EffortName = "estimate",
        budget_seconds: float | None = None,
        queue: "CommandQueue | None" = None,
        recipe: str | None = None,
    ) -> None:
        self._request = request = Request.read(shape, dtype, axes, kind, norm)
        self._effort = read_effort(effort, budget_seconds, _abi.EFFORTS)
        if recipe is not None:
            if not isinstance(recipe, str) or "\0" in recipe:
                raise ValueError(f"recipe is {recipe!r}; it must be a text like that of info()")
            self._effort = replace(self._effort, recipe=recipe.encode())
        self._space = space_of(queue, self._effort)
        self.shape, self.spectrum_shape = request.step.shapes(request.shape)
        self.dtype, self.spectrum_dtype = request.step.types(request.dtype)
        # The inverse of a real transform has other passes, which the recipe need not suit.
        for inverse in (False,) if recipe else (False, True):
            self._space.prepare(request.problem(inverse))

    def _run(self, x: Any, out: "Array | None", inverse: bool) -> Array:
        array = self._space.adopt(x, "x")
        shape = self.spectrum_shape if inverse else self.shape
        dtype = self.spectrum_dtype if inverse else self.dtype
        if array.shape != shape:
            raise ValueError(f"x has the shape {array.shape}, but the plan takes {shape}")
        if array.dtype != dtype:
            raise TypeError(f"x is of {array.dtype}, but the plan takes {dtype}")
        return run(self._space, array, [self._request.step._replace(inverse=inverse)], out)

    @overload
    def forward(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def forward(self, x: "DeviceArray", out: "DeviceArray | None" = None) -> "DeviceArray": ...
    def forward(self, x: Any, out: "Array | None" = None) -> Array:
        """From the signal to the spectrum."""
        return self._run(x, out, inverse=False)

    @overload
    def inverse(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def inverse(self, x: "DeviceArray", out: "DeviceArray | None" = None) -> "DeviceArray": ...
    def inverse(self, x: Any, out: "Array | None" = None) -> Array:
        """From the spectrum to the signal."""
        return self._run(x, out, inverse=True)

    def info(self, *, inverse: bool = False) -> PlanInfo:
        """How one direction is computed for packed arrays that lie on the device as a whole."""
        problem = self._request.problem(inverse)
        # What a search found is in the store by now.
        level = 0 if self._effort.searches else self._effort.level
        options = _abi.PlanOptions(effort=level, recipe=self._effort.recipe)
        plan = Handle("plan_create", self._space.context, problem, options)
        info = _abi.PlanInfo()
        call("plan_get_info", plan, problem.directions, info)
        return PlanInfo(
            origin=_abi.ORIGINS[info.origin],
            problem=text(info.problem),
            recipe=text(info.recipe),
            pass_count=info.pass_count,
            scratch_bytes=info.scratch_bytes,
        )
