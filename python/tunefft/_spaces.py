"""Finds the space of an array, and takes a call's arrays there and its result back. An array
library is only imported by those who have its arrays."""

from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _abi, _host
from ._arrays import Array, device_library
from ._guests import admit, hand_back
from ._planning import Planning
from ._space import Space

if TYPE_CHECKING:
    from pyopencl import CommandQueue

_MODULES = {None: "._host", "PyOpenCL": "._device", "CuPy": "._cupy", "PyTorch": "._torch"}
_ADAPTIVE = Planning()

# For each type of array that has been met, all that decides how a call on one is done.
SIGNATURES: dict[type, Callable[[Any], Hashable]] = {np.ndarray: _host.signature}


def _meet(array: Any) -> Any:
    """The module of the array's space."""
    library = device_library(array)
    module = import_module(_MODULES[library], __package__)
    if library:
        SIGNATURES[type(array)] = module.signature
    return module


def locate(array: Any, planning: Planning = _ADAPTIVE) -> Space:
    space: Space = _meet(array).locate(array, planning)
    return space


def space_of(planning: Planning, queue: "CommandQueue | None", like: Any) -> Space:
    if queue is None:
        return locate(admit(like, "like"), planning)
    if like is not None:
        raise ValueError("give queue or like, but not both")
    from ._device import Queue

    return Queue(queue, planning)


class Home:
    """The space of a plan. A device cannot be pickled, so a copy takes that of its first array."""

    def __init__(
        self,
        planning: Planning,
        problems: Sequence[_abi.Problem],
        space: Space | None,
    ) -> None:
        self.planning, self._problems = planning, problems
        self.space = space and self._settle(space)

    def _settle(self, space: Space) -> Space:
        for problem in self._problems:
            space.prepare(problem)
        return space

    def locate(self, array: Any) -> Space:
        if self.space is None:
            if not device_library(array):
                raise TypeError(f"this plan takes arrays on a device, not {type(array).__name__}")
            self.space = self._settle(locate(array, self.planning))
        _meet(array)
        return self.space.suit(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_home, (self.planning, self._problems, isinstance(self.space, _host.Host))


def _restore_home(planning: Planning, problems: Sequence[_abi.Problem], is_host: bool) -> Home:
    return Home(planning, problems, _host.Host(planning) if is_host else None)


def serve(
    work: Callable[[Space, Array, "Array | None"], Array],
    x: Any,
    out: Any,
    find: Callable[[Any], Space] = locate,
) -> Any:
    """Calls `work` on the adopted input and `out`. The result has the type of `x`, or is `out`."""
    view, out_view = admit(x, "the input"), admit(out, "out", is_written=True)
    if not (out is None or isinstance(out_view, np.ndarray) or device_library(out_view)):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    space = find(view)
    target = None if out is None else space.adopt(out_view, "out")
    y = work(space, space.adopt(view, "the input"), target)
    if view is not x or out_view is not out:
        space.wait()  # A guest's library knows nothing of the stream, and may free its memory.
    if y is target:
        space.mark_written(out_view)
        return out
    return space.export(y) if view is x else hand_back(y, x)
