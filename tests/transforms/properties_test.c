/* What makes a linear map the Fourier transform, checked without FFTW, and what the library
 * promises of its bits. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "support/random.h"

static const struct {
    const char *problem;
    tunefft_family family;
} subjects[] = {
    {"c2c-f32-840", TUNEFFT_FAMILY_GPU},     {"c2c-f64-840", TUNEFFT_FAMILY_CPU},
    {"c2c-f32-1024", TUNEFFT_FAMILY_STAGED}, {"c2c-f32-151200", TUNEFFT_FAMILY_ANY},
    {"c2c-f64-263", TUNEFFT_FAMILY_ANY},
};
/* The first ones have no prime factor above 7. */
enum { SMOOTH_SUBJECTS = 4, MAX_ARRAYS = 8 };

static const long double tau = 6.283185307179586476925286766559005768L;

/* The subject of the running test, and the arrays to free after it. */
static struct {
    transform_case test;
    tunefft_plan *plan;
    uint64_t length;
    double bound;
    wide_complex *arrays[MAX_ARRAYS];
    int array_count;
} now;

static void begin(int subject)
{
    now.test = case_from_text(subjects[subject].problem);
    now.test.options.family = subjects[subject].family;
    if (!shared_device().has_f64) {
        now.test.problem.precision = TUNEFFT_F32;
    }
    now.plan = must_plan(shared_context(), &now.test);
    now.length = now.test.problem.shape[0];
    now.bound = accuracy_bound(&now.test.problem);
}

static void end(void)
{
    while (now.array_count > 0) {
        free(now.arrays[--now.array_count]);
    }
    tunefft_plan_destroy(now.plan);
    now.plan = NULL;
}

static wide_complex *zeros(void)
{
    ck_assert_int_lt(now.array_count, MAX_ARRAYS);
    return now.arrays[now.array_count++] = allocate(now.length, sizeof(wide_complex));
}

/* Multiples of 2^-16, so that small integer combinations of them are exact in f32. */
static wide_complex *noise(uint64_t seed)
{
    wide_complex *values = zeros();
    for (uint64_t i = 0; i < now.length; i++) {
        values[i].real = round(random_to_sample(random_at(seed, 2 * i)) * 0x1p16) * 0x1p-16;
        values[i].imag = round(random_to_sample(random_at(seed, 2 * i + 1)) * 0x1p16) * 0x1p-16;
    }
    return values;
}

static wide_complex *transform(const wide_complex *input)
{
    const size_t bytes = case_scalar_bytes(&now.test, SIDE_SIGNAL);
    const int64_t step = (int64_t)bytes;
    arena memory = {0};
    const int64_t origin = arena_claim(&memory, bytes, 0, 2 * step * (int64_t)now.length, 0, 1);
    arena result = memory;
    arena_poison(&memory);
    arena_poison(&result);
    for (int64_t i = 0; i < (int64_t)now.length; i++) {
        arena_set(&memory, bytes, origin + 2 * i * step, (double)input[i].real);
        arena_set(&memory, bytes, origin + (2 * i + 1) * step, (double)input[i].imag);
    }
    ASSERT_CL(arena_upload(&memory, IN_BUFFERS, shared_queue(), true));
    ASSERT_CL(arena_upload(&result, IN_BUFFERS, shared_queue(), true));
    ASSERT_OK(tunefft_enqueue(now.plan, TUNEFFT_FORWARD, shared_queue(), memory.buffer,
                              result.buffer, NULL, 0, NULL, NULL));
    ASSERT_CL(arena_download(&result, shared_queue()));

    wide_complex *output = zeros();
    for (int64_t i = 0; i < (int64_t)now.length; i++) {
        output[i].real = arena_get(&result, bytes, origin + 2 * i * step);
        output[i].imag = arena_get(&result, bytes, origin + (2 * i + 1) * step);
    }
    arena_release(&memory);
    arena_release(&result);
    return output;
}

/* Bin k of a signal that is delayed by `delay` samples. */
static wide_complex delayed(wide_complex bin, uint64_t k, uint64_t delay)
{
    const long double angle = -tau * (long double)(k * delay % now.length) / now.length;
    const long double cosine = cosl(angle);
    const long double sine = sinl(angle);
    return (wide_complex){bin.real * cosine - bin.imag * sine, bin.real * sine + bin.imag * cosine};
}

/* 2 x - 3 i y */
static wide_complex *combine(const wide_complex *x, const wide_complex *y)
{
    wide_complex *sum = zeros();
    for (uint64_t i = 0; i < now.length; i++) {
        sum[i] = (wide_complex){2 * x[i].real + 3 * y[i].imag, 2 * x[i].imag - 3 * y[i].real};
    }
    return sum;
}

START_TEST(is_linear)
{
    begin(_i);
    const wide_complex *x = noise(1);
    const wide_complex *y = noise(2);
    const wide_complex *expected = combine(transform(x), transform(y));
    /* Three results may each be off by the bound: 1 + (2 + 3) / sqrt(13) times it in all. */
    ck_assert_double_le(relative_error(transform(combine(x, y)), expected, now.length),
                        2.4 * now.bound);
}
END_TEST

START_TEST(turns_an_impulse_into_a_wave)
{
    begin(_i);
    const uint64_t delay = 1 + random_at(3, (uint64_t)_i) % (now.length - 1);
    wide_complex *impulse = zeros();
    wide_complex *expected = zeros();
    impulse[delay].real = 1;
    for (uint64_t k = 0; k < now.length; k++) {
        expected[k] = delayed((wide_complex){1, 0}, k, delay);
    }
    ck_assert_double_le(relative_error(transform(impulse), expected, now.length), now.bound);
}
END_TEST

START_TEST(turns_a_shift_into_a_phase)
{
    begin(_i);
    const uint64_t delay = 1 + random_at(4, (uint64_t)_i) % (now.length - 1);
    const wide_complex *x = noise(5);
    wide_complex *shifted = zeros();
    wide_complex *expected = transform(x);
    for (uint64_t i = 0; i < now.length; i++) {
        shifted[(i + delay) % now.length] = x[i];
        expected[i] = delayed(expected[i], i, delay);
    }
    /* Both sides may be off by the bound. */
    ck_assert_double_le(relative_error(transform(shifted), expected, now.length), 2 * now.bound);
}
END_TEST

START_TEST(cancels_a_constant_exactly)
{
    begin(_i);
    wide_complex *constant = zeros();
    for (uint64_t i = 0; i < now.length; i++) {
        constant[i] = (wide_complex){0.7L, -0.3L};
    }
    const wide_complex *spectrum = transform(constant);
    const wide_complex sum = {0.7L * now.length, -0.3L * now.length};
    uint64_t bins_not_zero = 0;
    for (uint64_t k = 1; k < now.length; k++) {
        bins_not_zero += spectrum[k].real != 0 || spectrum[k].imag != 0;
    }
    ck_assert_double_le(relative_error(spectrum, &sum, 1), now.bound);
    ck_assert_uint_eq(bins_not_zero, 0);
}
END_TEST

START_TEST(gives_the_same_bits_on_every_run)
{
    begin(_i);
    const wide_complex *x = noise(6);
    const wide_complex *first = transform(x);
    /* Other data in between, in case that scratch or local memory carries something over. */
    transform(noise(7));
    for (int run = 0; run < 3; run++) {
        ck_assert_double_eq(relative_error(transform(x), first, now.length), 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, end, end);
    tcase_add_loop_test(tests, is_linear, 0, COUNT(subjects));
    tcase_add_loop_test(tests, turns_an_impulse_into_a_wave, 0, COUNT(subjects));
    tcase_add_loop_test(tests, turns_a_shift_into_a_phase, 0, COUNT(subjects));
    tcase_add_loop_test(tests, cancels_a_constant_exactly, 0, SMOOTH_SUBJECTS);
    tcase_add_loop_test(tests, gives_the_same_bits_on_every_run, 0, COUNT(subjects));
}
