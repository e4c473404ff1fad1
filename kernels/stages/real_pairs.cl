/* Template: the stage that tangles or untangles an even real length (see math/real.cl), in place of
 * stages/butterflies.cl. It goes between rows of M complex bins and rows of M + 1. In a convolution
 * it does both, with the filter in between, and leaves conjugates as convolve() in
 * stages/butterflies.cl does.
 *
 * Task (row, k), for k <= M / 2, reads bin k of its row and bin M - k of the row's mirror image,
 * and writes the same two. In rows of M bins, bin M is bin 0. */

enum { OF_STAGE(M) = REAL_LENGTH / 2 };

typedef struct {
    uint row;
    uint mirror;
    uint k;
    bool is_edge; /* k is 0. */
} OF_STAGE(pair);

/* Tasks go row by row. Where those with k = 0 have more to load, they come last instead, so that
 * they hold up only each other. */
INLINE OF_STAGE(pair) OF_STAGE(place)(const uint number)
{
    enum { PAIRS = OF_STAGE(M) / 2 + 1, ROW_COUNT = BUTTERFLIES / PAIRS };
    enum { ZEROS_LAST = TANGLES && !READS_TILE && ROW_COUNT > 1 && PAIRS > 1 };
    enum { PER_ROW = PAIRS - ZEROS_LAST };
    uint row = ROW_COUNT > 1 ? number / PER_ROW : 0;
    uint k = number - row * PER_ROW + ZEROS_LAST;
    const bool is_edge = ZEROS_LAST ? number >= ROW_COUNT * PER_ROW : k == 0;
    if (ZEROS_LAST && is_edge) {
        row = number - ROW_COUNT * PER_ROW;
        k = 0;
    }
    const OF_STAGE(pair) pair = {row, mirror_row(row), k, is_edge};
    return pair;
}

/* Columns 0 and M of a real signal's spectrum are their own mirror images. What the input holds
 * beyond that is dropped, as NumPy drops it. */
INLINE void OF_STAGE(symmetrise)(const location_t here, local cell_t *cells,
                                 const OF_STAGE(pair) pair, complex_t *values)
{
    enum { M = OF_STAGE(M) };
    if (pair.is_edge && pair.row == pair.mirror) {
        values[0] = real_part(values[0]);
        values[1] = real_part(values[1]);
    } else if (pair.is_edge) {
        const complex_t first = OF_STAGE(fetch)(here, cells, pair.mirror * (M + 1), 0);
        const complex_t last = OF_STAGE(fetch)(here, cells, pair.row * (M + 1) + M, 0);
        values[0] = symmetric_part(values[0], first);
        values[1] = symmetric_part(values[1], last);
    }
}

INLINE void OF_STAGE(gather)(const location_t here, local cell_t *cells, const uint number,
                             complex_t *values)
{
    enum { M = OF_STAGE(M), ROW = M + !UNTANGLES };
    const OF_STAGE(pair) pair = OF_STAGE(place)(number);
    const uint opposite = UNTANGLES && pair.is_edge ? 0 : M - pair.k;
    values[0] = OF_STAGE(fetch)(here, cells, pair.row * ROW + pair.k, 0);
    values[1] = OF_STAGE(fetch)(here, cells, pair.mirror * ROW + opposite, 0);
    if (!UNTANGLES && READS_TILE) {
        OF_STAGE(symmetrise)(here, cells, pair, values);
    }
}

INLINE void OF_STAGE(transform)(const location_t here, local cell_t *cells, const uint number,
                                complex_t *values)
{
    const OF_STAGE(pair) pair = OF_STAGE(place)(number);
    const complex_t w = broadcast_entry(here.tables + REAL_ROOTS_TABLE, pair.k);
    /* The tile may have changed by now, but device memory has not, and its loads are under way. */
    if (TANGLES && !READS_TILE) {
        OF_STAGE(symmetrise)(here, cells, pair, values);
    }
    if (UNTANGLES) {
        untangle(values, w);
    }
    if (UNTANGLES && TANGLES) {
        filter_pair(here, pair.k, OF_STAGE(M), values);
    }
    if (TANGLES) {
        tangle(values, w);
    }
}

INLINE void OF_STAGE(scatter)(const location_t here, local cell_t *cells, const uint number,
                              const complex_t *values)
{
    enum { M = OF_STAGE(M), ROW = M + !TANGLES };
    const OF_STAGE(pair) pair = OF_STAGE(place)(number);
    OF_STAGE(put)(here, cells, pair.row * ROW + pair.k, 0, values[0]);
    /* The mirror image's middle bin has a task of its own, and so has its bin 0. */
    if (2 * pair.k != M && !(TANGLES && pair.is_edge)) {
        OF_STAGE(put)(here, cells, pair.mirror * ROW + M - pair.k, 0, values[1]);
    }
}
