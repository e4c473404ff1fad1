/* A view makes element n of a Fourier transform's input out of a row x of L elements in memory, or
 * files element n of its output in such a row y. So pruning, cosines and sines need no pass of
 * their own, and work with every algorithm. With v the made-up signal and V its spectrum:
 *
 *     DCT-I     v = x[0 .. L-1], x[L-2 .. 1]               y[k] = Re V[k]
 *     DST-I     v = 0, x[0 .. L-1], 0, -x[L-1 .. 0]        y[k-1] = -Im V[k]
 *     DCT-II    v = x[0], x[2], ..., x[3], x[1]            y[k] - i y[L-k] = 2 w^k V[k]
 *     DCT-III   conj V[k] = w^k (x[k] + i x[L-k])          y[0], y[2], ..., y[3], y[1] = v
 *     DCT-IV    v[n] = w^2n (x[2n] + i x[L-1-2n])          y[2k] - i y[L-1-2k] = 2 w^(2k+1/2) V[k]
 *     odd L     v = w^2n (x[0], x[2], ..., -x[3], -x[1])   y[k] = 2 Re w^(k+1/2) V[k]
 *
 * where w^k = exp(-pi i k / 2L). A DST of type II or IV is that DCT with every other input negated
 * and the output reversed. In type III the two sides swap.
 *
 * Of a pruned row, memory has the elements before HELD_START, and then those from HELD_GAP further
 * on, unless that is 0. The made-up row may also be overlapping blocks of it: element n is then
 *
 *     n / BLOCK * HOP + n mod BLOCK - LEAD,
 *
 * and each block writes only HOP outputs. */

INLINE bool is_held(const offset_t i, const offset_t start, const offset_t gap)
{
    return (index_t)i < (index_t)start || (gap > 0 && i >= start + gap);
}

INLINE offset_t held_place(const offset_t i, const offset_t start, const offset_t gap)
{
    return gap > 0 && i >= start ? i - gap : i;
}

INLINE offset_t unblocked(const offset_t n, const index_t block, const offset_t hop,
                          const offset_t lead, const bool is_output)
{
    if (block == 0) {
        return n;
    }
    const offset_t inside = (offset_t)((index_t)n % block) - lead;
    return is_output && (index_t)inside >= (index_t)hop
               ? -1
               : (offset_t)((index_t)n / block) * hop + inside;
}

#define ROW_INDEX(SIDE, n, is_output) unblocked(n, SIDE##_BLOCK, SIDE##_HOP, SIDE##_LEAD, is_output)
#define IS_HELD(SIDE, i) (!SIDE##_IS_PRUNED || is_held(i, SIDE##_HELD_START, SIDE##_HELD_GAP))
#define HELD_OFFSET(SIDE, i)                                                                       \
    (held_place(i, SIDE##_HELD_START, SIDE##_HELD_GAP) * SIDE##_VIEW_STRIDE)

INLINE pair_t read_row(const location_t here, const offset_t i)
{
    return IS_HELD(INPUT, i) ? read_stored(here, HELD_OFFSET(INPUT, i), 0) : (pair_t)0;
}

INLINE void write_row(const location_t here, const offset_t i, const pair_t z)
{
    if (IS_HELD(OUTPUT, i)) {
        write_stored(here, HELD_OFFSET(OUTPUT, i), 0, z);
    }
}

INLINE scalar_t read_real(const location_t here, const offset_t i)
{
    const bool reverses = IS_SINE && INPUT_VIEW == TF_VIEW_TYPE_3;
    const bool alternates =
        IS_SINE && (INPUT_VIEW == TF_VIEW_TYPE_2 || INPUT_VIEW == TF_VIEW_TYPE_4);
    const offset_t place = reverses ? INPUT_VIEW_LENGTH - 1 - i : i;
    const scalar_t x = read_row(here, place).x;
    return alternates && i % 2 != 0 ? -x : x;
}

INLINE void write_real(const location_t here, const offset_t i, const scalar_t y)
{
    const bool reverses =
        IS_SINE && (OUTPUT_VIEW == TF_VIEW_TYPE_2 || OUTPUT_VIEW == TF_VIEW_TYPE_4);
    const bool alternates = IS_SINE && OUTPUT_VIEW == TF_VIEW_TYPE_3;
    const offset_t place = reverses ? OUTPUT_VIEW_LENGTH - 1 - i : i;
    write_row(here, place, (pair_t)(alternates && i % 2 != 0 ? -y : y, 0));
}

/* The even indices going up, then the odd ones coming down. */
INLINE offset_t there_and_back(const offset_t n, const offset_t length)
{
    return min(2 * n, 2 * (length - n) - 1);
}

INLINE pair_t turned(const pair_t z, const pair_t root)
{
    return (pair_t)(z.x * root.x - z.y * root.y, z.x * root.y + z.y * root.x);
}

/* The weight that makes a cosine transform orthogonal, for an output at one of its edges. */
INLINE scalar_t edge_weight(const location_t here, const bool is_edge)
{
    (void)here;
    return IS_ORTHOGONAL && is_edge ? SQRT_HALF : 1;
}

INLINE scalar_t inverse_edge_weight(const location_t here, const bool is_edge)
{
    (void)here;
    return IS_ORTHOGONAL && is_edge ? 2 * SQRT_HALF : 1;
}

INLINE scalar_t read_extended(const location_t here, const offset_t n)
{
    const offset_t last = INPUT_VIEW_LENGTH - 1;
    if (!IS_SINE) {
        const offset_t i = min(n, 2 * last - n);
        return SETTLED(read_real(here, i) * inverse_edge_weight(here, i == 0 || i == last));
    }
    const offset_t i = min(n, 2 * (last + 2) - n) - 1;
    const scalar_t x = read_real(here, clamp(i, (offset_t)0, last));
    return i < 0 || i > last ? 0 : n > last + 1 ? -x : x;
}

/* x[k] and x[L-k], where x[L] is 0. Only a callback minds a second read, and it saves a branch. */
INLINE pair_t read_mirrored(const location_t here, const offset_t k)
{
    const offset_t length = INPUT_VIEW_LENGTH;
    const scalar_t x = read_real(here, k);
    const bool is_known = INPUT_STORAGE == TF_STORAGE_CALLBACK && (k == 0 || 2 * k == length);
    const scalar_t mirror = is_known ? x : read_real(here, min(length - k, length - 1));
    return (pair_t)(x, k == 0 ? 0 : mirror);
}

INLINE void write_mirrored(const location_t here, const offset_t k, const scalar_t y,
                           const scalar_t mirror)
{
    write_real(here, k, y);
    if (k != 0 && 2 * k != OUTPUT_VIEW_LENGTH) {
        write_real(here, OUTPUT_VIEW_LENGTH - k, mirror);
    }
}

INLINE pair_t read_view(const location_t here, const offset_t n)
{
    const offset_t length = INPUT_VIEW_LENGTH;
    TABLE const pair_t *roots = here.tables + INPUT_ROOTS_TABLE;
    if (INPUT_VIEW == TF_VIEW_PADDED) {
        return read_row(here, ROW_INDEX(INPUT, n, false));
    }
    if (INPUT_VIEW == TF_VIEW_TYPE_1) {
        return (pair_t)(read_extended(here, n), 0);
    }
    if (INPUT_VIEW == TF_VIEW_TYPE_2) {
        return (pair_t)(read_real(here, there_and_back(n, length)), 0);
    }
    if (INPUT_VIEW == TF_VIEW_TYPE_3) {
        return turned(read_mirrored(here, n) * inverse_edge_weight(here, n == 0), roots[n]);
    }
    if (INPUT_VIEW == TF_VIEW_TYPE_4 && INPUT_VIEW_LENGTH % 2 == 0) {
        const pair_t z = (pair_t)(read_real(here, 2 * n), read_real(here, length - 1 - 2 * n));
        return turned(z, roots[n]);
    }
    if (INPUT_VIEW == TF_VIEW_TYPE_4) {
        const scalar_t x = read_real(here, there_and_back(n, length));
        return SETTLED(roots[n] * (2 * n < length ? x : -x));
    }
    return read_mirrored(here, n) * (pair_t)(1, -1); /* An inverse runs on conjugates. */
}

INLINE void write_view(const location_t here, const offset_t n, const pair_t z)
{
    const offset_t length = OUTPUT_VIEW_LENGTH;
    TABLE const pair_t *roots = here.tables + OUTPUT_ROOTS_TABLE;
    if (OUTPUT_VIEW == TF_VIEW_PADDED) {
        write_row(here, ROW_INDEX(OUTPUT, n, true), z);
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_1 && IS_SINE) {
        if (n > 0 && n <= length) {
            write_real(here, n - 1, -z.y);
        }
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_1) {
        write_real(here, n, z.x * edge_weight(here, n == 0 || n == length - 1));
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_2) {
        const pair_t y = 2 * turned(z, roots[n]);
        write_mirrored(here, n, y.x * edge_weight(here, n == 0), -y.y);
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_3) {
        write_real(here, there_and_back(n, length), z.x);
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_4 && OUTPUT_VIEW_LENGTH % 2 == 0) {
        const pair_t y = 2 * turned(z, roots[n]);
        write_real(here, 2 * n, y.x);
        write_real(here, length - 1 - 2 * n, -y.y);
    } else if (OUTPUT_VIEW == TF_VIEW_TYPE_4) {
        write_real(here, n, 2 * turned(z, roots[n]).x);
    } else if (OUTPUT_VIEW == TF_VIEW_HARTLEY) {
        const pair_t scaled = SETTLED(z);
        write_mirrored(here, n, scaled.x - scaled.y, scaled.x + scaled.y);
    } else {
        write_mirrored(here, n, z.x, z.y);
    }
}
