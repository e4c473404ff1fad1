"""A convolution with a filter that stays the same."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array, DType, Out, Shape
from ._convolution import Mode, Operation, apply, packed
from ._guests import admit
from ._planning import EffortName, read_effort
from ._request import read_shape
from ._routes import Outcome, Router
from ._scipy_rules import Integers, distinct_axes
from ._space import Space
from ._spaces import Home, locate


@dataclass(frozen=True, eq=False)
class _Work:
    shape: Shape
    dtype: DType
    taps: Any
    operation: Operation

    def __call__(self, space: Space, x: Array, out: Out) -> Outcome:
        if x.shape != self.shape:
            raise ValueError(f"x has the shape {x.shape}, but the plan takes {self.shape}")
        if x.dtype != self.dtype:
            raise TypeError(f"x is of {x.dtype}, but the plan takes {self.dtype}")
        return apply(space, x, space.adopt(self.taps, "taps"), out, self.operation)


class ConvolutionPlan:
    """Convolves inputs of one shape and type with `taps`, as convolve() or correlate() would.

    It copies the taps, takes arrays of their library and device, and keeps their spectrum there.
    The efforts are those of Plan. Threads may share it.
    """

    shape: Shape
    dtype: DType
    output_shape: Shape
    output_dtype: DType

    def __init__(
        self,
        shape: int | Iterable[int],
        dtype: DTypeLike,
        taps: Any,
        mode: Mode = "full",
        axes: Integers = None,
        *,
        correlate: bool = False,
        effort: EffortName = "estimate",
        budget_seconds: float | None = None,
    ) -> None:
        self.shape, self.dtype = read_shape(shape), np.dtype(dtype)
        planning, view = read_effort(effort, budget_seconds), admit(taps, "taps")
        space = locate(view, planning)
        given = space.adopt(view, "taps")
        own = space.export(packed(space, given, given.dtype))
        axes = None if axes is None else distinct_axes(axes, len(self.shape))
        work = _Work(self.shape, self.dtype, own, Operation(mode, axes, bool(correlate), {}))
        # A first run on zeros checks the arguments, compiles, and computes the spectrum.
        zeros = space.empty(self.shape, self.dtype)
        space.copy(space.restride(zeros, (0,) * zeros.ndim, zeros.strides), zeros)
        y, _ = work(space, zeros, None)
        space.wait()
        self.output_shape, self.output_dtype = y.shape, y.dtype
        self._router = Router(work, Home(planning, (), space).locate)
        self._arguments = self.shape, self.dtype, own, mode, axes
        self._options = {"correlate": correlate, "effort": effort, "budget_seconds": budget_seconds}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(ConvolutionPlan, **self._options), self._arguments  # type: ignore[arg-type]

    def apply(self, x: Any, out: Any = None) -> Any:
        """The convolution or correlation of `x` with the taps."""
        return self._router.run(x, out)
