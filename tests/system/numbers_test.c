/* Arithmetic that makes do with double and 64-bit integers, against the wider types of GCC. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/numbers.h"
#include "base/roots.h"
#include "support/random.h"
#include "support/runner.h"

enum { DRAWS = 200000 };

__extension__ typedef unsigned __int128 wide_integer;

static const long double quarter_turn = 1.570796326794896619231321691639751442L;

/* As likely to be short as long. */
static uint64_t draw_number(random_stream *stream, unsigned most_bits)
{
    const uint64_t number = random_bits(stream) >> (64 - most_bits);
    return tf_max(1, number >> random_bits(stream) % most_bits);
}

/* In units of the last place. A correctly rounded value is within a half. */
static double error_of(double value, long double exact)
{
    return (double)ldexpl(fabsl(value - exact), DBL_MANT_DIG - 1 - ilogbl(exact));
}

/* The sine of `quarters` / n quarter turns, from an angle of at most one. */
static long double sine_of(wide_integer quarters, uint64_t n)
{
    const uint64_t in_half = (uint64_t)(quarters % (2 * (wide_integer)n));
    const long double sine = sinl(quarter_turn * tf_min(in_half, 2 * n - in_half) / n);
    return quarters / n / 2 % 2 ? -sine : sine;
}

/* A root's length is 1, so the error of either part counts in the last place of a number below 1.
 */
static double root_error(uint64_t k, uint64_t n)
{
    const tf_complex root = tf_root_of_unity(k, n);
    const long double re = root.re - sine_of(4 * (wide_integer)k + n, n);
    const long double im = root.im + sine_of(4 * (wide_integer)k, n);
    return (double)ldexpl(fmaxl(fabsl(re), fabsl(im)), DBL_MANT_DIG);
}

START_TEST(roots_are_rounded_once)
{
    SKIP_UNLESS(LDBL_MANT_DIG >= 64, "long double is too narrow for a reference");
    random_stream stream = {1};
    double worst = 0;
    for (int i = 0; i < DRAWS; i++) {
        const uint64_t n = draw_number(&stream, 60);
        const double error = root_error(random_bits(&stream) % n, n);
        worst = error <= worst ? worst : error;
    }
    ck_assert_double_le(worst, 0.52);
}
END_TEST

START_TEST(the_known_roots_are_right_to_their_own_last_place)
{
    SKIP_UNLESS(LDBL_MANT_DIG >= 64, "long double is too narrow for a reference");
    for (uint64_t k = 0; k < 1024; k++) {
        const double value = tf_root_of_unity(k, 1024).re;
        if (k % 256 == 0) {
            ck_assert_double_eq(value, (double)sine_of(4 * k + 1024, 1024));
        } else {
            ck_assert_double_le(error_of(value, sine_of(4 * k + 1024, 1024)), 0.501);
        }
    }
}
END_TEST

START_TEST(an_orthonormal_scale_is_rounded_once)
{
    SKIP_UNLESS(LDBL_MANT_DIG >= 64, "long double is too narrow for a reference");
    random_stream stream = {2};
    for (int i = 0; i < DRAWS; i++) {
        const double points = (double)draw_number(&stream, 64);
        if (!(error_of(tf_inverse_square_root(points), 1 / sqrtl(points)) <= 0.501)) {
            ck_abort_msg("1 / sqrt(%.0f) is wrong", points);
        }
    }
}
END_TEST

static uint64_t saturated(wide_integer number)
{
    return number > TF_TOO_LARGE ? TF_TOO_LARGE : (uint64_t)number;
}

START_TEST(integers_agree_with_128_bits)
{
    random_stream stream = {3};
    for (int i = 0; i < DRAWS; i++) {
        const uint64_t a = draw_number(&stream, 64);
        /* Every other product is on the edge of overflowing. */
        const uint64_t b = i % 2 ? draw_number(&stream, 64) : UINT64_MAX / a + (uint64_t)i / 2 % 2;
        const uint64_t modulus = draw_number(&stream, 63);
        const wide_integer product = (wide_integer)a * b;
        if (tf_add(a, b) != saturated((wide_integer)a + b) ||
            tf_multiply(a, b) != saturated(product) ||
            tf_product_modulo(a, b, modulus) % modulus != product % modulus ||
            tf_log2(a) != 63 - __builtin_clzll(a) ||
            tf_log2(tf_even_part(a)) != __builtin_ctzll(a)) {
            ck_abort_msg("wrong for %" PRIu64 ", %" PRIu64 " and %" PRIu64, a, b, modulus);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, roots_are_rounded_once);
    tcase_add_test(tests, the_known_roots_are_right_to_their_own_last_place);
    tcase_add_test(tests, an_orthonormal_scale_is_rounded_once);
    tcase_add_test(tests, integers_agree_with_128_bits);
}
