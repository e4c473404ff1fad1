"""The plan class: one transform, made ready ahead of its first use."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi
from ._arrays import Array, DType, OffersDLPack, Shape, complex_type, real_type
from ._library import call, text
from ._packed import Packed, Side
from ._planning import Callback, EffortName, read_effort
from ._routes import Outcome, Router
from ._run import run
from ._scipy_rules import Integers, distinct_axes
from ._space import Space
from ._spaces import Home, space_of
from ._step import Norm, Step, check_norm, describe, split

if TYPE_CHECKING:
    from pyopencl import CommandQueue
    from pyopencl.array import Array as DeviceArray

OnDevice = TypeVar("OnDevice", bound="DeviceArray | OffersDLPack")
Half: TypeAlias = Literal["signal", "spectrum", "both"] | None


def read_shape(shape: int | Iterable[int]) -> Shape:
    lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    if not 1 <= len(lengths) <= _abi.MAX_RANK or min(lengths) < 1:
        raise ValueError(f"shape is {lengths}; it needs 1 to {_abi.MAX_RANK} positive lengths")
    if math.prod(lengths) >= 1 << 62:
        raise ValueError(f"shape is {lengths}, which no memory holds")
    return lengths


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
        return Request(lengths, given, step)

    def problem(self, inverse: bool) -> _abi.Problem:
        """For packed arrays, out of place."""
        step = self.step._replace(inverse=inverse)
        strides = map(_packed_strides, step.shapes(self.shape))
        return describe(step, self.dtype, self.shape, *strides, False)[0]


def _run_strided(
    request: Request, space: Space, x: Array, out: "Array | None", inverse: bool
) -> Outcome:
    shape = request.step.shapes(request.shape)[inverse]
    dtype = request.step.types(request.dtype)[inverse]
    if x.shape != shape:
        raise ValueError(f"x has the shape {x.shape}, but the plan takes {shape}")
    if x.dtype != dtype:
        raise TypeError(f"x is of {x.dtype}, but the plan takes {dtype}")
    return run(space, x, [request.step._replace(inverse=inverse)], out)


def _side(shape: Shape, dtype: DType, is_half: bool) -> Side:
    if not is_half:
        return Side(shape, dtype, dtype.itemsize)
    return Side((*shape, 2) if dtype.kind == "c" else shape, np.dtype("f2"), dtype.itemsize // 2)


def _stored(problem: _abi.Problem, halves: tuple[bool, bool]) -> _abi.Problem:
    own = _abi.Problem.from_buffer_copy(problem)
    own.signal_storage, own.spectrum_storage = (_abi.STORAGE_F16 * half for half in halves)
    return own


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
    plan takes PyOpenCL arrays and runs there. With `like` it takes arrays of that one's library and
    device, and otherwise NumPy arrays. With the effort "measure" or "exhaustive" it tunes each
    direction, for `budget_seconds`, unless that was done before.
    With "instant" it takes the general kernels, which are slower but serve every shape. With
    "adaptive" it starts on those, and compiles once that pays, as the plain functions do.
    With a `recipe`, such as one from `info()` or `tunefft sweep`, it uses exactly that.

    Both directions are compiled at once for packed arrays, and other layouts at their first use.

    `half` names the sides that are stored as float16, a complex one with a last axis of two. `load`
    and `store` are callbacks, with which a direction is compiled at its first use. A plan with one
    of these three takes only packed arrays, out of place.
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
        like: Any = None,
        half: Half = None,
        load: Callback | None = None,
        store: Callback | None = None,
    ) -> None:
        request = Request.read(shape, dtype, axes, kind, norm)
        if recipe is not None and (not isinstance(recipe, str) or "\0" in recipe):
            raise ValueError(f"recipe is {recipe!r}; it must be a text like that of info()")
        if half not in (None, "signal", "spectrum", "both"):
            raise ValueError(f'half is {half!r}; it must be "signal", "spectrum" or "both"')
        if not all(isinstance(callback, Callback | None) for callback in (load, store)):
            raise TypeError("load and store must be of the class tunefft.Callback")
        planning = replace(
            read_effort(effort, budget_seconds),
            recipe=None if recipe is None else recipe.encode(),
            load=load,
            store=store,
        )
        halves = half in ("signal", "both"), half in ("spectrum", "both")
        step = request.step
        signal, spectrum = map(_side, step.shapes(request.shape), step.types(request.dtype), halves)
        self.shape, self.dtype, _ = signal
        self.spectrum_shape, self.spectrum_dtype, _ = spectrum
        self._problems = [_stored(request.problem(inverse), halves) for inverse in (False, True)]
        # The inverse of a real transform has other passes, which a recipe need not suit, and other
        # types, so a callback suits only one direction.
        ready = [] if load or store else self._problems[:1] if recipe else self._problems
        self._home = Home(planning, ready, space_of(planning, queue, like))
        packed = Packed(self._problems, (signal, spectrum), (load, store))
        work = packed if half or load or store else partial(_run_strided, request)
        self._router = Router(work, self._home.locate)

    def _run_with_data(self, x: Any, out: Any, inverse: bool, *data: Any) -> Any:
        if not (self._home.planning.load or self._home.planning.store):
            raise ValueError("load_data and store_data are for a plan with callbacks")
        return self._router.run(x, out, inverse, *data)

    @overload
    def forward(self, x: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def forward(
        self,
        x: OnDevice,
        out: OnDevice | None = None,
        *,
        load_data: Any = None,
        store_data: Any = None,
    ) -> OnDevice: ...
    @overload
    def forward(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def forward(
        self, x: Any, out: Any = None, *, load_data: Any = None, store_data: Any = None
    ) -> Any:
        """From the signal to the spectrum. The callbacks get `load_data` and `store_data`."""
        if load_data is None and store_data is None:
            return self._router.run(x, out, False)
        return self._run_with_data(x, out, False, load_data, store_data)

    @overload
    def inverse(self, x: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def inverse(
        self,
        x: OnDevice,
        out: OnDevice | None = None,
        *,
        load_data: Any = None,
        store_data: Any = None,
    ) -> OnDevice: ...
    @overload
    def inverse(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def inverse(
        self, x: Any, out: Any = None, *, load_data: Any = None, store_data: Any = None
    ) -> Any:
        """From the spectrum to the signal. The callbacks get `load_data` and `store_data`."""
        if load_data is None and store_data is None:
            return self._router.run(x, out, True)
        return self._run_with_data(x, out, True, load_data, store_data)

    def info(self, *, inverse: bool = False) -> PlanInfo:
        """How one direction is computed for packed arrays that lie on the device as a whole."""
        space, planning, problem = self._home.space, self._home.planning, self._problems[inverse]
        if space is None:
            raise ValueError("an unpickled plan has no device until its first transform")
        # What a search found is in the store by now.
        planning = replace(planning, effort="estimate") if planning.searches else planning
        plan = planning.create(space.context, problem)
        info = _abi.PlanInfo()
        call("plan_get_info", plan, problem.directions, info)
        return PlanInfo(
            origin=_abi.ORIGINS[info.origin],
            problem=text(info.problem),
            recipe=text(info.recipe),
            pass_count=info.pass_count,
            scratch_bytes=info.scratch_bytes,
        )
