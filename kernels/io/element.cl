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
 * A side with a BOUND ends at that n. The rest is padding, which is not written, and which the
 * chirp of stages/maps.cl does not ask for. A side with a FOLD is the spectrum of a real signal of
 * that length. Only its first half is in memory, since X[n] = conj X[FOLD - n]. */

#define ADD_AXIS(inside, length, stride)                                                           \
    offset += (offset_t)((length) ? point / (inside) % max((point_t)(length), (point_t)1)          \
                                  : point / (inside)) *                                            \
              (stride);

INLINE offset_t input_offset(const location_t here, const point_t point)
{
    (void)here;
    offset_t offset = 0;
    INPUT_AXES(ADD_AXIS)
    return offset;
}

INLINE offset_t output_offset(const location_t here, const point_t point)
{
    (void)here;
    offset_t offset = 0;
    OUTPUT_AXES(ADD_AXIS)
    return offset;
}

INLINE index_t element_number(const location_t here, const point_t point)
{
    return (index_t)point * POINT_WEIGHT + here.position;
}

INLINE pair_t read_one(const location_t here, const offset_t first, const offset_t delta)
{
    return INPUT_VIEW ? read_view(here, here.input.number + first + delta)
                      : read_stored(here, first, delta);
}

INLINE void write_one(const location_t here, const offset_t first, const offset_t delta,
                      const pair_t z)
{
    if (OUTPUT_VIEW) {
        write_view(here, here.output.number + first + delta, z);
    } else {
        write_stored(here, first, delta, z);
    }
}

/* Left as a loop, this gives wrong results on PoCL 3.1 if only some work-items enter it. A general
 * kernel on a CPU has only one. */
#if IS_GENERAL
#define UNROLL_PARTS
#else
#define UNROLL_PARTS UNROLL
#endif

/* Here and below, each function calls the next only once. That keeps a general kernel small, in
 * which no branch vanishes. */
INLINE pair_t read_at(const location_t here, const offset_t first, const offset_t delta)
{
    pair_t z = 0;
    UNROLL_PARTS
    for (offset_t part = 0; part <= INPUT_JOINS; part++) {
        const pair_t element = read_one(here, first, delta + part * INPUT_JOIN_STEP);
        z = part == 0 ? element : (pair_t)(z.x, element.x);
    }
    return z;
}

INLINE void write_at(const location_t here, const offset_t first, const offset_t delta,
                     const pair_t z)
{
    UNROLL_PARTS
    for (offset_t part = 0; part <= OUTPUT_JOINS; part++) {
        write_one(here, first, delta + part * OUTPUT_JOIN_STEP, part == 0 ? z : (pair_t)(z.y, 0));
    }
}

/* On a folded side the bins at 0 and at half the length are real; what their imaginary parts hold
 * is ignored. */
INLINE pair_t read_element(const location_t here, const point_t first, const point_t delta)
{
    const index_t n = element_number(here, first + delta);
    const index_t mirror = INPUT_FOLD - n;
    const pair_t z = read_at(
        here, INPUT_FOLD ? (offset_t)min(n, mirror) * INPUT_FOLD_STRIDE : input_offset(here, first),
        INPUT_FOLD ? 0 : input_offset(here, delta));
    if (!INPUT_FOLD) {
        return z;
    }
    return (pair_t)(z.x, n == 0 || n == mirror ? 0 : n > mirror ? -z.y : z.y);
}

/* The passes before a folded side have dropped the elements whose n mod OUTPUT_FOLD_PERIOD is over
 * half of the period, so a value past the middle stands in for its mirror image. Where n mod the
 * period is 0 or just half, the image is computed too, and only one of the two may write. */
INLINE void write_element(const location_t here, const point_t first, const point_t delta, pair_t z)
{
    const index_t n = element_number(here, first + delta);
    offset_t offset = output_offset(here, first);
    bool is_written = !OUTPUT_BOUND || n < OUTPUT_BOUND;
    if (OUTPUT_FOLD) {
        const index_t mirror = OUTPUT_FOLD - n;
        const index_t phase = here.position % OUTPUT_FOLD_PERIOD;
        is_written = n <= mirror || (phase != 0 && 2 * phase != OUTPUT_FOLD_PERIOD);
        offset = (offset_t)min(n, mirror) * OUTPUT_FOLD_STRIDE;
        z.y = n > mirror ? -z.y : z.y;
    }
    if (is_written) {
        write_at(here, offset, OUTPUT_FOLD ? 0 : output_offset(here, delta), z);
    }
}

/* The direction and the normalisation: what the first pass does on the way in, and the last one on
 * the way out. */
INLINE complex_t on_entry(const location_t here, const complex_t z)
{
    return CONJUGATES_INPUT ? make(z.re, z.im * here.input_sign) : z;
}

INLINE complex_t on_exit(const location_t here, const complex_t z)
{
    return SCALES_OUTPUT ? make(z.re * here.output_scale.x, z.im * here.output_scale.y) : z;
}
