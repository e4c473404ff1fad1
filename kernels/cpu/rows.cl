/* Template: moves transforms that are rows of device memory into the lanes of the tile or out of
 * them, on a CPU. It is a faster form of a stage of radix 1.
 *
 * One vector from each of LANES rows makes a square. Its transpose holds, one after the other, the
 * real and the imaginary parts of a few points, each with one row in each lane.
 *
 * Behind a view or a callback, the vectors are put together from single points. Compilers can often
 * join those accesses again, as they could not across the rows. */

/* The scalars that a point takes in a vector. */
enum {
    OF_STAGE(WIDTH) = (READS_MEMORY ? INPUT_IS_PLAIN && INPUT_FORMAT == TF_FORMAT_REAL
                                    : OUTPUT_IS_PLAIN && OUTPUT_FORMAT == TF_FORMAT_REAL)
                          ? 1
                          : 2
};

INLINE real_t OF_STAGE(load_row)(const location_t here, const uint first)
{
    if (INPUT_IS_PLAIN) {
        return LOAD_VECTOR(here.input_re + input_offset(here, first));
    }
    if (INPUT_STORAGE == TF_STORAGE_F16 && !INPUT_VIEW &&
        (INPUT_JOINS || INPUT_FORMAT == TF_FORMAT_INTERLEAVED)) {
        return LOAD_HALVES((global const half *)here.input.re + here.input.offset +
                           input_offset(here, first));
    }
    scalar_t row[LANES];
    UNROLL
    for (uint i = 0; i < LANES; i += 2) {
        const pair_t z = read_element(here, first, i / 2);
        row[i] = z.x;
        row[i + 1] = z.y;
    }
    return JOIN(vload, LANES)(0, row);
}

INLINE void OF_STAGE(store_row)(const location_t here, const uint first, const real_t vector)
{
    if (OUTPUT_IS_PLAIN) {
        STORE_VECTOR(here.output_re + output_offset(here, first), vector);
    } else if (OUTPUT_STORAGE == TF_STORAGE_F16 && !OUTPUT_VIEW &&
               (OUTPUT_JOINS || OUTPUT_FORMAT == TF_FORMAT_INTERLEAVED)) {
        STORE_HALVES((global half *)here.output.re + here.output.offset +
                         output_offset(here, first),
                     vector);
    } else {
        scalar_t row[LANES];
        JOIN(vstore, LANES)(vector, 0, row);
        UNROLL
        for (uint i = 0; i < LANES; i += 2) {
            write_element(here, first, i / 2, (pair_t)(row[i], row[i + 1]));
        }
    }
}

INLINE void OF_STAGE(load_square)(const location_t here, local cell_t *cells, const uint first)
{
    enum { WIDTH = OF_STAGE(WIDTH) };
    real_t square[LANES];
    if (INPUT_STORAGE == TF_STORAGE_CALLBACK || INPUT_VIEW) {
        for (uint lane = 0; lane < LANES; lane++) {
            square[lane] = OF_STAGE(load_row)(lane_of(here, lane), first);
        }
    } else {
        UNROLL
        for (uint lane = 0; lane < LANES; lane++) {
            square[lane] = OF_STAGE(load_row)(lane_of(here, lane), first);
        }
    }
    transpose(square);
    UNROLL
    for (uint i = 0; i < LANES / WIDTH; i++) {
        const complex_t z = make(square[WIDTH * i], WIDTH == 2 ? square[WIDTH * i + 1] : (real_t)0);
        OF_STAGE(put)(here, cells, first, i, on_entry(here, z));
    }
}

INLINE void OF_STAGE(store_square)(const location_t here, local cell_t *cells, const uint first)
{
    enum { WIDTH = OF_STAGE(WIDTH) };
    real_t square[LANES];
    UNROLL
    for (uint i = 0; i < LANES; i++) {
        const complex_t z = on_exit(here, OF_STAGE(fetch)(here, cells, first, i / WIDTH));
        square[i] = i % WIDTH == 0 ? z.re : z.im;
    }
    transpose(square);
    if (OUTPUT_STORAGE == TF_STORAGE_CALLBACK || OUTPUT_VIEW) {
        for (uint lane = 0; lane < LANES; lane++) {
            OF_STAGE(store_row)(lane_of(here, lane), first, square[lane]);
        }
    } else {
        UNROLL
        for (uint lane = 0; lane < LANES; lane++) {
            OF_STAGE(store_row)(lane_of(here, lane), first, square[lane]);
        }
    }
}

INLINE void OF_STAGE(move_run)(const location_t here, local cell_t *cells, const uint start)
{
    enum { STEP = LANES / OF_STAGE(WIDTH) };
    const uint in_squares = here.lanes == LANES ? RUN / STEP * STEP : 0;
    for (uint i = 0; i < in_squares; i += STEP) {
        OF_STAGE(look_ahead)(here, (start + i) / STEP, (POINTS + STEP - 1) / STEP);
        if (READS_MEMORY) {
            OF_STAGE(load_square)(here, cells, start + i);
        } else {
            OF_STAGE(store_square)(here, cells, start + i);
        }
    }
    for (uint i = in_squares; i < RUN; i++) {
        OF_STAGE(put)(here, cells, start + i, 0, OF_STAGE(fetch)(here, cells, start + i, 0));
    }
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    for (uint slot = 0; slot < SLOTS && is_occupied(call, first_slot, slot); slot++) {
        const location_t here = locate(call, first_slot, slot);
        for (uint start = 0; start < POINTS; start += RUN) {
            OF_STAGE(move_run)(here, cells, start);
        }
    }
}
