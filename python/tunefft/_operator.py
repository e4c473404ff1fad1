"""Spectral operators: a transform, a product and the transform back, in one plan."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _abi
from ._arrays import Array, DType, Out, Shape, complex_type, real_type
from ._convolution import packed
from ._guests import admit
from ._packed import Packed, Side, adopt_data, read_scalars
from ._plan import PlanInfo, describe_plan
from ._planning import Callback, EffortName, read_planning
from ._request import Parts, Pruning, Request
from ._scipy_rules import Integers
from ._space import Space, broadcast, may_overlap
from ._spaces import Home, serve, space_of
from ._step import Norm

if TYPE_CHECKING:
    from pyopencl import CommandQueue


class SpectralOperator:
    """Transforms one to three axes, multiplies by a factor, and transforms back.

    It takes signals to signals, and the factor multiplies the spectrum. With `inverse` it takes
    spectra to spectra, and the factor multiplies the signal. The factor is an array that each call
    brings, or else `function`: a Callback, or its source, that returns each element's new value.

    The other arguments and the attributes are those of Plan. The arrays must be packed. Each sort
    of factor is compiled, or tuned, at its first use. Threads may share the operator.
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
        function: Callback | str | None = None,
        inverse: bool = False,
        kind: str | None = None,
        norm: Norm = None,
        effort: EffortName = "estimate",
        budget_seconds: float | None = None,
        queue: "CommandQueue | None" = None,
        recipe: str | None = None,
        like: Any = None,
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
        if len(request.step.axes) > _abi.MAX_CONVOLUTION_RANK:
            raise ValueError(f"an operator transforms at most {_abi.MAX_CONVOLUTION_RANK} axes")
        if request.columns and not inverse:
            raise ValueError("an operator on columns needs inverse=True")
        function = Callback(function) if isinstance(function, str) else function
        planning = read_planning(effort, budget_seconds, recipe, load, store, function)
        planning = replace(planning, columns=request.columns)
        shapes, types = request.shapes(), request.step.types(request.dtype)
        (self.shape, self.spectrum_shape), (self.dtype, self.spectrum_dtype) = shapes, types
        inverse = bool(inverse)
        self._side = Side(shapes[inverse], types[inverse], types[inverse].itemsize)
        self._factor_shape = shapes[not inverse]
        self._transform = request.batched_problem(inverse)
        self._home = Home(planning, (), space_of(planning, queue, like))

    def _problem(self, factor: Any, in_place: bool) -> _abi.Problem:
        problem = _abi.Problem.from_buffer_copy(self._transform)
        problem.placement = in_place
        if self._home.planning.function:
            problem.factor = _abi.FACTORS.index("function")
            return problem
        problem.factor = _abi.FACTORS.index("complex" if factor.dtype.kind == "c" else "real")
        if self._is_per_entry(factor):
            side = "signal" if problem.directions == _abi.INVERSE else "spectrum"
            setattr(problem, f"{side}_distance", math.prod(self._factor_shape[-problem.rank :]))
        return problem

    def _is_per_entry(self, factor: Array) -> bool:
        return math.prod(factor.shape[: -self._transform.rank]) > 1

    def _fit(self, space: Space, factor: Array, out: Out) -> Array:
        """Broadcasts, converts and packs a factor, unless the library can take it as it is."""
        shape, extra = self._factor_shape, len(self._factor_shape) - factor.ndim
        own = (1,) * extra + factor.shape
        if extra < 0 or any(m not in (1, n) for m, n in zip(own, shape, strict=True)):
            raise ValueError(f"factor has the shape {factor.shape}, but must broadcast to {shape}")
        if not self._is_per_entry(factor):
            rank = self._transform.rank
            shape = own[:-rank] + shape[-rank:]
        real_type(factor.dtype)  # Refuses what is no number.
        dtype = (complex_type if factor.dtype.kind == "c" else real_type)(self.dtype)
        if (
            (own, factor.dtype) == (shape, dtype)
            and factor.flags.c_contiguous
            and space.can_read(factor)
            and not getattr(factor, "offset", 0)  # In an OpenCL buffer, a factor has none.
            and not (out is not None and may_overlap(space, factor, out))
        ):
            return factor
        view = space.restride(factor, own, (0,) * extra + tuple(factor.strides))
        return packed(space, broadcast(space, view, shape), dtype)

    def apply(
        self,
        x: Any,
        factor: Any = None,
        out: Any = None,
        *,
        load_data: Any = None,
        store_data: Any = None,
        scalars: Iterable[float] | None = None,
    ) -> Any:
        """The operator on `x`. Without `load` and `store`, `out` may be `x`.

        `factor` is real or complex, and broadcasts to the side that it multiplies. If there is a
        function, it is that one's `data` instead, and may be written. `scalars` are as in Plan.
        """
        planning, view = self._home.planning, admit(factor, "factor")
        callbacks = planning.load, planning.store
        numbers = read_scalars(scalars, planning)
        if factor is None and not planning.function:
            raise TypeError("an operator without a function needs a factor")

        def work(space: Space, source: Array, target: Out) -> Array:
            written = target if target is not None and target.size and source.size else None
            if planning.function:
                array = adopt_data(space, view, "factor", planning.function)
            else:
                array = self._fit(space, space.adopt(view, "factor"), written)
            in_place = (
                written is not None
                and not any(callbacks)
                and space.address(source) == space.address(written)
            )
            problems = [self._problem(array, in_place)]
            launch = Packed(problems, (self._side, self._side), callbacks)
            y, _ = launch(space, source, target, False, load_data, store_data, numbers, array)
            if view is not factor:
                space.wait()
            if planning.function and factor is not None:
                space.mark_written(view)
            return y

        return serve(work, x, out, self._home.locate)

    def info(self, factor: Any = None) -> PlanInfo:
        """As Plan.info(), out of place, for a factor like this one. The default is one real array
        for the whole batch."""
        space, view = self._home.space, admit(factor, "factor")
        model = np.zeros(()) if factor is None or space is None else space.adopt(view, "factor")
        return describe_plan(self._home, self._problem(model, False))
