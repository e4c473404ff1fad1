"""Finds the space of an array. PyOpenCL is only imported once it is needed."""

from typing import TYPE_CHECKING, Any

from ._abi import EFFORTS
from ._arrays import Array, Effort, Space, is_on_device
from ._host import Host

if TYPE_CHECKING:
    from pyopencl import CommandQueue

_ADAPTIVE = Effort(EFFORTS.index("adaptive"))


def space_of(queue: "CommandQueue | None", effort: Effort = _ADAPTIVE) -> Space:
    if queue is None:
        return Host(effort)
    from ._device import Queue

    return Queue(queue, effort)


def locate(x: Any) -> tuple[Space, Array]:
    queue = None
    if is_on_device(x) and (queue := x.queue) is None:
        raise ValueError("the array has no queue: give it one with with_queue()")
    space = space_of(queue)
    return space, space.adopt(x, "the input")
