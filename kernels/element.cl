/* Reads and writes single elements in device memory, in whatever layout the problem has.
 *
 * The points of a transform are numbered in row-major order over its axes. A point is given as
 * `first + delta`, two numbers whose addresses add up: `first` varies, and `delta` is a constant
 * that ends up inside the load instruction.
 *
 * Where a pass is one step of a longer transform, point p is that transform's element
 *
 *     n = p * POINT_WEIGHT + position.
 *
 * Expects, for INPUT and likewise for OUTPUT:
 *     INPUT_AXES(AXIS)  a list of AXIS(points inside, length, stride); the outermost has length 0
 *     INPUT_JOINS       a point is two reals that move one by one, INPUT_JOIN_STEP apart
 *     INPUT_BOUND       if not 0, elements from this n on are padding. They are not written, and
 *                       the chirp of maps.cl does not ask for them.
 *     INPUT_FOLD        if not 0, the length of a real signal whose spectrum this is. Only its
 *                       first half is in memory, INPUT_FOLD_STRIDE apart: X[n] = conj X[FOLD - n].
 * Also: POINT_WEIGHT, OUTPUT_FOLD_PERIOD, CONJUGATES_INPUT, SCALES_OUTPUT.
 */

#define ADD_AXIS(inside, length, stride)                                                           \
    offset += (offset_t)((length) ? point / (inside) % max((point_t)(length), (point_t)1)          \
                                  : point / (inside)) *                                            \
              (stride);

INLINE offset_t input_offset(const point_t point)
{
    offset_t offset = 0;
    INPUT_AXES(ADD_AXIS)
    return offset;
}

INLINE offset_t output_offset(const point_t point)
{
    offset_t offset = 0;
    OUTPUT_AXES(ADD_AXIS)
    return offset;
}

INLINE index_t element_number(const site_t site, const point_t point)
{
    return (index_t)point * POINT_WEIGHT + site.position;
}

INLINE pair_t read_one(const site_t site, const offset_t first, const offset_t delta)
{
    return INPUT_VIEW ? read_view(site, site.input.number + first + delta)
                      : read_stored(site, first, delta);
}

INLINE void write_one(const site_t site, const offset_t first, const offset_t delta, const pair_t z)
{
    if (OUTPUT_VIEW) {
        write_view(site, site.output.number + first + delta, z);
    } else {
        write_stored(site, first, delta, z);
    }
}

INLINE pair_t read_at(const site_t site, const offset_t first, const offset_t delta)
{
    const pair_t z = read_one(site, first, delta);
    return INPUT_JOINS ? (pair_t)(z.x, read_one(site, first, delta + INPUT_JOIN_STEP).x) : z;
}

INLINE void write_at(const site_t site, const offset_t first, const offset_t delta, const pair_t z)
{
    write_one(site, first, delta, z);
    if (OUTPUT_JOINS) {
        write_one(site, first, delta + OUTPUT_JOIN_STEP, (pair_t)(z.y, 0));
    }
}

/* The bins at 0 and at half the length are real; what their imaginary parts hold is ignored. */
INLINE pair_t read_folded(const site_t site, const index_t n)
{
    const index_t mirror = INPUT_FOLD - n;
    const pair_t z = read_at(site, (offset_t)min(n, mirror) * INPUT_FOLD_STRIDE, 0);
    if (n == 0 || n == mirror) {
        return (pair_t)(z.x, 0);
    }
    return (pair_t)(z.x, n > mirror ? -z.y : z.y);
}

/* The passes before have dropped the elements whose n mod OUTPUT_FOLD_PERIOD is over half of the
 * period, so a value past the middle stands in for its mirror image. Where n mod the period is 0 or
 * just half, the image is computed too, and only one of the two may write. */
INLINE void write_folded(const site_t site, const index_t n, const pair_t z)
{
    const index_t mirror = OUTPUT_FOLD - n;
    const bool has_twin = 2 * (site.position % OUTPUT_FOLD_PERIOD) % OUTPUT_FOLD_PERIOD == 0;
    if (n <= mirror || !has_twin) {
        const offset_t offset = (offset_t)min(n, mirror) * OUTPUT_FOLD_STRIDE;
        write_at(site, offset, 0, (pair_t)(z.x, n > mirror ? -z.y : z.y));
    }
}

INLINE pair_t read_element(const site_t site, const point_t first, const point_t delta)
{
    return INPUT_FOLD ? read_folded(site, element_number(site, first + delta))
                      : read_at(site, input_offset(first), input_offset(delta));
}

INLINE void write_element(const site_t site, const point_t first, const point_t delta,
                          const pair_t z)
{
    const index_t n = element_number(site, first + delta);
    if (OUTPUT_FOLD) {
        write_folded(site, n, z);
    } else if (!OUTPUT_BOUND || n < OUTPUT_BOUND) {
        write_at(site, output_offset(first), output_offset(delta), z);
    }
}

/* The direction and the normalisation: what the first pass does on the way in, and the last one on
 * the way out. */
INLINE complex_t on_entry(const site_t site, const complex_t z)
{
    return CONJUGATES_INPUT ? make(z.re, z.im * site.input_sign) : z;
}

INLINE complex_t on_exit(const site_t site, const complex_t z)
{
    return SCALES_OUTPUT ? make(z.re * site.output_scale.x, z.im * site.output_scale.y) : z;
}
