"""One plan for rows of many lengths."""

import itertools
import math
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from . import _abi
from ._arrays import DType, Shape, real_type
from ._packed import Packed, Side
from ._planning import Planning
from ._request import Request
from ._routes import Router
from ._spaces import Home, space_of
from ._step import Norm

if TYPE_CHECKING:
    from pyopencl import CommandQueue


class RaggedPlan:
    """Transforms rows of the given `lengths`, which follow each other along the last axis of a
    packed array on a device. `batch` is the shape of the axes before that one.

    Row i is `signal[..., offsets[i]:offsets[i + 1]]`, and `spectrum_offsets` cuts up the spectrum
    in the same way. The other arguments are those of Plan. Nothing is compiled for the lengths.
    """

    shape: Shape
    dtype: DType
    offsets: Shape
    spectrum_shape: Shape
    spectrum_dtype: DType
    spectrum_offsets: Shape

    def __init__(
        self,
        lengths: Iterable[int],
        dtype: DTypeLike,
        batch: int | Iterable[int] = (),
        *,
        kind: str | None = None,
        norm: Norm = None,
        queue: "CommandQueue | None" = None,
        like: Any = None,
    ) -> None:
        rows = list(map(operator.index, lengths))
        if min(rows, default=0) < 1:
            raise ValueError("lengths must have at least one row, and all must be positive")
        outer = tuple(batch) if isinstance(batch, Iterable) else (batch,)
        request = Request.read((*outer, sum(rows)), dtype, -1, kind, norm)
        bins = [n // 2 + 1 for n in rows] if request.step.kind == "real" else rows
        self.offsets = (0, *itertools.accumulate(rows))
        self.spectrum_offsets = (0, *itertools.accumulate(bins))
        self.shape, self.spectrum_shape = request.shape, (*request.shape[:-1], sum(bins))
        self.dtype, self.spectrum_dtype = request.step.types(request.dtype)
        problems = [
            _abi.Problem(
                kind=_abi.KINDS.index(request.step.kind),
                precision=real_type(self.dtype).itemsize == 8,
                rank=1,
                batch=math.prod(self.shape[:-1]),
                directions=direction,
                norm=_abi.NORMS.index(norm or "backward"),
            )
            for direction in (_abi.FORWARD, _abi.INVERSE)
        ]
        planning = Planning("estimate", row_lengths=np.array(rows, np.uint64).tobytes())
        signal = Side(self.shape, self.dtype, self.dtype.itemsize)
        spectrum = Side(self.spectrum_shape, self.spectrum_dtype, self.spectrum_dtype.itemsize)
        home = Home(planning, problems, space_of(planning, queue, like))
        self._router = Router(Packed(problems, (signal, spectrum)), home.locate)

    def forward(self, x: Any, out: Any = None) -> Any:
        """From the signal to the spectrum."""
        return self._router.run(x, out, False)

    def inverse(self, x: Any, out: Any = None) -> Any:
        """From the spectrum to the signal."""
        return self._router.run(x, out, True)
