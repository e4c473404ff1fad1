"""Each of clFFT's six kinds of callback, on the drop-in."""

import unittest

import numpy as np
from binding import (
    HERMITIAN,
    HERMITIAN_PLANAR,
    INTERLEAVED,
    OURS,
    PLANAR,
    POST,
    PRE,
    REAL,
)
from transform_case import (
    Case,
    error,
    expected,
    make_plan,
    random_input,
    transform,
)
from weighting import run_weighted, weighting_source, weights


class CallbacksTest(unittest.TestCase):
    def check(self, case: Case, **callbacks) -> None:
        values = random_input(case)
        result = run_weighted(OURS, case, values, **callbacks)
        wanted = expected(case, values * weights(case, PRE))
        self.assertLessEqual(error(result, wanted), case.bound)

    def test_interleaved_in_place_with_strides_and_a_scale(self) -> None:
        steps = {"strides": ((2,), (2,)), "distances": (11, 11)}
        self.check(Case((4,), in_place=True, batch=3, scale=0.25, **steps))

    def test_planar_in_double(self) -> None:
        self.check(Case((4,), (PLANAR, PLANAR), double=True, batch=2))

    def test_real_to_hermitian_planar(self) -> None:
        self.check(Case((4,), (REAL, HERMITIAN_PLANAR), batch=2))

    def test_hermitian_to_real_with_one_name_for_both(self) -> None:
        self.check(Case((4,), (HERMITIAN, REAL), batch=2), names=("same", "same"))

    def test_three_axes_in_place(self) -> None:
        strides = ((1, 4, 20), (1, 8, 40))
        self.check(Case((6, 5, 4), (HERMITIAN, REAL), in_place=True, strides=strides))

    def test_one_source_for_both_with_local_memory_and_macros(self) -> None:
        case = Case((4,), (INTERLEAVED, PLANAR))
        source = "\n".join(
            [
                "typedef struct { int unused; } plan;",
                weighting_source(case, PRE, "pre", local=True),
                weighting_source(case, POST, "post", local=True),
                *(f"#define {name} ?" for name in ("index", "data", "value", "input", "output")),
            ]
        )
        self.check(case, source=source, local_bytes=3)

    def test_the_input_is_opaque_and_the_data_may_be_null(self) -> None:
        case = Case((4,))
        plan = make_plan(OURS, case)
        source = b"""float2 make(__global void *input, uint at, __global void *data)
                     { return data ? 0 : ((__global float *)input)[0] * (float2)(at, 1); }"""
        OURS.call("SetPlanCallback", plan, b"make", source, 0, PRE, None, 0)
        # Only the first element exists.
        tiny = Case((4,), strides=((0,), (1,)))
        result = transform(OURS, plan, tiny, np.full((1, 4), 2, np.complex64))
        wanted = expected(case, 2 * (np.arange(4) + 1j).reshape(1, 4))
        self.assertLessEqual(error(result, wanted), case.bound)


if __name__ == "__main__":
    unittest.main()
