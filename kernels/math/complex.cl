/* Complex arithmetic, for every kernel family.
 *
 * scalar_t is float or double, and pair_t two of them, as they lie in memory. On a GPU real_t is
 * scalar_t. On a CPU it is a vector, and one complex_t holds LANES numbers that all go through the
 * same operations. Names in capitals that no file defines are in src/codegen/constants.c.
 *
 * Only forward transforms are written out. An inverse one conjugates its input and its output. */

/* Conditions on the host's constants are the point of these files, not a slip. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#endif

/* Arrays stay in registers only if every index is a constant: so all is inlined and unrolled. */
#define INLINE static inline __attribute__((__always_inline__))
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* Templates are files that appear several times, each time under other constants. */
#define DFT(radix) JOIN(dft_, radix)
#define OF_STAGE(name) JOIN(name##_, STAGE)

typedef struct {
    real_t re;
    real_t im;
} complex_t;

INLINE complex_t make(const real_t re, const real_t im)
{
    const complex_t z = {re, im};
    return z;
}

INLINE complex_t zero(void)
{
    return make((real_t)0, (real_t)0);
}

/* The same number in every lane. */
INLINE complex_t broadcast(const pair_t z)
{
    return make((real_t)z.x, (real_t)z.y);
}

/* The same number, of whose origin a compiler knows nothing. Some get a value wrong that lives
 * across a barrier, if they see that it was loaded or negated. */
INLINE complex_t pinned(const complex_t z)
{
    if (!PINS_VALUES) {
        return z;
    }
    const volatile real_t re = z.re;
    const volatile real_t im = z.im;
    return make(re, im);
}

/* One number of a table in every lane. A CPU can broadcast a scalar as it loads it, but not half of
 * a pair. Unpinned, two stages that use the same entry could share it across their barriers. */
INLINE complex_t broadcast_entry(TABLE const pair_t *table, const index_t index)
{
    TABLE const scalar_t *parts = (TABLE const scalar_t *)(table + index);
    return pinned(LANES > 1 ? make((real_t)parts[0], (real_t)parts[1]) : broadcast(table[index]));
}

INLINE complex_t add(const complex_t a, const complex_t b)
{
    return make(a.re + b.re, a.im + b.im);
}

INLINE complex_t subtract(const complex_t a, const complex_t b)
{
    return make(a.re - b.re, a.im - b.im);
}

INLINE complex_t multiply(const complex_t a, const complex_t b)
{
    return make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

INLINE complex_t scale(const complex_t a, const scalar_t factor)
{
    return make(a.re * factor, a.im * factor);
}

/* A product that no compiler can fuse with a later sum, as it might in one kernel and not in its
 * twin. Adding 0 costs nothing, since that is what it fuses with instead. */
#define SETTLED(product) ((product) + (scalar_t)0)

typedef union {
    real_t all;
    scalar_t each[LANES];
} lanes_t;

/* a + b * factor, as one expression each so that the compiler may fuse them. */
INLINE complex_t add_scaled(const complex_t a, const complex_t b, const scalar_t factor)
{
    return make(a.re + b.re * factor, a.im + b.im * factor);
}

INLINE complex_t conjugate(const complex_t a)
{
    return make(a.re, -a.im);
}

INLINE complex_t times_minus_i(const complex_t a)
{
    return make(a.im, -a.re);
}

/* a * root, where root is exp(-2 pi i k / n) and k and n are constants. Compilers must not drop a
 * product with 0, so the roots on the axes and diagonals are picked out here. */
INLINE complex_t rotate_by(const complex_t a, const uint k, const uint n, const pair_t root)
{
    if (8 * k % n != 0) {
        return multiply(a, broadcast(root));
    }
    const uint eighths = 8 * k / n;
    const complex_t diagonal = eighths & 1U ? scale(add(a, times_minus_i(a)), SQRT_HALF) : a;
    const complex_t quarter = eighths & 2U ? times_minus_i(diagonal) : diagonal;
    return eighths & 4U ? make(-quarter.re, -quarter.im) : quarter;
}

/* The largest power of two that is at most q, for a constant q from 1 to 63. */
#define TOP_BIT(q) (1U << TOP_BIT_NUMBER(q))
#define TOP_BIT_NUMBER(q) ((uint)(((q) > 1) + ((q) > 3) + ((q) > 7) + ((q) > 15) + ((q) > 31)))

/* The butterflies that all others are built from. Each replaces its values by their DFT. */
INLINE void DFT(1)(const complex_t *values)
{
    (void)values;
}

INLINE void DFT(2)(complex_t *values)
{
    const complex_t first = values[0];
    values[0] = add(first, values[1]);
    values[1] = subtract(first, values[1]);
}
