/* The callbacks of the plan that computes a filter's spectrum: one lays the user's taps out over
 * the padded lengths, and one stores the bins in the order that src/plan/algorithms/convolve.c
 * wants.
 *
 * Output j of a linear convolution is SUM x[j + shift - k] h[k], so tap k goes to (k - shift) mod
 * the padded length. A circular one of length n needs tap k at k and at k - n.
 *
 * tap_t is the type of a tap, and element_t that of the transform's input. Axis 0 is the fastest,
 * and those beyond the rank have length 1. Some constants come from `data`, and in a general kernel
 * all do. */

#define DESCRIBED(number) (((global const ulong *)data)[number])

/* A division by a number that is no literal is slow, and most of these need none. */
static ulong quotient(const ulong a, const ulong b)
{
    return a < b ? 0 : a / b;
}

/* The tap that belongs at index j. It is `taps` or more if there is none. */
static ulong tap_at(const ulong j, const ulong padded, const ulong n, const ulong taps,
                    const ulong shift, global const void *data)
{
    (void)data;
    if (!IS_CIRCULAR) {
        const ulong k = j + shift - quotient(j + shift, padded) * padded;
        return CORRELATES && k < taps ? taps - 1 - k : k;
    }
    if (j >= n && j <= padded - n) {
        return taps;
    }
    const ulong k = j < n ? j : j + n - padded;
    return CORRELATES && k > 0 ? n - k : k;
}

/* The host multiplies the filter's offset by ELEMENTS, so that `index` has room for both. */
element_t load(global const tap_t *filter, const ulong index, global const void *data)
{
    (void)data;
    ulong place = quotient(index, ELEMENTS);
    ulong rest = index - place * ELEMENTS;
    ulong step = 1;
    bool is_tap = true;
#define ADD_AXIS(padded, n, taps, shift)                                                           \
    {                                                                                              \
        const ulong outer = quotient(rest, padded);                                                \
        const ulong k = tap_at(rest - outer * (padded), padded, n, taps, shift, data);             \
        is_tap = is_tap && k < (taps);                                                             \
        place += k * step;                                                                         \
        step *= (taps);                                                                            \
        rest = outer;                                                                              \
    }
    ADD_AXIS(AXIS0_PADDED, AXIS0_LENGTH, AXIS0_TAPS, AXIS0_SHIFT)
    ADD_AXIS(AXIS1_PADDED, AXIS1_LENGTH, AXIS1_TAPS, AXIS1_SHIFT)
    ADD_AXIS(AXIS2_PADDED, AXIS2_LENGTH, AXIS2_TAPS, AXIS2_SHIFT)

    /* A real tap may have to become a complex element. */
    union {
        pair_t pair;
        tap_t tap;
        element_t element;
    } value = {.pair = 0};
    if (is_tap) {
        value.tap = filter[place + rest * step];
    }
    value.pair.y = !IS_COMPLEX ? 0 : CORRELATES ? -value.pair.y : value.pair.y;
    return value.element;
}

void store(global pair_t *spectrum, const ulong index, global const void *data, const pair_t z)
{
    (void)data;
    const ulong number = BIN_STEP == 1 ? index : index / BIN_STEP;
    const ulong bins = (ulong)ROWS * ROW_LENGTH;
    const ulong bin = number - quotient(number, bins) * bins;
    spectrum[index + (bin % ROWS * ROW_LENGTH + bin / ROWS - bin) * BIN_STEP] = z;
}
