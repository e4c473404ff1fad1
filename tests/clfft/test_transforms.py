"""The drop-in's values, for each layout and for the habits of known programs."""

import unittest
from dataclasses import replace

import numpy as np
from binding import BACKWARD, FORWARD, HERMITIAN, HERMITIAN_PLANAR, INTERLEAVED, OURS, PLANAR, REAL
from transform_case import Case, error, expected, make_plan, random_input, run, transform

R2C, C2R = (REAL, HERMITIAN), (HERMITIAN, REAL)


class TransformsTest(unittest.TestCase):
    def check(self, case: Case) -> None:
        """In both directions, with one plan. A real plan must ignore the direction."""
        plan = make_plan(OURS, case)
        values = random_input(case)
        for direction in (FORWARD, BACKWARD):
            with self.subTest(case=case, direction=direction):
                turned = replace(case, direction=direction)
                result = transform(OURS, plan, turned, values)
                self.assertLessEqual(error(result, expected(turned, values)), case.bound)

    def test_complex_layouts(self) -> None:
        self.check(Case((4,), (PLANAR, PLANAR), in_place=True))
        self.check(Case((4,), (INTERLEAVED, PLANAR)))
        self.check(Case((4,), (PLANAR, INTERLEAVED)))

    def test_real_layouts_keep_the_default_strides(self) -> None:
        self.check(Case((4, 2), (REAL, HERMITIAN_PLANAR), batch=2))
        self.check(Case((3,), (HERMITIAN_PLANAR, REAL), batch=2))

    def test_sides_that_differ_stay_input_and_output_going_backward(self) -> None:
        self.check(Case((4,), batch=3, strides=((3,), (2,)), distances=(1, 9)))

    def test_a_distance_of_zero_means_zero(self) -> None:
        case = Case((4,), batch=3, distances=(0, 4))
        values = np.repeat(random_input(case)[:1], 3, axis=0)
        self.assertLessEqual(error(run(OURS, case, values), expected(case, values)), case.bound)

    def test_a_batch_of_one_ignores_its_distances(self) -> None:
        self.check(Case((4,), in_place=True, distances=(0, 1)))

    def test_the_input_may_be_the_output(self) -> None:
        self.check(Case((4,), aliased=True))
        self.check(Case((4,), (PLANAR, PLANAR), aliased=True))
        self.check(Case((4,), R2C, aliased=True))

    def test_lengths_that_clfft_refuses_and_length_one(self) -> None:
        self.check(Case((17,)))
        self.check(Case((1,), in_place=True))

    def test_a_transposed_result_needs_no_power_of_two(self) -> None:
        self.check(Case((3, 4), transposed=True, in_place=True, batch=2))

    def test_the_imaginary_parts_of_dc_and_nyquist_have_no_effect(self) -> None:
        case = Case((4,), C2R)
        values = random_input(case)
        spoilt = values + np.complex64([5j, 0, 7j])
        self.assertLessEqual(error(run(OURS, case, spoilt), expected(case, values)), case.bound)

    def test_one_over_n_is_exact_also_as_a_float(self) -> None:
        case = Case((3,), double=True, direction=BACKWARD)
        values = random_input(case)
        for variant, wanted in (
            (case, expected(case, values)),
            (replace(case, scale=1 / 3), expected(case, values)),
            (replace(case, scale=1 / 3, direction=FORWARD), expected(Case((3,)), values) / 3),
            (replace(case, scale=0.1), expected(replace(case, scale=0.1), values)),
        ):
            self.assertLessEqual(error(run(OURS, variant, values), wanted), case.bound)

    def test_a_scale_of_zero_gives_zeros_in_that_direction(self) -> None:
        for layouts in ((INTERLEAVED, INTERLEAVED), (INTERLEAVED, PLANAR)):
            case = Case((4,), layouts, scale=0)
            plan = make_plan(OURS, case)
            values = random_input(case)
            self.assertFalse(transform(OURS, plan, case, values).any())
            back = replace(case, direction=BACKWARD, scale=None)
            result = transform(OURS, plan, back, values)
            self.assertLessEqual(error(result, expected(back, values)), case.bound)


if __name__ == "__main__":
    unittest.main()
