/* Builds cases, and runs those that need no more than tests/support. */
#include "cases.h"

const char colliding_source[] =
    "#define LENGTH 5\n"
    "#define RADIX 3\n"
    "#define UNROLL 7\n"
    "#define HALVED 9\n"
    "#define WORK_GROUP_SIZE 11\n"
    "typedef struct { int first, second; } complex_t;\n"
    "typedef short real_t;\n"
    "constant int twiddles[2] = {LENGTH, RADIX};\n"
    "int add(complex_t pair) { return pair.first + pair.second; }\n"
    "int multiply(int a, int b, int c) { return a * b * c; }\n"
    "int conjugate(real_t value) { return -value; }\n"
    "int scale(int value) { return value * UNROLL; }\n"
    "float one_from_own_names(void)\n"
    "{\n"
    "    complex_t pair = {twiddles[0], conjugate(RADIX)};\n"
    "    return multiply(scale(add(pair)), HALVED, WORK_GROUP_SIZE) - 1385;\n"
    "}\n";

tunefft_family family_from_traits(unsigned traits)
{
    if (traits & GENERAL) {
        return TUNEFFT_FAMILY_GENERAL;
    }
    if (traits & STAGED) {
        return TUNEFFT_FAMILY_STAGED;
    }
    if (traits & CPU) {
        return TUNEFFT_FAMILY_CPU;
    }
    return traits & GPU ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_ANY;
}

static void lay_out_side(tunefft_problem *problem, side which, unsigned traits, int64_t gap)
{
    const bool signal = which == SIDE_SIGNAL;
    int64_t *strides = signal ? problem->signal_strides : problem->spectrum_strides;
    int64_t *distance = signal ? &problem->signal_distance : &problem->spectrum_distance;
    const int64_t sign = traits & REVERSED ? -1 : 1;
    int64_t stride = (traits & COLUMNS ? (int64_t)problem->batch : 1) + gap;
    for (uint32_t axis = problem->rank; axis-- > 0;) {
        strides[axis] = sign * stride;
        stride = stride * (int64_t)side_length(problem, which, axis) + gap;
    }
    *distance = sign * (traits & COLUMNS ? 1 : stride);
}

void lay_out(tunefft_problem *problem, unsigned traits)
{
    if (traits & (GAPS | REVERSED | COLUMNS)) {
        const int64_t gap = traits & GAPS ? 1 : 0;
        const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
        lay_out_side(problem, SIDE_SIGNAL, traits, gap);
        lay_out_side(problem, SIDE_SPECTRUM, traits, in_place ? gap : 2 * gap);
    }
}

transform_case case_from_row(const case_row *row)
{
    transform_case test = case_from_text(row->problem);
    tunefft_problem *problem = &test.problem;
    ck_assert_msg(problem->rank != 0, "%s", tunefft_last_error());
    test.options.family = family_from_traits(row->traits);
    test.options.recipe = row->recipe;
    test.options.max_scratch_bytes = row->max_scratch_bytes;
    lay_out(problem, row->traits);
    if (row->traits & PLANAR) {
        problem->spectrum_format = TUNEFFT_PLANAR;
        problem->signal_format =
            problem->kind == TUNEFFT_COMPLEX ? TUNEFFT_PLANAR : TUNEFFT_INTERLEAVED;
    }
    if (row->traits & HALF_INPUT) {
        problem->signal_storage = TUNEFFT_STORAGE_F16;
    }
    if (row->traits & HALF_OUTPUT) {
        problem->spectrum_storage = TUNEFFT_STORAGE_F16;
    }
    if (row->traits & FORWARD_ONLY) {
        problem->directions = TUNEFFT_FORWARD;
    }
    if (row->traits & ORTHO) {
        problem->norm = TUNEFFT_NORM_ORTHO;
    }
    return test;
}

transform_case awkward_launch(const transform_case *test)
{
    transform_case other = *test;
    other.seed++;
    other.batch = test->problem.batch - test->problem.batch / 3;
    other.signal_offset = other.imag_offset = other.filter.offset = 3;
    other.spectrum_offset = 5;
    other.sub_buffers = other.omit_output = other.own_scratch = true;
    return other;
}

/* The tables choose caps that the whole batch would exceed. */
static void assert_sliced(const tunefft_plan *plan, tunefft_direction direction, uint64_t cap_bytes)
{
    if (cap_bytes != 0) {
        const uint64_t bytes = must_get_info(plan, direction).scratch_bytes;
        ck_assert_uint_gt(bytes, 0);
        ck_assert_uint_le(bytes, cap_bytes);
    }
}

void assert_both_launches(const transform_case *test)
{
    const transform_case awkward = awkward_launch(test);
    const bool inverse = test->problem.directions == TUNEFFT_INVERSE;
    tunefft_plan *plan = must_plan(shared_context(), test);
    assert_sliced(plan, inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD,
                  test->options.max_scratch_bytes);
    assert_passed(verify_plan(plan, shared_queue(), test));
    assert_passed(verify_plan(plan, shared_queue(), &awkward));
    tunefft_plan_destroy(plan);
}

void assert_plan_refused(const transform_case *test, tunefft_status status, const char *argument)
{
    tunefft_plan *plan = (tunefft_plan *)&plan;
    ASSERT_REFUSED(plan_case(shared_context(), test, &plan), status, argument);
    ck_assert_ptr_null(plan);
}
