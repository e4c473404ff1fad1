/* Template: a last stage that stores a cosine or sine transform of type III or IV in memory order,
 * in place of stages/butterflies.cl. write_view() scatters their outputs, and a GPU pays for each
 * part of a sector that it writes. Here task i looks up the point that y[i] comes from: see
 * io/views.cl. The length is even, so each point holds two outputs. */

/* Which half of which point, as twice the point plus 1 for its imaginary part. */
INLINE uint OF_STAGE(source)(const uint i)
{
    if (OUTPUT_VIEW == TF_VIEW_TYPE_3) {
        return i % 2 == 0 ? i / 2 : OUTPUT_VIEW_LENGTH - 1 - i / 2;
    }
    return i % 2 == 0 ? i : OUTPUT_VIEW_LENGTH - i;
}

INLINE void OF_STAGE(gather)(const location_t here, local cell_t *cells, const uint i,
                             complex_t *values)
{
    values[0] = on_exit(here, OF_STAGE(fetch)(here, cells, OF_STAGE(source)(i) / 2, 0));
}

INLINE void OF_STAGE(transform)(const location_t here, local cell_t *cells, const uint i,
                                complex_t *values)
{
    (void)cells;
    if (OUTPUT_VIEW == TF_VIEW_TYPE_4) {
        const complex_t root =
            broadcast_entry(here.tables + OUTPUT_ROOTS_TABLE, OF_STAGE(source)(i) / 2);
        values[0] = conjugate(scale(multiply(values[0], root), 2));
    }
}

INLINE void OF_STAGE(scatter)(const location_t here, local cell_t *cells, const uint i,
                              const complex_t *values)
{
    (void)cells;
    write_real(here, (offset_t)i, OF_STAGE(source)(i) % 2 == 0 ? values[0].re : values[0].im);
}
