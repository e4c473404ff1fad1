"""The plan class: one transform, made ready ahead of its first use."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi
from ._arrays import Array, DType, OffersDLPack, Shape
from ._library import call, text
from ._packed import Packed, Side, read_scalars
from ._planning import Callback, EffortName, read_planning
from ._request import Parts, Pruning, Request
from ._routes import Outcome, Router
from ._run import run
from ._scipy_rules import Integers
from ._space import Space
from ._spaces import Home, space_of
from ._step import Norm

if TYPE_CHECKING:
    from pyopencl import CommandQueue
    from pyopencl.array import Array as DeviceArray

OnDevice = TypeVar("OnDevice", bound="DeviceArray | OffersDLPack")
Half: TypeAlias = Literal["signal", "spectrum", "both"] | None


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


def describe_plan(home: Home, problem: _abi.Problem) -> PlanInfo:
    space, planning = home.space, home.planning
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
    of these three, or with columns, takes only packed arrays, out of place.

    Pruning leaves out zeros and unwanted results. `s` has the transform's lengths along `axes`,
    where they exceed those of `shape`, and `spectrum_shape` is that of a smaller spectrum. A side
    holds the "start" of an axis or its two "ends", as `signal_parts` and `spectrum_parts` say for
    all of `axes` or for each. The default is the ends of a complex spectrum, and else the start.

    `columns` makes the spectrum one axis of chosen coefficients: those of `spectrum[..., mask]` for
    a boolean mask, or else runs along the last axis, each a row of its first wavenumbers and its
    length.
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
        s: Integers = None,
        spectrum_shape: Integers = None,
        signal_parts: Parts = None,
        spectrum_parts: Parts = None,
        columns: ArrayLike | None = None,
    ) -> None:
        pruning = Pruning(s, spectrum_shape, signal_parts, spectrum_parts, columns)
        request = Request.read(shape, dtype, axes, kind, norm, pruning)
        if half not in (None, "signal", "spectrum", "both"):
            raise ValueError(f'half is {half!r}; it must be "signal", "spectrum" or "both"')
        halves = half in ("signal", "both"), half in ("spectrum", "both")
        if request.columns and halves[1]:
            raise ValueError(f"half is {half!r}, but columns are stored in full precision")
        planning = read_planning(effort, budget_seconds, recipe, load, store)
        planning = replace(planning, columns=request.columns)
        signal, spectrum = map(_side, request.shapes(), request.step.types(request.dtype), halves)
        self.shape, self.dtype, _ = signal
        self.spectrum_shape, self.spectrum_dtype, _ = spectrum
        is_batched = request.columns or planning.takes_elements
        problem = request.batched_problem if is_batched else request.problem
        self._problems = [_stored(problem(inverse), halves) for inverse in (False, True)]
        # The inverse of a real transform has other passes, which a recipe need not suit, and other
        # types, so a callback suits only one direction.
        ready = [] if load or store else self._problems[:1] if recipe else self._problems
        self._home = Home(planning, ready, space_of(planning, queue, like))
        packed = Packed(self._problems, (signal, spectrum), (load, store))
        work = packed if half or load or store or is_batched else partial(_run_strided, request)
        self._router = Router(work, self._home.locate)

    def _run_with_data(self, x: Any, out: Any, inverse: bool, scalars: Any, *data: Any) -> Any:
        planning = self._home.planning
        numbers = read_scalars(scalars, planning)
        if not (planning.load or planning.store):
            raise ValueError("load_data and store_data are for a plan with callbacks")
        return self._router.run(x, out, inverse, *data, numbers)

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
        scalars: Iterable[float] | None = None,
    ) -> OnDevice: ...
    @overload
    def forward(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def forward(
        self,
        x: Any,
        out: Any = None,
        *,
        load_data: Any = None,
        store_data: Any = None,
        scalars: Any = None,
    ) -> Any:
        """From the signal to the spectrum. The callbacks get the data and up to 8 `scalars`."""
        if load_data is None and store_data is None and scalars is None:
            return self._router.run(x, out, False)
        return self._run_with_data(x, out, False, scalars, load_data, store_data)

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
        scalars: Iterable[float] | None = None,
    ) -> OnDevice: ...
    @overload
    def inverse(self, x: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def inverse(
        self,
        x: Any,
        out: Any = None,
        *,
        load_data: Any = None,
        store_data: Any = None,
        scalars: Any = None,
    ) -> Any:
        """From the spectrum to the signal. The callbacks get the data and up to 8 `scalars`."""
        if load_data is None and store_data is None and scalars is None:
            return self._router.run(x, out, True)
        return self._run_with_data(x, out, True, scalars, load_data, store_data)

    def info(self, *, inverse: bool = False) -> PlanInfo:
        """How one direction is computed for packed arrays that lie on the device as a whole."""
        return describe_plan(self._home, self._problems[inverse])
