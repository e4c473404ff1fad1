/* Numbers of about 32 digits, each the sum of two doubles. They give the same bits everywhere,
 * unlike long double, which some compilers make no wider than double. The compiler must not fuse
 * or reorder the operations. */
#ifndef TF_BASE_WIDE_H
#define TF_BASE_WIDE_H

/* `high` is the number rounded to a double. */
typedef struct tf_wide {
    double high, low;
} tf_wide;

/* Exact. */
static inline tf_wide tf_wide_sum(double a, double b)
{
    const double high = a + b;
    const double of_b = high - a;
    return (tf_wide){high, (a - (high - of_b)) + (b - of_b)};
}

/* The leading 26 bits. What is left has no more, so all products of such halves are exact. */
static inline double tf_upper_half(double a)
{
    const double shifted = a * (0x1p27 + 1);
    return shifted - (shifted - a);
}

/* Exact. It does without fma(), which some C libraries round twice. */
static inline tf_wide tf_wide_product(double a, double b)
{
    const double a_upper = tf_upper_half(a);
    const double b_upper = tf_upper_half(b);
    const double a_lower = a - a_upper;
    const double b_lower = b - b_upper;
    const double high = a * b;
    return (tf_wide){high, a_upper * b_upper - high + a_upper * b_lower + a_lower * b_upper +
                               a_lower * b_lower};
}

static inline tf_wide tf_wide_subtract(tf_wide a, tf_wide b)
{
    const tf_wide highs = tf_wide_sum(a.high, -b.high);
    return tf_wide_sum(highs.high, highs.low + (a.low - b.low));
}

static inline tf_wide tf_wide_multiply(tf_wide a, tf_wide b)
{
    const tf_wide highs = tf_wide_product(a.high, b.high);
    return tf_wide_sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

#endif
