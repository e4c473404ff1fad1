"""Runs the plans whose arrays do not show their own layout: those with callbacks, half storage,
columns, a factor or ragged rows. So the arrays must be packed, and they are never copied."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _abi
from ._arrays import Array, DType, Shape
from ._errors import ArgumentError
from ._guests import admit
from ._planning import Callback, Planning
from ._routes import Outcome
from ._space import Job, Space, may_overlap


class Side(NamedTuple):
    shape: Shape
    dtype: DType
    element_bytes: int  # In half storage, a complex element is two numbers of the array.


def _check_packed(space: Space, array: Array, name: str) -> None:
    if not (array.flags.c_contiguous and array.size and space.can_read(array)):
        raise ValueError(f"{name} must be packed in row-major order, aligned and not empty")


def _check(space: Space, array: Array, name: str, side: Side, callback: Callback | None) -> None:
    _check_packed(space, array, name)
    if callback:
        needed = math.prod(side.shape) * side.dtype.itemsize // side.element_bytes
        if array.size * array.dtype.itemsize < needed * callback.element_bytes:
            raise ValueError(f"{name} needs {needed} elements of {callback.element_bytes} bytes")
    elif array.shape != side.shape:
        raise ValueError(f"{name} has the shape {array.shape}, but the plan takes {side.shape}")
    elif array.dtype != side.dtype:
        raise TypeError(f"{name} is of {array.dtype}, but the plan takes {side.dtype}")


def read_scalars(given: Iterable[float] | None, planning: Planning) -> tuple[float, ...]:
    if given is None:
        return ()
    if not planning.takes_elements:
        raise ValueError("scalars are for a function, or a callback with takes_element")
    scalars = tuple(map(float, given))
    if len(scalars) > _abi.SCALAR_COUNT:
        raise ValueError(f"there are {len(scalars)} scalars, but at most {_abi.SCALAR_COUNT} fit")
    return scalars


def adopt_data(space: Space, data: Any, name: str, callback: Callback | None) -> Any:
    if data is None:
        return None
    if callback is None:
        raise ValueError(f"{name} is given, but the plan has no such callback")
    array = space.adopt(admit(data, name), name)
    _check_packed(space, array, name)
    return array


class Packed:
    """`problems` holds the forward and the inverse one, and `sides` the signal and the spectrum."""

    def __init__(
        self,
        problems: list[_abi.Problem],
        sides: tuple[Side, Side],
        callbacks: tuple[Callback | None, Callback | None] = (None, None),
    ) -> None:
        self._problems, self._sides, self._callbacks = problems, sides, callbacks

    def __call__(
        self,
        space: Space,
        x: Array,
        out: "Array | None",
        inverse: bool,
        load_data: Any = None,
        store_data: Any = None,
        scalars: tuple[float, ...] = (),
        factor: Any = None,
    ) -> Outcome:
        source, target = self._sides[::-1] if inverse else self._sides
        load, store = self._callbacks
        _check(space, x, "x", source, load)
        if out is None and store:
            raise ValueError("a plan with a store callback needs out")
        y = space.empty(target.shape, target.dtype) if out is None else out
        _check(space, y, "out", target, store)
        if not space.can_write(y):
            raise ValueError("out is read-only")
        problem = self._problems[inverse]
        if not problem.placement and may_overlap(space, x, y):
            raise ArgumentError("out overlaps x, but this plan does not work in place")
        data = (
            adopt_data(space, load_data, "load_data", load),
            adopt_data(space, store_data, "store_data", store),
        )
        sizes = 0 if load else source.element_bytes, 0 if store else target.element_bytes
        job = Job(problem, sizes, callback_data=data, factor=factor, scalars=scalars)
        space.prepare(job.problem)
        space.bind(job)(x, y)
        if load_data is not None or store_data is not None:
            if any(admit(given, "data") is not given for given in (load_data, store_data)):
                space.wait()
            if store_data is not None:
                space.mark_written(space.export(data[1]))
        # Without `element_bytes`, the library would not notice if a later call's arrays overlapped.
        return y, job if all(c.element_bytes for c in self._callbacks if c) else None
