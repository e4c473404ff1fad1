"""How the library's plans are made, and the cache of those for arrays on a device."""

import ctypes
import itertools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _abi
from ._columns import ROW_BYTES
from ._context import cache_clearers
from ._library import Handle, call
from ._search import run_search
from ._space import Space

EffortName: TypeAlias = Literal[
    "estimate", "measure", "exhaustive", "model_only", "instant", "adaptive"
]

KEPT_PLANS = 64
_RUNS_PER_ADAPTATION = 8


@dataclass(frozen=True)
class Callback:
    """OpenCL C that loads each element of a plan's input, stores each element of its output, or is
    the function of a spectral operator.

    The fields are those of tunefft_callback. `name` is by default "load", "store" or "factor". In a
    tunefft_element, `entry` counts through the axes before the first transformed one, and
    `coordinates` and `wavenumbers` begin with that one.
    """

    source: str
    name: str | None = None
    element_bytes: int = 0
    local_bytes: int = 0
    takes_element: bool = False

    def __post_init__(self) -> None:
        for text in (self.source, self.name or ""):
            if not isinstance(text, str) or "\0" in text:
                raise ValueError(f"a callback's source and name must be texts, not {text!r}")
        for size in (self.element_bytes, self.local_bytes):
            if not 0 <= operator.index(size) < 1 << 32:
                raise ValueError(f"a callback's sizes must be from 0 to 2**32 - 1, not {size}")


def _pointer_to(callback: Callback | None) -> Any:
    return callback and ctypes.pointer(
        _abi.Callback(
            source=callback.source.encode(),
            name=callback.name and callback.name.encode(),
            element_bytes=callback.element_bytes,
            local_bytes=callback.local_bytes,
            takes_element=bool(callback.takes_element),
        )
    )


@dataclass(frozen=True)
class Planning:
    """All that a plan depends on, besides its context and its problem."""

    effort: str = "adaptive"
    budget_seconds: float = 0
    recipe: bytes | None = None
    load: Callback | None = None
    store: Callback | None = None
    function: Callback | None = None  # Of a spectral operator.
    row_lengths: bytes = b""  # Of a ragged batch, as uint64.
    columns: bytes = b""  # As tunefft_column. The problem's spectrum is then the box around them.

    @property
    def takes_elements(self) -> bool:
        return bool(self.function) or any(c and c.takes_element for c in (self.load, self.store))

    @property
    def searches(self) -> bool:
        return self.effort in ("measure", "exhaustive")

    def create(self, context: Handle, problem: _abi.Struct) -> Handle:
        options = _abi.PlanOptions(
            effort=_abi.EFFORTS.index(self.effort),
            budget_seconds=self.budget_seconds,
            recipe=self.recipe,
            load=_pointer_to(self.load),
            store=_pointer_to(self.store),
            factor=_pointer_to(self.function),
        )
        if self.columns:
            problem = _abi.Problem.from_buffer_copy(problem)
            problem.spectrum_lengths = (0,) * _abi.MAX_RANK
            problem.column_count = len(self.columns) // ROW_BYTES
            problem.columns = np.frombuffer(self.columns, np.int32).ctypes.data
        if self.row_lengths:
            lengths = np.frombuffer(self.row_lengths, np.uint64)
            rows = _abi.Rows(count=lengths.size, lengths=lengths.ctypes.data)
            return Handle("plan_create_ragged", context, problem, rows, options)
        create = "plan_create" if isinstance(problem, _abi.Problem) else "plan_create_convolution"
        work = partial(Handle, create, context, problem, options)
        return run_search(work) if self.searches else work()


def read_effort(
    name: str, budget_seconds: float | None, allowed: Sequence[str] = _abi.EFFORTS
) -> Planning:
    if name not in allowed:
        raise ValueError(f"effort is {name!r}; the efforts are {', '.join(allowed)}")
    if budget_seconds is not None and not budget_seconds > 0:
        raise ValueError(f"budget_seconds is {budget_seconds}; it must be more than 0")
    return Planning(name, budget_seconds or 0)


def read_planning(
    effort: str,
    budget_seconds: float | None,
    recipe: str | None,
    load: Callback | None,
    store: Callback | None,
    function: Callback | None = None,
) -> Planning:
    if recipe is not None and (not isinstance(recipe, str) or "\0" in recipe):
        raise ValueError(f"recipe is {recipe!r}; it must be a text like that of info()")
    for name, callback in {"load": load, "store": store, "function": function}.items():
        if not isinstance(callback, Callback | None):
            raise TypeError(f"{name} must be of the class tunefft.Callback")
    return replace(
        read_effort(effort, budget_seconds),
        recipe=None if recipe is None else recipe.encode(),
        load=load,
        store=store,
        function=function,
    )


@lru_cache(maxsize=KEPT_PLANS)
def _plan(context: Handle, sort: type[_abi.Struct], problem: bytes, planning: Planning) -> Handle:
    return planning.create(context, sort.from_buffer_copy(problem))


cache_clearers.append(_plan.cache_clear)


class DeviceSpace(Space):
    """A space whose work is enqueued, with plans that the package holds."""

    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        self._plans: dict[bytes, Handle] = {}

    def _plan(self, problem: _abi.Struct) -> Handle:
        key = bytes(problem)
        return self._plans.get(key) or _plan(self.context, type(problem), key, self._planning)

    def prepare(self, problem: _abi.Struct) -> None:
        self._plans[bytes(problem)] = self._plan(problem)

    def _adapter(self, plan: Handle) -> Callable[[], None] | None:
        """What to call before each launch of an adaptive plan."""
        if self._planning.effort != "adaptive":
            return None
        runs = itertools.count()

        def adapt() -> None:
            if next(runs) % _RUNS_PER_ADAPTATION == 0:
                call("plan_adapt", plan)

        return adapt

    def _empty_spectrum(self, plan: Handle) -> Any:
        info = _abi.PlanInfo()
        call("plan_get_info", plan, _abi.FORWARD, info)
        return self.empty((info.filter_spectrum_bytes,), np.dtype(np.uint8))
