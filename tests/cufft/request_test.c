/* cuFFT's arguments become the problem that its documentation describes. The problems run on host
 * arrays, so no GPU is needed. */
#include "request.h"
#include "support/random.h"
#include "support/runner.h"
#include "tunefft_host.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { ROOM = 1 << 15, CASES = 60 };

static tunefft_context *context;

static void close_context(void)
{
    tunefft_context_destroy(context);
}

/* Ranks below 3 are padded in front with axes of one point. */
static long long length_of(const tfc_request *request, int axis)
{
    const int own = axis - (CUFFT_MAX_RANK - request->rank);
    return own < 0 ? 1 : request->lengths[own];
}

static long long row_of(const tfc_request *request, const tfc_side *side)
{
    const bool is_halved = request->input.type != request->output.type && !tfc_is_real(side->type);
    return is_halved ? length_of(request, 2) / 2 + 1 : length_of(request, 2);
}

/* Where cuFFT has the element, counted in real numbers. */
static long long locate(const tfc_request *request, const tfc_side *side, bool in_place,
                        long long entry, const long long at[3])
{
    const bool is_real = tfc_is_real(side->type);
    const int rank = request->rank;
    if (side->is_advanced) {
        const long long row = side->stored[rank - 1];
        const long long rows = rank > 1 ? side->stored[rank - 2] : 1;
        const long long place = (at[0] * rows + at[1]) * row + at[2];
        return (entry * side->distance + place * side->stride) * (is_real ? 1 : 2);
    }
    const long long row =
        is_real && in_place ? 2 * (length_of(request, 2) / 2 + 1) : row_of(request, side);
    const long long line = (entry * length_of(request, 0) + at[0]) * length_of(request, 1) + at[1];
    return (line * row + at[2]) * (is_real ? 1 : 2);
}

static void draw_layout(random_stream *random, const tfc_request *request, tfc_side *side)
{
    long long elements = 1;
    for (int axis = 0; axis < request->rank; axis++) {
        const long long least =
            axis + 1 == request->rank ? row_of(request, side) : request->lengths[axis];
        side->stored[axis] = least + (long long)random_between(random, 0, 2);
        elements *= side->stored[axis];
    }
    const bool interleaves = random_chance(random, 30);
    side->is_advanced = true;
    side->stride = interleaves ? request->batch : (long long)random_between(random, 1, 2);
    side->distance =
        interleaves ? 1 : elements * side->stride + (long long)random_between(random, 0, 3);
}

/* One wave in each entry, so that every value of either side is known. For real data it is a
 * cosine, whose spectrum has a second peak. */
static double complex value_at(const tfc_request *request, bool is_spectrum, long long entry,
                               const long long at[3])
{
    double turns = 0;
    double points = 1;
    bool is_peak = true;
    bool is_mirror = true;
    for (int axis = 0; axis < 3; axis++) {
        const long long length = length_of(request, axis);
        const long long frequency = (entry + axis + 1) % length;
        turns += (double)(frequency * at[axis]) / (double)length;
        points *= (double)length;
        is_peak = is_peak && at[axis] == frequency;
        is_mirror = is_mirror && (at[axis] + frequency) % length == 0;
    }
    const double complex wave = cexp(2 * I * acos(-1) * turns);
    if (request->input.type == request->output.type) {
        return is_spectrum ? points * is_peak : wave;
    }
    return is_spectrum ? points * (is_peak + is_mirror) / 2 : creal(wave);
}

/* Writes the side's values times `factor`. */
static void fill(const tfc_request *request, const tfc_side *side, bool is_spectrum, bool in_place,
                 double factor, double *array)
{
    const long long row = row_of(request, side);
    const long long rows = length_of(request, 1);
    const long long elements = length_of(request, 0) * rows * row;
    for (long long i = 0; i < request->batch * elements; i++) {
        const long long at[] = {i % elements / row / rows, i / row % rows, i % row};
        const double complex value = factor * value_at(request, is_spectrum, i / elements, at);
        const long long place = locate(request, side, in_place, i / elements, at);
        ck_assert_int_lt(place + 1, ROOM);
        memcpy(&array[place], &value, tfc_is_real(side->type) ? sizeof(double) : sizeof value);
    }
}

START_TEST(elements_lie_where_cufft_has_them)
{
    static double input[ROOM];
    static double output[ROOM];
    static double wanted[ROOM];
    static const int types[] = {CUFFT_Z2Z, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
    random_stream random = {(uint64_t)_i};
    tfc_request request = {.rank = (int)random_between(&random, 1, 3),
                           .batch = (long long)random_between(&random, 1, 3)};
    double points = 1;
    for (int axis = 0; axis < request.rank; axis++) {
        request.lengths[axis] = (long long)random_between(&random, 1, 8);
        points *= (double)request.lengths[axis];
    }
    tfc_set_type(&request, types[_i % 4]);
    const bool is_inverse = _i % 2;
    const bool in_place = random_chance(&random, 30);
    if (!in_place && random_chance(&random, 75)) {
        draw_layout(&random, &request, &request.input);
        draw_layout(&random, &request, &request.output);
    }
    ck_assert_int_eq(tfc_check_request(&request), CUFFT_SUCCESS);

    for (int i = 0; i < ROOM; i++) {
        input[i] = output[i] = wanted[i] = NAN;
    }
    fill(&request, &request.input, is_inverse, in_place, 1, input);
    fill(&request, &request.output, !is_inverse, in_place, is_inverse ? points : 1, wanted);
    const tunefft_problem problem = tfc_problem_of(&request, is_inverse, in_place);
    ck_assert(context || tunefft_context_create(NULL, &context) == TUNEFFT_OK);
    double *result = in_place ? input : output;
    ck_assert_msg(tunefft_transform(context, &problem, problem.directions, input, result, NULL) ==
                      TUNEFFT_OK,
                  "%s", tunefft_last_error());
    int wrong = 0;
    for (int i = 0; i < ROOM; i++) {
        wrong += isnan(wanted[i]) ? !in_place && !isnan(result[i])
                                  : !(fabs(result[i] - wanted[i]) < 1e-13 * points);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(types_choose_kind_precision_and_storage)
{
    tfc_request request = {.rank = 1, .lengths = {16}, .batch = 1};
    tfc_set_type(&request, CUFFT_C2R);
    tunefft_problem problem = tfc_problem_of(&request, false, false);
    ck_assert(problem.kind == TUNEFFT_REAL && problem.precision == TUNEFFT_F32);
    ck_assert(problem.directions == TUNEFFT_INVERSE);
    ck_assert(problem.signal_storage == TUNEFFT_STORAGE_FULL);

    request.input.type = CUDA_R_16F;
    request.output.type = request.execution_type = CUDA_C_16F;
    ck_assert_int_eq(tfc_check_request(&request), CUFFT_SUCCESS);
    problem = tfc_problem_of(&request, true, false);
    ck_assert(problem.kind == TUNEFFT_REAL && problem.directions == TUNEFFT_FORWARD);
    ck_assert(problem.signal_storage == TUNEFFT_STORAGE_F16);
    ck_assert(problem.spectrum_storage == TUNEFFT_STORAGE_F16);

    request.output.type = CUDA_C_32F;
    ck_assert_int_eq(tfc_check_request(&request), CUFFT_INVALID_TYPE);
}
END_TEST

START_TEST(a_distance_of_zero_is_not_taken_for_the_default)
{
    tfc_request request = {1, {16}, 2, .input = {true, {16}, 1, 0}, .output = {true, {16}, 1, 16}};
    tfc_set_type(&request, CUFFT_C2C);
    ck_assert_int_eq(tfc_check_request(&request), CUFFT_NOT_SUPPORTED);
    request.batch = 1;
    ck_assert_int_eq(tfc_check_request(&request), CUFFT_SUCCESS);
}
END_TEST

void add_tests(TCase *tests)
{
    after_all_tests(close_context);
    tcase_add_loop_test(tests, elements_lie_where_cufft_has_them, 0, CASES);
    tcase_add_test(tests, types_choose_kind_precision_and_storage);
    tcase_add_test(tests, a_distance_of_zero_is_not_taken_for_the_default);
}
