/* Template: how a stage reads and writes its points.
 *
 * The first stage reads from device memory and the last one writes to it. All else goes through the
 * tile. A map changes values on the way, which is how real data and prime lengths get by without a
 * pass of their own. */

INLINE complex_t OF_STAGE(fetch)(const location_t here, local cell_t *cells, const uint first,
                                 const uint delta)
{
    return READS_MEMORY ? load(here, first, delta)
                        : from_cell(*cell_of(cells, READ_LAYOUT, here.slot, first, delta));
}

INLINE void OF_STAGE(put)(const location_t here, local cell_t *cells, const uint first,
                          const uint delta, const complex_t z)
{
    if (WRITES_MEMORY) {
        store(here, first, delta, z);
    } else {
        *cell_of(cells, WRITE_LAYOUT, here.slot, first, delta) = to_cell(z);
    }
}

/* Odd real lengths, inverse. h = Re X + Im X is real, and if H is its forward transform, the signal
 * is x[n] = Re H[n] - Im H[n]. So one algorithm for real input serves both directions. */
INLINE complex_t OF_STAGE(read_hartley)(const location_t here, local cell_t *cells,
                                        const uint point)
{
    const uint mirror = REAL_LENGTH - point;
    const complex_t z = OF_STAGE(fetch)(here, cells, min(point, mirror), 0);
    const real_t im = point > mirror ? -z.im : z.im;
    return make(point == 0 ? z.re : z.re + im, (real_t)0);
}

INLINE void OF_STAGE(write_hartley)(const location_t here, local cell_t *cells, const uint point,
                                    const complex_t z)
{
    OF_STAGE(put)(here, cells, point, 0, make(z.re - z.im, (real_t)0));
    if (point != 0) {
        OF_STAGE(put)(here, cells, REAL_LENGTH - point, 0, make(z.re + z.im, (real_t)0));
    }
}

/* A stage that chirps has `first` below LENGTH / RADIX, so mostly `delta` alone decides. */
INLINE bool OF_STAGE(is_padding)(const location_t here, const uint first, const uint delta,
                                 const bool is_output)
{
    const index_t length = chirp_length(here, is_output);
    if ((ulong)(delta + LENGTH / RADIX) * POINT_WEIGHT <= length) {
        return false;
    }
    return (ulong)delta * POINT_WEIGHT >= length || element_number(here, first + delta) >= length;
}

/* Rader: with elements 1 .. N - 1 in the order of the powers of a generator, a DFT of prime length
 * is a convolution of length N - 1. Element 0 waits in a spare cell meanwhile. */
INLINE complex_t OF_STAGE(read_permuted)(const location_t here, local cell_t *cells,
                                         const uint first, const uint delta)
{
    TABLE const uint *powers = (TABLE const uint *)(here.tables + POWERS_TABLE);
    if (delta == 0 && first == 0) {
        cells[SPARE_CELLS + here.slot] = to_cell(OF_STAGE(fetch)(here, cells, 0, 0));
    }
    return OF_STAGE(fetch)(here, cells, (powers + first)[delta], 0);
}

INLINE complex_t OF_STAGE(read_unpermuted)(const location_t here, local cell_t *cells,
                                           const uint point)
{
    TABLE const uint *logarithms = (TABLE const uint *)(here.tables + LOGARITHMS_TABLE);
    return point == 0 ? from_cell(cells[SPARE_CELLS + here.slot])
                      : conjugate(OF_STAGE(fetch)(here, cells, logarithms[point], 0));
}

INLINE complex_t OF_STAGE(read)(const location_t here, local cell_t *cells, const uint first,
                                const uint delta)
{
    const uint point = first + delta;
    switch (READ_MAP) {
    case TF_MAP_CHIRP:
        if (OF_STAGE(is_padding)(here, first, delta, false)) {
            return zero();
        }
        return multiply(OF_STAGE(fetch)(here, cells, first, delta), chirp(here, point, false));
    case TF_MAP_HARTLEY:
        return OF_STAGE(read_hartley)(here, cells, point);
    case TF_MAP_PERMUTE:
        return OF_STAGE(read_permuted)(here, cells, first, delta);
    case TF_MAP_UNPERMUTE:
        return OF_STAGE(read_unpermuted)(here, cells, point);
    default:
        return OF_STAGE(fetch)(here, cells, first, delta);
    }
}

INLINE void OF_STAGE(write)(const location_t here, local cell_t *cells, const uint first,
                            const uint delta, const complex_t z)
{
    const uint point = first + delta;
    if (WRITE_MAP == TF_MAP_HARTLEY) {
        OF_STAGE(write_hartley)(here, cells, point, z);
    } else if (WRITE_MAP != TF_MAP_CHIRP) {
        OF_STAGE(put)(here, cells, first, delta, z);
    } else if (!OF_STAGE(is_padding)(here, first, delta, true)) {
        const complex_t chirped = multiply(conjugate(z), chirp(here, point, true));
        OF_STAGE(put)(here, cells, first, delta, chirped);
    }
}
