/* Strides, formats, offsets and scales, among them the kinds of layout that other FFT libraries
 * have got wrong. */
#include "harness.h"

/* The defaults are a complex f32 problem, out of place. */
static const tunefft_problem problems[] = {
    /* Two signals interleaved, at a length of one pass and at one of several. */
    {.precision = TUNEFFT_F64,
     .rank = 1,
     .shape = {4096},
     .batch = 2,
     .signal_strides = {2},
     .signal_distance = 1,
     .spectrum_strides = {2},
     .spectrum_distance = 1},
    {.precision = TUNEFFT_F64,
     .rank = 1,
     .shape = {65536},
     .batch = 2,
     .signal_strides = {2},
     .signal_distance = 1,
     .spectrum_strides = {2},
     .spectrum_distance = 1},

    /* The batch is the fastest axis. */
    {.rank = 2,
     .shape = {4, 4},
     .batch = 4,
     .signal_strides = {16, 4},
     .signal_distance = 1,
     .spectrum_strides = {16, 4},
     .spectrum_distance = 1},

    /* An even real length at an odd distance, so that pairs of reals are not aligned. */
    {.kind = TUNEFFT_REAL, .rank = 1, .shape = {32}, .batch = 5, .signal_distance = 33},

    /* Axes of length 1. */
    {.rank = 2, .shape = {1, 11}},
    {.kind = TUNEFFT_REAL, .rank = 2, .shape = {4, 1}},
    {.rank = 1, .shape = {1}, .batch = 3, .forward_scale = 3},

    /* The default layouts of a real problem. */
    {.kind = TUNEFFT_REAL, .rank = 2, .shape = {16, 16}},

    /* Inverse real transforms, whose input is a tempting place for partial results. */
    {.kind = TUNEFFT_REAL, .rank = 2, .shape = {3, 2}, .directions = TUNEFFT_INVERSE},
    {.kind = TUNEFFT_REAL, .rank = 2, .shape = {384, 400}, .directions = TUNEFFT_INVERSE},

    /* Coarse sines and cosines would show here, and a scale that lost digits in the next. */
    {.rank = 3, .shape = {25, 25, 25}},
    {.precision = TUNEFFT_F64, .rank = 1, .shape = {21}, .batch = 3, .inverse_scale = 1 / 21.0},

    /* Planar on both sides in place, and on one side. */
    {.rank = 1,
     .shape = {48},
     .batch = 5,
     .placement = TUNEFFT_IN_PLACE,
     .signal_format = TUNEFFT_PLANAR,
     .spectrum_format = TUNEFFT_PLANAR,
     .norm = TUNEFFT_NORM_ORTHO},
    {.kind = TUNEFFT_REAL,
     .rank = 1,
     .shape = {20},
     .batch = 3,
     .spectrum_format = TUNEFFT_PLANAR,
     .norm = TUNEFFT_NORM_FORWARD},

    /* Backwards through memory, with gaps. */
    {.rank = 2,
     .shape = {6, 10},
     .batch = 3,
     .signal_strides = {-25, 2},
     .signal_distance = -151,
     .spectrum_strides = {1, -7},
     .norm = TUNEFFT_NORM_NONE},

    /* In place, with an output that lies on the input of other transforms. */
    {.rank = 1,
     .shape = {12},
     .batch = 700,
     .placement = TUNEFFT_IN_PLACE,
     .spectrum_strides = {700},
     .spectrum_distance = 1},

    /* Eight axes and a batch, with gaps that keep any two from merging. */
    {.rank = 8,
     .shape = {2, 3, 2, 2, 3, 2, 4, 2},
     .axes = 0x42,
     .batch = 2,
     .signal_strides = {1111, 369, 184, 91, 29, 14, 3, 1},
     .directions = TUNEFFT_FORWARD},
};

static tunefft_family family_of(int index)
{
    return index % 2 == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
}

/* Nothing in a launch changes the kernels, so each plan is tried in all of these ways. */
static void assert_launches(const tunefft_plan *plan, const transform_case *plain)
{
    assert_passed(verify_plan(plan, shared_queue(), plain));

    transform_case exact = *plain;
    exact.sub_buffers = true;
    exact.own_scratch = true;
    exact.omit_output = true;
    assert_passed(verify_plan(plan, shared_queue(), &exact));

    transform_case odd = *plain;
    odd.signal_offset = 3;
    odd.spectrum_offset = 5;
    odd.imag_offset = 7;
    odd.planes_share_buffer = true;
    odd.batch = (plain->problem.batch + 1) / 2;
    assert_passed(verify_plan(plan, shared_queue(), &odd));
}

START_TEST(layouts_match_fftw)
{
    const int variants = is_full_run() ? 4 : 2;
    transform_case test = {.problem = problems[_i / variants], .options.family = family_of(_i)};
    if (_i % variants >= 2) {
        test.problem.precision = test.problem.precision == TUNEFFT_F32 ? TUNEFFT_F64 : TUNEFFT_F32;
    }
    if (!shared_device().has_f64) {
        test.problem.precision = TUNEFFT_F32;
    }
    tunefft_plan *plan = must_plan(shared_context(), &test);
    assert_launches(plan, &test);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(data_may_lie_in_the_second_half_of_a_buffer)
{
    transform_case test = _i == 0 ? short_case() : scratch_case();
    test.signal_offset = test.problem.shape[0] * test.problem.batch;
    test.spectrum_offset = test.signal_offset;
    assert_case(&test);
}
END_TEST

START_TEST(every_smaller_batch_is_right_and_leaves_the_rest_alone)
{
    transform_case test = case_from_text("c2c-f32-16-b70");
    test.options.family = family_of(_i);
    tunefft_plan *plan = must_plan(shared_context(), &test);
    for (test.batch = 1; test.batch <= test.problem.batch; test.batch++) {
        assert_passed(verify_plan(plan, shared_queue(), &test));
    }
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(every_normalisation_and_scale_is_applied)
{
    transform_case test = short_case();
    test.problem.norm = (tunefft_norm)_i;
    assert_case(&test);
    *(_i % 2 == 0 ? &test.problem.forward_scale : &test.problem.inverse_scale) = -0.3;
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, layouts_match_fftw, 0, COUNT(problems) * (is_full_run() ? 4 : 2));
    tcase_add_loop_test(tests, data_may_lie_in_the_second_half_of_a_buffer, 0, 2);
    tcase_add_loop_test(tests, every_smaller_batch_is_right_and_leaves_the_rest_alone, 0, 2);
    tcase_add_loop_test(tests, every_normalisation_and_scale_is_applied, TUNEFFT_NORM_BACKWARD,
                        TUNEFFT_NORM_NONE + 1);
}
