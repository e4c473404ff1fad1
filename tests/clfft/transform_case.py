"""One transform in clFFT's terms: how to plan it, run it, and what it must give.

Values are arrays indexed [batch, z, y, x], whatever their layout in a buffer.
"""

import math
from ctypes import byref, c_float, c_size_t
from dataclasses import dataclass

import numpy as np
import pyopencl as cl
from binding import (
    BACKWARD,
    DOUBLE,
    FORWARD,
    HERMITIAN,
    HERMITIAN_PLANAR,
    IN_PLACE,
    INTERLEAVED,
    OUT_OF_PLACE,
    PLANAR,
    QUEUE,
    REAL,
    SINGLE,
    TRANSPOSED,
    Library,
    pointers,
    sizes,
)

INPUT, OUTPUT = 0, 1
GAP = 777.0


@dataclass(frozen=True)
class Case:
    """What is None is left at the plan's default."""

    lengths: tuple[int, ...]
    layouts: tuple[int, int] = (INTERLEAVED, INTERLEAVED)
    double: bool = False
    in_place: bool = False
    aliased: bool = False  # An out-of-place plan gets its input as its output.
    batch: int = 1
    strides: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    distances: tuple[int, int] | None = None
    direction: int = FORWARD
    scale: float | None = None
    transposed: bool = False

    @property
    def points(self) -> int:
        return math.prod(self.lengths)

    @property
    def sign(self) -> int:
        if REAL in self.layouts:
            return FORWARD if self.layouts[INPUT] == REAL else BACKWARD
        return self.direction

    @property
    def scalar(self) -> type:
        return np.float64 if self.double else np.float32

    @property
    def bound(self) -> float:
        """tunefft's own, on the relative L2 error."""
        rest = self.points
        for prime in (2, 3, 5, 7, 11, 13):
            while rest % prime == 0:
                rest //= prime
        epsilon = float(np.finfo(self.scalar).eps)
        return epsilon * math.sqrt(math.log2(max(self.points, 16))) * (2 if rest > 1 else 1)

    def offsets(self, side: int) -> np.ndarray:
        """Where each value lies, in that side's elements."""
        lengths = list(self.lengths)
        if self.layouts[side] in (HERMITIAN, HERMITIAN_PLANAR):
            lengths[0] = lengths[0] // 2 + 1
        packed = [math.prod(self.lengths[:axis]) for axis in range(len(lengths))]
        strides = self.strides[side] if self.strides else packed
        if self.transposed and side == OUTPUT:
            strides = (self.lengths[1], 1)
        steps = (self.distances[side] if self.distances else self.points, *reversed(strides))
        return np.tensordot(steps, np.indices((self.batch, *reversed(lengths))), 1)


def configure(library: Library, plan: c_size_t, case: Case) -> None:
    library.call("SetPlanPrecision", plan, DOUBLE if case.double else SINGLE)
    library.call("SetLayout", plan, *case.layouts)
    library.call("SetResultLocation", plan, IN_PLACE if case.in_place else OUT_OF_PLACE)
    library.call("SetPlanBatchSize", plan, c_size_t(case.batch))
    for name, strides in zip(("In", "Out"), case.strides or (), strict=False):
        library.call(f"SetPlan{name}Stride", plan, len(strides), sizes(*strides))
    if case.distances:
        library.call("SetPlanDistance", plan, *map(c_size_t, case.distances))
    if case.scale is not None:
        library.call("SetPlanScale", plan, case.sign, c_float(case.scale))
    if case.transposed:
        library.call("SetPlanTransposeResult", plan, TRANSPOSED)


def make_plan(library: Library, case: Case) -> c_size_t:
    plan = library.new_plan(*case.lengths)
    configure(library, plan, case)
    return plan


def dft(values: np.ndarray, sign: int) -> np.ndarray:
    """By the definition, in long double, along all axes but the first."""
    for axis in range(1, values.ndim):
        length = values.shape[axis]
        turns = (np.outer(range(length), range(length)) % length).astype(np.longdouble) / length
        matrix = np.exp(sign * 8j * np.arctan(np.longdouble(1)) * turns)
        values = np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)
    return values


def random_input(case: Case, seed: int = 1) -> np.ndarray:
    generator = np.random.default_rng(seed)
    shape = (case.batch, *reversed(case.lengths))
    values = generator.uniform(-1, 1, shape).astype(case.scalar)
    if case.layouts[INPUT] == REAL:
        return values
    kind = np.result_type(case.scalar, np.complex64)
    if case.layouts[OUTPUT] == REAL:
        return np.fft.rfftn(values, axes=range(1, values.ndim)).astype(kind)
    return (values + 1j * generator.uniform(-1, 1, shape)).astype(kind)


def expected(case: Case, values: np.ndarray) -> np.ndarray:
    length = case.lengths[0]
    scale = 1 / np.longdouble(case.points if case.sign == BACKWARD else 1)
    scale = scale if case.scale is None else np.float32(case.scale)
    if case.layouts[OUTPUT] == REAL:
        # A value that stands for its mirror image too counts twice in the real part.
        bins = np.arange(length // 2 + 1)
        whole = np.zeros((*values.shape[:-1], length), np.clongdouble)
        whole[..., bins] = values * np.where(2 * bins % length == 0, 1, 2)
        return scale * dft(whole, BACKWARD).real
    kept = length // 2 + 1 if case.layouts[INPUT] == REAL else length
    return scale * dft(values, case.sign)[..., :kept]


def error(actual: np.ndarray, wanted: np.ndarray) -> float:
    assert actual.shape == wanted.shape
    return float(np.linalg.norm(actual - wanted) / np.linalg.norm(wanted))


def places(case: Case, side: int) -> list[tuple[int, np.ndarray]]:
    """The buffer and the scalars' indices, for the real parts and for any imaginary ones."""
    offsets = case.offsets(side)
    if case.layouts[side] == REAL:
        return [(0, offsets)]
    if case.layouts[side] in (PLANAR, HERMITIAN_PLANAR):
        return [(0, offsets), (1, offsets)]
    return [(0, 2 * offsets), (0, 2 * offsets + 1)]


def empty_arrays(case: Case, *sides: int) -> list[np.ndarray]:
    """With no scalar to spare."""
    found = [place for side in sides for place in places(case, side)]
    size = 1 + max(indices.max() for _, indices in found)
    return [np.full(size, GAP, case.scalar) for _ in {buffer for buffer, _ in found}]


def upload(array: np.ndarray, flags: int = cl.mem_flags.READ_WRITE) -> cl.Buffer:
    return cl.Buffer(QUEUE.context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def download(buffer: cl.Buffer, like: np.ndarray) -> np.ndarray:
    array = np.empty_like(like)
    cl.enqueue_copy(QUEUE, array, buffer)
    return array


def transform(library: Library, plan: c_size_t, case: Case, values: np.ndarray) -> np.ndarray:
    """Also checks that the drop-in writes nothing but the output's elements."""
    shares = case.in_place or case.aliased
    before = empty_arrays(case, INPUT, OUTPUT) if shares else empty_arrays(case, INPUT)
    for (buffer, indices), part in zip(places(case, INPUT), (np.real, np.imag), strict=False):
        before[buffer][indices] = part(values)
    flags = cl.mem_flags.READ_WRITE if shares else cl.mem_flags.READ_ONLY
    inputs = [upload(array, flags) for array in before]
    blank = before if shares else empty_arrays(case, OUTPUT)
    outputs = inputs if shares else [upload(array) for array in blank]
    library.call(
        "EnqueueTransform",
        *(plan, case.direction, 1, pointers(QUEUE), 0, None, None),
        *(pointers(*inputs), None if case.in_place else pointers(*outputs), None),
    )
    after = list(map(download, outputs, blank))
    parts = [after[buffer][indices] for buffer, indices in places(case, OUTPUT)]
    if library.is_dropin:
        for buffer, indices in places(case, OUTPUT) + (places(case, INPUT) if shares else []):
            after[buffer][indices] = GAP
        assert np.all(np.array(after) == GAP), "a gap was written"
        assert shares or np.array_equal(list(map(download, inputs, before)), before)
    return parts[0] + 1j * parts[1] if len(parts) == 2 else parts[0]


def run(library: Library, case: Case, values: np.ndarray) -> np.ndarray:
    plan = make_plan(library, case)
    result = transform(library, plan, case, values)
    library.call("DestroyPlan", byref(plan))
    return result
