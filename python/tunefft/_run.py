"""Runs steps on arrays, and copies only what the library cannot take as it is."""

from collections.abc import Sequence

from ._arrays import (
    Array,
    DType,
    Shape,
    Space,
    broadcast,
    check_out,
    element_strides,
    may_overlap,
)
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


def _transform(space: Space, step: Step, source: Array, target: Array, in_place: bool) -> None:
    if step.kind not in ("complex", "real") and source.dtype.kind == "c":
        source, target = space.parts(source), space.parts(target)
    strides = element_strides(source), element_strides(target)
    problem, loops = describe(step, source.dtype, source.shape, *strides, in_place)
    sizes = source.dtype.itemsize, target.dtype.itemsize
    space.transform(problem, source, target, shifts(loops, *sizes))


def run(
    space: Space,
    x: Array,
    steps: Sequence[Step],
    out: "Array | None" = None,
    *,
    is_hermitian: bool = False,
    may_overwrite: bool = False,
) -> Array:
    """With `is_hermitian`, the complex side of a real transform is conjugated."""
    shape, dtype = result_of(x, steps)
    final = None
    if out is not None:
        final = check_out(space, out, shape, dtype, [axis for s in steps for axis in s.axes])
    elif may_overwrite and (shape, dtype) == (x.shape, x.dtype) and x.flags.forc:
        final = x if space.can_write(x) else None
    if 0 in shape:
        return space.empty(shape, dtype, x) if out is None else out

    for index, step in enumerate(steps):
        source = _fit(space, x, step, is_hermitian and step.inverse and index == 0)
        if (
            index == len(steps) - 1
            and final is not None
            and _can_receive(space, final, step, source)
        ):
            x = final
        else:
            x = space.empty(step.shapes(source.shape)[1], step.types(source.dtype)[1], source)
        _transform(space, step, source, x, x is final and _are_the_same(space, source, x))

    conjugate = is_hermitian and not steps[0].inverse
    target = x if final is None else final
    if conjugate or target is not x:
        space.copy(broadcast(space, x, target.shape), target, conjugate)
    return target if out is None else out
