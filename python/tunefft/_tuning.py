"""Searching for the fastest recipe, and the store that keeps it."""

import ctypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._context import clear_cache
from ._library import call, call_without_driver, text
from ._planning import Planning, read_effort
from ._request import Parts, Pruning, Request
from ._scipy_rules import Integers
from ._search import run_search
from ._spaces import space_of
from ._step import Norm

if TYPE_CHECKING:
    from pyopencl import CommandQueue


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One candidate of a search."""

    recipe: str
    outcome: str  # "ok", "build_failed", "launch_failed", "wrong", "hung" or "crashed".
    pass_index: int | None  # The pass that was on trial, or None for the recipe as a whole.
    time_us: float
    best_us: float  # Of the best whole recipe so far, or 0.
    message: str


@dataclass(frozen=True, kw_only=True)
class TuneResult:
    recipe: str
    before_us: float
    after_us: float
    tried: int
    rejected: int
    is_complete: bool  # If not, another call would go on.
    is_stored: bool


def _read_trial(raw: _abi.Trial) -> Trial:
    return Trial(
        recipe=text(raw.recipe),
        outcome=_abi.OUTCOMES[raw.outcome],
        pass_index=None if raw.pass_ < 0 else raw.pass_,
        time_us=raw.time_us,
        best_us=raw.best_us,
        message=text(raw.message),
    )


def tune(
    shape: int | Iterable[int],
    dtype: DTypeLike,
    axes: Integers = None,
    *,
    kind: str | None = None,
    norm: Norm = None,
    inverse: bool = False,
    effort: Literal["measure", "exhaustive"] = "measure",
    budget_seconds: float | None = None,
    queue: "CommandQueue | None" = None,
    on_trial: Callable[[Trial], object] | None = None,
    like: Any = None,
    s: Integers = None,
    spectrum_shape: Integers = None,
    signal_parts: Parts = None,
    spectrum_parts: Parts = None,
    columns: ArrayLike | None = None,
) -> TuneResult:
    """Searches for the fastest recipe of a transform, described as for a Plan, and stores it.

    Later calls and processes use it. A search goes on where the last one stopped, for
    `budget_seconds`: by default 10, or without a limit if the effort is "exhaustive". `on_trial` is
    called on another thread after each candidate, and ends the search by returning True.
    """
    pruning = Pruning(s, spectrum_shape, signal_parts, spectrum_parts, columns)
    problem = Request.read(shape, dtype, axes, kind, norm, pruning).problem(inverse)
    wanted = read_effort(effort, budget_seconds, ("measure", "exhaustive"))
    options = _abi.TuneOptions(
        effort=_abi.EFFORTS.index(effort), budget_seconds=wanted.budget_seconds
    )
    context, found = space_of(Planning(), queue, like).context, _abi.TuneResult()

    def report(raw: _abi.Trial) -> object:
        return on_trial and _abi.OUTCOMES[raw.outcome] != "started" and on_trial(_read_trial(raw))

    try:
        run_search(lambda: call("tune", context, problem, options, found), report)
    finally:
        clear_cache()
    return TuneResult(
        recipe=text(found.recipe),
        before_us=found.before_us,
        after_us=found.after_us,
        tried=found.tried,
        rejected=found.rejected,
        is_complete=bool(found.complete),
        is_stored=bool(found.stored),
    )


def export_store() -> str:
    """The stored recipes of all devices, as a table with tab-separated columns."""
    table = ctypes.c_char_p()
    call_without_driver("store_export", ctypes.byref(table))
    try:
        return text(table.value or b"")
    finally:
        ctypes.CDLL(None).free(table)


def import_store(table: str) -> int:
    """Adds all rows of such a table, or none, and returns their number."""
    data, rows = table.encode(), ctypes.c_uint64()
    call_without_driver("store_import", data, len(data), rows)
    clear_cache()
    return rows.value


def clear_store() -> None:
    """Forgets all tuning."""
    call_without_driver("store_clear")
    clear_cache()
