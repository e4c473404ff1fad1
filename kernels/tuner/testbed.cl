/* Fills the tuner's input and checks every element of its output, without moving either to the
 * host.
 *
 * The host works out a few transforms, the pattern. Transform t of the batch is pattern transform
 * t mod PERIOD times a factor that depends on t, so a result in the wrong place is noticed too. The
 * factors are powers of two with a sign, which change no rounding. Where each entry has a filter of
 * its own, that is the one filter of the host times a second such factor, and the output has both.
 *
 * Elements are numbered in row-major order, batch axes first. Each work-item takes runs of
 * `layout->run` of them. */

static long address_of(global const tf_test_side *layout, long element)
{
    long address = layout->origin;
    for (long axis = 0; axis < layout->axis_count - 1; axis++) {
        const long rest = element / layout->lengths[axis];
        address += (element - rest * layout->lengths[axis]) * layout->strides[axis];
        element = rest;
    }
    return address + element * layout->strides[layout->axis_count - 1];
}

/* Neighbours never have the same one. */
static scalar_t factor_of(const long transform)
{
    const uint hash = (uint)transform * 2654435761U >> 29U;
    return (scalar_t)(1U << (hash / 2)) * (hash % 2 ? -1 : 1);
}

static pair_t value_of(global const tf_test_side *layout, global const pair_t *pattern,
                       const long element)
{
    const long transform = element / layout->transform_elements;
    const scalar_t factor = (layout->has_signal_factor ? factor_of(transform) : 1) *
                            (layout->has_filter_factor ? factor_of(transform + 1) : 1);
    return pattern[element % (layout->period * layout->transform_elements)] * factor;
}

static void write_scalar(global const tf_test_side *layout, global scalar_t *data,
                         const long address, const scalar_t x)
{
    if (layout->is_half) {
        vstore_half((float)x, (size_t)address, (global half *)data);
    } else {
        data[address] = x;
    }
}

/* In half, only what one rounding cannot explain counts, so the bound is that of full precision. */
static scalar_t error_of(global const tf_test_side *layout, global const scalar_t *data,
                         const long address, const scalar_t expected)
{
    if (!layout->is_half) {
        return data[address] - expected;
    }
    const float binade = as_float(as_uint((float)expected) & 0x7F800000U);
    const scalar_t rounding = max(binade, 0x1p-14F) * 0x1p-11F;
    const scalar_t error = fabs(vload_half((size_t)address, (global const half *)data) - expected);
    return error <= rounding ? 0 : error - rounding; /* Unlike fmax(), this keeps a NaN. */
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `element` is declared here. */
#define FOR_EACH_ELEMENT(element, layout)                                                          \
    for (long start = (long)get_global_id(0) * (layout)->run; start < (layout)->elements;          \
         start += (long)get_global_size(0) * (layout)->run)                                        \
        for (long element = start; (element) < min(start + (layout)->run, (layout)->elements);     \
             (element)++)
/* NOLINTEND(bugprone-macro-parentheses) */

kernel void fill(global const tf_test_side *layout, global const pair_t *pattern,
                 global scalar_t *re, global scalar_t *im)
{
    FOR_EACH_ELEMENT (element, layout) {
        const long address = address_of(layout, element);
        const pair_t z = value_of(layout, pattern, element);
        write_scalar(layout, re, address, z.x);
        if (!layout->is_real) {
            write_scalar(layout, im, address + layout->imag_shift, z.y);
        }
    }
}

/* Each work-item adds up the squares of its errors, and of its expected values. */
kernel void compare(global const tf_test_side *layout, global const pair_t *pattern,
                    global const scalar_t *re, global const scalar_t *im, global pair_t *sums)
{
    pair_t sum = 0;
    FOR_EACH_ELEMENT (element, layout) {
        const long address = address_of(layout, element);
        const pair_t expected = value_of(layout, pattern, element);
        const pair_t error =
            (pair_t)(error_of(layout, re, address, expected.x),
                     layout->is_real
                         ? 0
                         : error_of(layout, im, address + layout->imag_shift, expected.y));
        sum += (pair_t)(error.x * error.x + error.y * error.y,
                        expected.x * expected.x + expected.y * expected.y);
    }
    sums[get_global_id(0)] = sum;
}
