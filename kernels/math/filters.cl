/* The factors of a convolution: a filter's spectrum, an operator's factor, and Bluestein's chirp.
 * In a pass that convolves, `position` is where bin 0 of the filter or the factor lies. */

INLINE complex_t look_up_bin(const location_t here, const index_t index)
{
    return look_up(HAS_USER_FILTER ? here.filter + here.filter_start : here.tables + FILTER_TABLE,
                   index, LANE_WEIGHT, index + (index_t)(here.lanes - 1) * LANE_WEIGHT);
}

INLINE complex_t times_reals(const location_t here, const index_t index, const complex_t z)
{
    TABLE const scalar_t *reals = (TABLE const scalar_t *)here.filter + here.filter_start + index;
    lanes_t h;
    UNROLL
    for (uint lane = 0; lane < LANES; lane++) {
        h.each[lane] = reals[(size_t)min(lane, here.lanes - 1) * LANE_WEIGHT];
    }
    return make(SETTLED(z.re * h.all), SETTLED(z.im * h.all));
}

/* The user's function sees each element once, so an empty slot has no lanes here. */
INLINE complex_t through_function(const location_t here, const index_t index, const complex_t z)
{
    lanes_t re = {z.re};
    lanes_t im = {z.im};
    for (uint lane = 0; lane < LANES && lane < here.lanes; lane++) {
        const ulong element = (ulong)here.filter_start + index + (index_t)lane * LANE_WEIGHT;
        const pair_t value = FACTOR_CALLBACK(element, (pair_t)(re.each[lane], im.each[lane]));
        (void)element;
        re.each[lane] = value.x;
        im.each[lane] = value.y;
    }
    return make(re.all, im.all);
}

/* The factor meets what a plain transform would have written: scaled, and not the conjugate that an
 * inverse transform runs on. A bin that it does not hold is dropped. */
INLINE complex_t times_factor(const location_t here, const offset_t bin, const complex_t z)
{
    if (FACTOR_HELD_START > 0 && !is_held(bin, FACTOR_HELD_START, FACTOR_HELD_GAP)) {
        return zero();
    }
    const index_t index =
        here.position + (index_t)held_place(bin, FACTOR_HELD_START, FACTOR_HELD_GAP) * FILTER_STEP;
    const complex_t value = make(SETTLED(z.re * here.filter_scale),
                                 SETTLED(z.im * (here.filter_scale * here.input_sign)));
    const complex_t product =
        HAS_FACTOR_FUNCTION && FACTOR == TF_FACTOR_FUNCTION ? through_function(here, index, value)
        : FACTOR == TF_FACTOR_REAL                          ? times_reals(here, index, value)
                                   : multiply(value, look_up_bin(here, index));
    return make(product.re, product.im * here.input_sign);
}

/* z times a bin of the filter's spectrum, or of the factor.
 *
 * The user's filter may have any magnitude, and still lacks the 1/N of the transform back. A large
 * bin takes that factor before the product, which could overflow without it. A small bin could
 * become subnormal, so the product takes it instead. */
INLINE complex_t filtered(const location_t here, const uint bin, const complex_t z)
{
    if (HAS_FACTOR && FACTOR != TF_FACTOR_OWN) {
        return times_factor(here, (offset_t)bin, z);
    }
    const complex_t h = look_up_bin(here, here.position + (index_t)bin * FILTER_STEP);
    if (!HAS_USER_FILTER) {
        return multiply(z, h);
    }
    const real_t size = h.re * h.re + h.im * h.im;
    const real_t before = size > 1 ? (real_t)here.filter_scale : (real_t)1;
    const real_t after = size > 1 ? (real_t)1 : (real_t)here.filter_scale;
    const complex_t product = multiply(z, make(h.re * before, h.im * before));
    return make(SETTLED(product.re * after), SETTLED(product.im * after));
}

/* Bins k and `last` - k of a real signal, which become the conjugates of their products. The first
 * and the last bin are real whatever the factor is, and the middle one is its own partner. */
INLINE void filter_pair(const location_t here, const uint k, const uint last, complex_t *bins)
{
    bins[0] = conjugate(filtered(here, k, bins[0]));
    bins[1] = HAS_FACTOR_FUNCTION && 2 * k == last ? bins[0]
                                                   : conjugate(filtered(here, last - k, bins[1]));
    if (HAS_FACTOR && k == 0) {
        bins[0] = real_part(bins[0]);
        bins[1] = real_part(bins[1]);
    }
}

INLINE index_t chirp_length(const location_t here, const bool is_output)
{
    (void)here;
    return is_output ? OUTPUT_CHIRP_LENGTH : INPUT_CHIRP_LENGTH;
}

/* Bluestein: since 2 n k = n^2 + k^2 - (k - n)^2, a DFT is a convolution between two products with
 * the chirp exp(-pi i n^2 / N). The convolution may be padded to any convenient length. */
INLINE complex_t chirp(const location_t here, const uint point, const bool is_output)
{
    return look_up(here.tables + (is_output ? OUTPUT_CHIRP_TABLE : INPUT_CHIRP_TABLE),
                   element_number(here, point), LANE_WEIGHT, chirp_length(here, is_output) - 1);
}

/* Rader's element 0, which is `held`, belongs in every output, and output 0 is the sum of all
 * inputs. Both happen at bin 0, which is `sum` before the filter and `product` after it. */
INLINE complex_t add_held_zero(local cell_t *held, const complex_t sum, const complex_t product)
{
    const complex_t element = from_cell(*held);
    *held = to_cell(add(element, sum));
    return add(product, conjugate(element));
}
