"""Seeded random plans give the same on the drop-in as on NVIDIA's library. Needs CuPy."""

import ctypes
import math
import random
import unittest
from ctypes import byref, c_size_t, c_void_p

import numpy as np
from binding import DROPIN, NO_WORKSPACE, SUCCESS, create, make_plan, need_gpu

cupy = need_gpu("cupy")
cupy.fft.fft(cupy.ones(4))  # Loads NVIDIA's library, wherever CuPy has it.
theirs = ctypes.CDLL("libcufft.so.12")
ours = ctypes.CDLL(DROPIN)
CASES = 200
TOLERANCE = {"2": 4e-3, "4": 2e-6, "8": 4e-15}


def draw_side(rng, shape, batch, kind):
    stored = [length + rng.randint(0, 3) for length in shape]
    if rng.random() < 0.3:
        return stored, batch, 1, kind
    stride = rng.choice([1, 1, 2, 3])
    return stored, stride, math.prod(stored) * stride + rng.randint(0, 5), kind


class Case:
    def __init__(self, seed):
        rng = random.Random(seed)
        size = rng.choice("444882")
        rank = rng.randint(1, 3)
        longest = (5000, 150, 30)[rank - 1]
        self.lengths = [
            2 ** rng.randint(1, 4) if size == "2" else rng.randint(2, longest) for _ in range(rank)
        ]
        self.batch = rng.randint(1, 5)
        self.kinds = [side + size for side in rng.choice(["cc", "cc", "fc", "cf"])]
        self.is_real = self.kinds[0] != self.kinds[1]
        self.direction = (self.kinds[1][0] == "f") * 2 - 1 if self.is_real else rng.choice([-1, 1])
        self.in_place = rng.random() < 0.35
        self.sides = [(None, 1, 0, kind) for kind in self.kinds]
        if size != "2" and rng.random() < 0.7:
            self.sides = [draw_side(rng, self.shape(k), self.batch, k) for k in self.kinds]
            if self.in_place:
                self.share_layout()
        self.seed = seed

    def shape(self, kind):
        *rest, last = self.lengths
        return [*rest, last // 2 + 1 if self.is_real and kind[0] == "c" else last]

    def share_layout(self):
        which = int(self.kinds[0][0] == "f")
        stored, _, _, kind = self.sides[which]
        if self.is_real:
            self.sides[which] = (stored, 1, math.prod(stored), kind)
            doubled = [*stored[:-1], 2 * stored[-1]]
            self.sides[1 - which] = (doubled, 1, math.prod(doubled), self.kinds[1 - which])
        else:
            self.sides[1] = self.sides[0]

    def places(self, which):
        """Of the side's real numbers, with the batch as the first axis."""
        stored, stride, distance, kind = self.sides[which]
        shape = self.shape(kind)
        if not stored:
            padded = self.in_place and kind[0] == "f"
            stored = [*shape[:-1], shape[-1] // 2 * 2 + 2] if padded else shape
            stride, distance = 1, math.prod(stored)
        one = np.ravel_multi_index(tuple(np.indices(shape)), stored) * stride
        places = np.add.outer(np.arange(self.batch) * distance, one)
        return places if kind[0] == "f" else np.stack([2 * places, 2 * places + 1], axis=-1)

    def memory(self):
        rng = np.random.default_rng(self.seed)
        memory = np.zeros(max(self.places(0).max(), self.places(1).max()) + 64)
        values = rng.uniform(-1, 1, self.places(0).shape)
        if self.kinds[1][0] == "f":
            signal = rng.uniform(-1, 1, [self.batch, *self.lengths])
            spectrum = np.fft.rfftn(signal, axes=range(1, signal.ndim), norm="ortho")
            values = np.stack([spectrum.real, spectrum.imag], axis=-1)
        memory[self.places(0)] = values
        return cupy.asarray(memory.astype("f" + self.kinds[0][1]))

    def run(self, library):
        """The output's values, or None if the library refuses."""
        handle = create(library)
        source = self.memory()
        target = source if self.in_place else cupy.zeros_like(source)
        pointers = c_void_p(source.data.ptr), c_void_p(target.data.ptr)
        status = make_plan(library, handle, self.lengths, self.batch, *self.sides)[0]
        status = status or library.cufftXtExec(handle, *pointers, self.direction)
        values = target.get()[self.places(1)].astype(float)
        library.cufftDestroy(handle)
        return None if status else values


def distance(values, wanted):
    return np.linalg.norm(values - wanted) / np.linalg.norm(wanted)


class Plans(unittest.TestCase):
    def check(self, case):
        wanted = case.run(theirs)
        if wanted is not None:
            with self.subTest(**vars(case)):
                self.assertLess(distance(case.run(ours), wanted), TOLERANCE[case.kinds[0][1]])
        return wanted is not None

    def test_random_plans(self):
        self.assertGreater(sum(self.check(Case(seed)) for seed in range(CASES)), 0.9 * CASES)

    def test_odd_requests_get_the_same_status(self):
        packed, spread = (None, 1, 0, "c4"), ([8, 9], 2, 200, "c4")
        for request in (
            ([8, 8], 2, packed, spread),
            ([8, 8], 2, spread, packed),
            ([8, 8], 0, packed, packed),
            ([2, 2, 2, 2], 1, packed, packed),
            ([8, 8], 2, spread, ([8, 9], 0, 200, "c4")),
            ([8, 8], 2, packed, (None, 1, 0, "c8")),
            ([1], 1, packed, packed),
        ):
            with self.subTest(request=request):
                self.assertEqual(*(make_plan(x, create(x), *request)[0] for x in (ours, theirs)))

    def test_a_new_shape_is_captured_with_the_callers_work_area(self):
        lengths, packed = [3 * 2**19], (None, 1, 0, "c4")
        source = cupy.zeros(lengths, "c8")
        target, area = cupy.empty_like(source), cupy.empty(2**26, "u1")
        pointers = c_void_p(source.data.ptr), c_void_p(target.data.ptr)
        stream = cupy.cuda.Stream(non_blocking=True)
        with stream:
            stream.begin_capture()
            handle = create(ours)
            ours.cufftSetAutoAllocation(handle, 0)
            status, size = make_plan(ours, handle, lengths, 1, packed, packed)
            ours.cufftSetStream(handle, c_void_p(stream.ptr))
            early = ours.cufftExecC2C(handle, *pointers, -1) if size else NO_WORKSPACE
            ours.cufftSetWorkArea(handle, c_void_p(area.data.ptr))
            late = ours.cufftExecC2C(handle, *pointers, -1)
            graph = stream.end_capture()
            self.assertEqual((status, early, late), (SUCCESS, NO_WORKSPACE, SUCCESS))
            told = c_size_t()
            ours.cufftGetSize(handle, byref(told))
            self.assertEqual(told.value, size)
            self.assertLessEqual(size, area.nbytes)
            for seed in range(2):
                signal = np.random.default_rng(seed).uniform(-1, 1, lengths)
                source.set(signal.astype("c8"))
                graph.launch(stream)
                self.assertLess(distance(target.get(), np.fft.fft(signal)), TOLERANCE["4"])
        self.assertEqual(ours.cufftDestroy(handle), SUCCESS)


if __name__ == "__main__":
    unittest.main()
