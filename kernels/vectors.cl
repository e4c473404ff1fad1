/* Shuffles and accesses of whole vectors, for CPUs.
 *
 * Expects: LANES; mask_t, the integer vector that matches real_t; LANE_NUMBERS, the mask_t
 * (0, 1, 2, ...).
 */

#define LOAD_VECTOR(address) JOIN(vload, LANES)(0, address)
#define STORE_VECTOR(address, vector) JOIN(vstore, LANES)(vector, 0, address)

/* Transposes LANES vectors: for each bit in turn, the lane number and the vector number swap it. */
INLINE void transpose(real_t *vectors)
{
    UNROLL
    for (uint bit = LANES / 2; bit > 0; bit /= 2) {
        const mask_t is_set = (LANE_NUMBERS & (mask_t)bit) / (mask_t)bit;
        const mask_t lower = LANE_NUMBERS + is_set * (mask_t)(LANES - bit);
        UNROLL
        for (uint i = 0; i < LANES; i++) {
            if ((i & bit) == 0) {
                const real_t a = vectors[i];
                const real_t b = vectors[i + bit];
                vectors[i] = shuffle2(a, b, lower);
                vectors[i + bit] = shuffle2(a, b, lower + (mask_t)bit);
            }
        }
    }
}

/* How many scalars one element takes up in each array. */
INLINE offset_t element_width(const int format)
{
    return format == FORMAT_INTERLEAVED || format == FORMAT_ADJACENT ? 2 : 1;
}
