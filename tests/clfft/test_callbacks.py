"""Each of clFFT's six kinds of callback, on the drop-in."""

import os
import tempfile
import unittest
from ctypes import c_size_t

import numpy as np
import pyopencl as cl
from binding import (
    HERMITIAN,
    HERMITIAN_PLANAR,
    INTERLEAVED,
    OURS,
    PLANAR,
    POST,
    PRE,
    QUEUE,
    REAL,
    pointers,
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


def bake_and_listen(plan: c_size_t) -> tuple[int, str]:
    """The status, and what went to standard error."""
    with tempfile.TemporaryFile("w+") as log:
        saved = os.dup(2)
        os.dup2(log.fileno(), 2)
        status = OURS.status("BakePlan", plan, 1, pointers(QUEUE), None, None)
        os.dup2(saved, 2)
        os.close(saved)
        log.seek(0)
        return status, log.read()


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

    def test_a_barrier_with_local_memory_is_refused_with_the_cause(self) -> None:
        case = Case((4,))
        plain, hidden = "barrier(CLK_LOCAL_MEM_FENCE);", "PASTE(bar, rier)(CLK_LOCAL_MEM_FENCE);"
        copying = (
            "event_t e = async_work_group_copy((local int *)memory, (global int *)data, 1, 0);"
        )
        for side, waiting in (
            (PRE, plain),
            (POST, hidden),
            (PRE, copying + "wait_group_events(1, &e);"),
        ):
            with self.subTest(waiting):
                source = "#define PASTE(a, b) a##b\n" + weighting_source(
                    case, side, "f", local=True
                )
                source = source.replace("atomic_inc", f"{waiting} atomic_inc")
                plan = make_plan(OURS, case)
                OURS.call("SetPlanCallback", plan, b"f", source.encode(), 16, side, None, 0)
                status, said = bake_and_listen(plan)
                self.assertEqual(status, cl.status_code.BUILD_PROGRAM_FAILURE)
                self.assertIn("a_callback_with_local_memory_must_not_have_a_barrier", said)

    def test_a_barrier_that_guards_no_local_memory_is_accepted(self) -> None:
        case = Case((4,))
        source = weighting_source(case, PRE, "pre") + "\n" + weighting_source(case, POST, "post")
        self.check(
            case, source=source.replace("atomic_inc", "barrier(CLK_LOCAL_MEM_FENCE); atomic_inc")
        )

    def test_the_word_barrier_alone_is_accepted(self) -> None:
        case = Case((4,))
        words = "/* barrier(0) */ int barrier = 0;\n#if 0\nbarrier(0);\n#endif\natomic_inc"
        parts = (
            weighting_source(case, *part, local=True) for part in ((PRE, "pre"), (POST, "post"))
        )
        self.check(case, source="\n".join(parts).replace("atomic_inc", words), local_bytes=3)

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
