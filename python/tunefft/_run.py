"""Runs steps on arrays, and copies only what the library cannot take as it is."""

from collections.abc import Sequence

from . import _abi
from ._arrays import Array, DType, Shape, element_strides
from ._planning import DeviceSpace
from ._routes import Outcome
from ._space import Job, Space, broadcast, check_out, may_overlap
from ._step import Step, describe, shifts


def result_of(x: Array, steps: Sequence[Step]) -> tuple[Shape, DType]:
    shape, dtype = x.shape, x.dtype
    for step in steps:
        if step.kind == "real" and not step.inverse and dtype.kind == "c":
            raise TypeError("x must be a real sequence")
        shape, dtype = step.shapes(shape)[1], step.types(dtype)[1]
    return shape, dtype


def _fit(space: Space, x: Array, step: Step, conjugate: bool) -> Array:
    """Crops, pads and converts the input of a step."""
    shape, dtype = step.shapes(x.shape)[0], step.types(x.dtype)[0]
    if x.shape != shape:
        x = space.restride(x, tuple(map(min, x.shape, shape)), x.strides)
    conjugate = conjugate and x.dtype.kind == "c"
    # The library would read strides that are all 0 as "packed".
    repeats = any(x.strides[axis] == 0 and shape[axis] > 1 for axis in step.axes)
    if x.shape == shape and x.dtype == dtype and space.can_read(x) and not (conjugate or repeats):
        return x
    fitted = space.empty(shape, dtype, x)
    space.copy(x, fitted, conjugate)
    return fitted


def _are_the_same(space: Space, source: Array, target: Array) -> bool:
    return (
        source.dtype == target.dtype
        and space.address(source) == space.address(target)
        and element_strides(source) == element_strides(target)
    )


def _can_receive(space: Space, out: Array, step: Step, source: Array) -> bool:
    return (
        out.shape == step.shapes(source.shape)[1]
        and out.dtype == step.types(source.dtype)[1]
        and space.can_write(out)
        and all(element_strides(out))
        and (_are_the_same(space, source, out) or not may_overlap(space, source, out))
    )


def _gains_from_overwriting(space: Space, step: Step) -> bool:
    """Only this transform saves scratch that way, and the host calls leave every input alone."""
    is_real_inverse = step.kind == "real" and step.inverse
    return is_real_inverse and len(step.axes) > 1 and isinstance(space, DeviceSpace)


def _transform(
    space: Space, step: Step, source: Array, target: Array, placement: int
) -> Job | None:
    """Returns the job, if one launch did it."""
    if step.kind not in ("complex", "real") and source.dtype.kind == "c":
        source, target = space.parts(source), space.parts(target)
    strides = element_strides(source), element_strides(target)
    problem, loops = describe(step, source.dtype, source.shape, *strides, placement)
    job = Job(problem, (source.dtype.itemsize, target.dtype.itemsize))
    start = space.bind(job)
    for shift_bytes in shifts(loops, *job.element_bytes):
        start(source, target, shift_bytes)
    return None if loops else job


def run(
    space: Space, x: Array, steps: Sequence[Step], out: "Array | None", may_overwrite: bool = False
) -> Outcome:
    shape, dtype = result_of(x, steps)
    final, first = out, steps[0]
    may_overwrite = may_overwrite and x.flags.forc and space.can_write(x)
    if out is not None:
        check_out(out, shape, dtype, tuple(axis for step in steps for axis in step.axes))
    elif may_overwrite and (shape, dtype) == (x.shape, x.dtype):
        final = x
    if may_overwrite and (final is x or _gains_from_overwriting(space, first)):
        space.mark_written(space.export(x))
    if 0 in shape:
        return space.empty(shape, dtype, x) if out is None else out, None

    y = x
    for index, step in enumerate(steps):
        source = _fit(space, y, step, first.is_hermitian and first.inverse and index == 0)
        if (
            index == len(steps) - 1
            and final is not None
            and _can_receive(space, final, step, source)
        ):
            y = final
        else:
            y = space.empty(step.shapes(source.shape)[1], step.types(source.dtype)[1], source)
        placement = _abi.IN_PLACE if y is final and _are_the_same(space, source, y) else 0
        if _gains_from_overwriting(space, step) and (
            may_overwrite or not (x.size and may_overlap(space, source, x))
        ):
            placement = _abi.OVERWRITE_INPUT
        job = _transform(space, step, source, y, placement)

    conjugate = first.is_hermitian and not first.inverse
    target = y if final is None else final
    if conjugate or target is not y:
        space.copy(broadcast(space, y, target.shape), target, conjugate)
        return target, None
    return y, job if source is x and len(steps) == 1 else None
