"""The drop-in beside the real clFFT: the same calls must give the same statuses and values."""

import os
import random
import unittest
from ctypes import byref, c_float, c_int, c_size_t, c_uint, c_ulong
from dataclasses import replace
from itertools import product

from binding import (
    BACKWARD,
    CONTEXT,
    FORWARD,
    HERMITIAN,
    HERMITIAN_PLANAR,
    INTERLEAVED,
    OURS,
    PLANAR,
    PRE,
    QUEUE,
    REAL,
    Library,
    sizes,
)
from transform_case import Case, error, expected, make_plan, random_input, run, transform
from weighting import run_weighted, weights

THEIRS = Library(os.environ["REAL_CLFFT"])
IS_FULL = "TUNEFFT_TEST_FULL" in os.environ

# As in the benchmark, a peer is right within this many times tunefft's own bound.
PEER_ALLOWANCE = 100

LENGTHS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 21, 25, 26, 32)
LONG_LENGTHS = (36, 44, 49, 52, 60, 64, 81, 104, 128, 208, 256, 360)
COMPLEX_PAIRS = list(product((INTERLEAVED, PLANAR), repeat=2))
REAL_PAIRS = [
    pair for side in (HERMITIAN, HERMITIAN_PLANAR) for pair in ((REAL, side), (side, REAL))
]


def random_steps(draw: random.Random, lengths: list[int], first: int) -> list[int]:
    """Strides with gaps, and then the distance."""
    steps = [first]
    for length in lengths:
        steps.append(steps[-1] * length + draw.choice((0, 0, 1, 3)))
    return steps


def random_case(seed: int) -> Case:
    """The seeds go through the eight pairs of layouts in turn."""
    draw = random.Random(seed)
    layouts = (COMPLEX_PAIRS + REAL_PAIRS)[seed % 8]
    rank = draw.choice((1, 1, 2, 2, 3))
    choices = LENGTHS + LONG_LENGTHS if rank == 1 else LENGTHS
    lengths = [draw.choice(choices) for _ in range(rank)]
    halved = [lengths[0] // 2 + 1, *lengths[1:]]
    may_share = layouts[0] == layouts[1] or HERMITIAN in layouts
    in_place = may_share and draw.random() < 0.5
    if in_place and REAL in layouts:
        spectrum = random_steps(draw, halved, 1)
        signal = [1, *(2 * step for step in spectrum[1:])]
        steps = [signal if layout == REAL else spectrum for layout in layouts]
    else:
        extents = [halved if side in (HERMITIAN, HERMITIAN_PLANAR) else lengths for side in layouts]
        steps = [random_steps(draw, each, draw.choice((1, 1, 2))) for each in extents]
        steps[1] = steps[0] if in_place else steps[1]
    return Case(
        tuple(lengths),
        layouts,
        double=draw.random() < 0.4,
        in_place=in_place,
        batch=draw.choice((1, 2, 5)),
        strides=(tuple(steps[0][:-1]), tuple(steps[1][:-1])),
        distances=(steps[0][-1], steps[1][-1]),
        direction=draw.choice((FORWARD, BACKWARD)),
        scale=draw.choice((None, None, 1, -0.3)),
    )


def state(library: Library, plan: c_size_t) -> list:
    """What all getters say."""
    found = []
    for name, before, kinds in (
        ("GetPlanPrecision", (), (c_int,)),
        ("GetPlanScale", (FORWARD,), (c_float,)),
        ("GetPlanScale", (BACKWARD,), (c_float,)),
        ("GetPlanBatchSize", (), (c_size_t,)),
        ("GetPlanDim", (), (c_int, c_uint)),
        ("GetPlanDistance", (), (c_size_t, c_size_t)),
        ("GetLayout", (), (c_int, c_int)),
        ("GetResultLocation", (), (c_int,)),
        ("GetPlanTransposeResult", (), (c_int,)),
        ("GetPlanContext", (), (c_size_t,)),
        ("GetTmpBufSize", (), (c_size_t,)),
        ("LocalMemSize", (), (c_ulong,)),
    ):
        results = [kind() for kind in kinds]
        status = library.status(name, plan, *before, *map(byref, results))
        found.append((name, status, [result.value for result in results]))
    for name, dim in product(("GetPlanLength", "GetPlanInStride", "GetPlanOutStride"), range(5)):
        values = sizes(0, 0, 0, 0)
        found.append((name, dim, library.status(name, plan, dim, values), list(values)))
    return found


def setter_calls(rank: int) -> list[tuple]:
    return [
        *(("SetPlanPrecision", value) for value in range(1, 7)),
        *(("SetResultLocation", value) for value in range(1, 5)),
        *(("SetPlanTransposeResult", value) for value in range(1, 5)),
        *(("SetLayout", *pair) for pair in product(range(7), repeat=2)),
        *(("SetPlanScale", sign, c_float(sign + 0.3)) for sign in range(-1, 4)),
        *(("SetPlanDim", dim) for dim in (0, rank, 4)),
        ("SetPlanBatchSize", c_size_t(5)),
        ("SetPlanDistance", c_size_t(0), c_size_t(2**40)),
        ("SetPlanLength", rank, sizes(16, 1, 9)),
        *(
            (name, dim, values)
            for name in ("SetPlanInStride", "SetPlanOutStride")
            for dim, values in ((rank, sizes(7, 1, 99)), (rank, None))
        ),
    ]


def tearDownModule() -> None:
    THEIRS.call("Teardown")


class DifferentialTest(unittest.TestCase):
    def compare(self, case: Case, values, ours, theirs) -> None:
        self.assertLessEqual(error(ours, expected(case, values)), case.bound)
        self.assertLessEqual(error(theirs, ours), PEER_ALLOWANCE * case.bound)

    def check(self, case: Case) -> None:
        with self.subTest(case=case):
            values = random_input(case)
            self.compare(case, values, run(OURS, case, values), run(THEIRS, case, values))

    def test_both_libraries_are_loaded(self) -> None:
        self.assertEqual((OURS.is_dropin, THEIRS.is_dropin), (True, False))

    def test_settings(self) -> None:
        for rank in (1, 2, 3):
            plans = {library: library.new_plan(*(8, 5, 3)[:rank]) for library in (OURS, THEIRS)}
            self.assertEqual(*(state(*pair) for pair in plans.items()))
            calls = setter_calls(rank)
            random.Random(rank).shuffle(calls)
            for name, *arguments in calls:
                ours, theirs = (
                    (library.status(name, plan, *arguments), state(library, plan))
                    for library, plan in plans.items()
                )
                self.assertEqual(ours, theirs, (name, arguments))
            self.assertEqual(*(state(each, each.copy_plan(plan)) for each, plan in plans.items()))

    def test_wrong_lengths_and_handles(self) -> None:
        def answers(library: Library) -> list:
            found = [state(library, c_size_t(0)), library.status("DestroyPlan", sizes(0))]
            for dim, lengths in ((1, sizes(0)), (2, sizes(4, 0)), (1, None), (4, sizes(*[2] * 4))):
                found.append(library.status("CreateDefaultPlan", sizes(0), CONTEXT, dim, lengths))
                # A new plan each time, since a refused call may spoil one of the real clFFT's.
                for name in ("SetPlanLength", "SetPlanInStride", "SetPlanOutStride"):
                    found.append(library.status(name, library.new_plan(4), dim, lengths))
            return found

        self.assertEqual(answers(OURS), answers(THEIRS))

    def test_random_plans(self) -> None:
        for seed in range(160 if IS_FULL else 8):
            self.check(random_case(seed))

    def test_callbacks(self) -> None:
        for layouts in COMPLEX_PAIRS + REAL_PAIRS if IS_FULL else [(PLANAR, INTERLEAVED)]:
            with self.subTest(layouts):
                case = Case((16,), layouts, batch=2, scale=0.5)
                values = random_input(case)
                results = (run_weighted(library, case, values) for library in (OURS, THEIRS))
                self.compare(case, values * weights(case, PRE), *results)

    @unittest.skipIf("NVIDIA" in QUEUE.device.vendor, "clFFT transposes nothing on NVIDIA's GPUs")
    def test_transposed(self) -> None:
        self.check(Case((64, 32), transposed=True, direction=BACKWARD))
        if IS_FULL:
            self.check(Case((64, 32), (PLANAR, INTERLEAVED), transposed=True, batch=3))
            self.check(Case((64, 64), transposed=True, in_place=True, batch=2))

    def check_gromacs(self, lengths: tuple[int, int, int], in_place: bool) -> None:
        """Padded, unscaled, with the distances untouched, and the inverse a changed copy."""
        half = lengths[0] // 2 + 1
        signal, spectrum = ((1, row, row * lengths[1]) for row in (2 * half, half))
        there = Case(
            lengths, (REAL, HERMITIAN), in_place=in_place, strides=(signal, spectrum), scale=1
        )
        back = replace(
            there, layouts=(HERMITIAN, REAL), strides=(spectrum, signal), direction=BACKWARD
        )
        results = {there: [], back: []}
        for library in (OURS, THEIRS):
            plan = make_plan(library, there)
            library.call("SetPlanScale", plan, BACKWARD, c_float(1))
            copy = library.copy_plan(plan)
            library.call("SetLayout", copy, *back.layouts)
            library.call("SetPlanInStride", copy, 3, sizes(*spectrum))
            library.call("SetPlanOutStride", copy, 3, sizes(*signal))
            for case, handle in ((there, plan), (back, copy)):
                results[case].append(transform(library, handle, case, random_input(case)))
        for case, pair in results.items():
            self.compare(case, random_input(case), *pair)

    def test_gromacs(self) -> None:
        self.check_gromacs((14, 13, 6), in_place=False)
        if IS_FULL:
            for lengths, in_place in product(((52, 44, 28), (25, 104, 42)), (False, True)):
                self.check_gromacs(lengths, in_place)


if __name__ == "__main__":
    unittest.main()
