/* The factors of a convolution: a filter's spectrum, and Bluestein's chirp. */

/* z times a bin of the filter's spectrum. In a pass that convolves, `position` is where bin 0 lies.
 *
 * The user's filter may have any magnitude, and still lacks the 1/N of the transform back. A large
 * bin takes that factor before the product, which could overflow without it. A small bin could
 * become subnormal, so the product takes it instead. */
INLINE complex_t filtered(const location_t here, const uint bin, const complex_t z)
{
    const index_t index = here.position + (index_t)bin * FILTER_STEP;
    const complex_t h = look_up(HAS_USER_FILTER ? here.filter : here.tables + FILTER_TABLE, index,
                                LANE_WEIGHT, index + (index_t)(here.lanes - 1) * LANE_WEIGHT);
    if (!HAS_USER_FILTER) {
        return multiply(z, h);
    }
    const real_t size = h.re * h.re + h.im * h.im;
    const real_t before = size > 1 ? (real_t)here.filter_scale : (real_t)1;
    const real_t after = size > 1 ? (real_t)1 : (real_t)here.filter_scale;
    const complex_t product = multiply(z, make(h.re * before, h.im * before));
    return make(SETTLED(product.re * after), SETTLED(product.im * after));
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
