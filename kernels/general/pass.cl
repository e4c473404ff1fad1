/* A general pass, which serves any shape of one axis. Each step goes over the whole tile, and the
 * description says which of them are needed:
 *
 *     read, tangle, chirp and twist, transform,
 *     filter, transform, chirp and twist, untangle, write
 *
 * A real transform of odd length is computed as a complex one. */

typedef enum { STEP_MIRROR, STEP_TANGLE, STEP_UNTANGLE, STEP_FILTER_PAIRS } pair_step_t;

/* The steps that take bin k together with bin `length - k`: see math/real.cl. */
INLINE void work_on_pairs(const call_t call, const tile_t tile, const pair_step_t step)
{
    location_t here = call.origin;
    const uint length = (uint)(step == STEP_MIRROR ? REAL_LENGTH : REAL_LENGTH / 2);
    const crew_t crew = crew_for(here, true, length / 2 + 1);
    global const pair_t *roots = here.tables + REAL_ROOTS_TABLE;
    FOR_EACH_SLOT
    {
        here = step == STEP_FILTER_PAIRS ? locate(call, tile.first_slot, slot) : here;
        FOR_EACH_POINT(0, length / 2 + 1)
        {
            local cell_t *low = point_at(tile, slot, point);
            local cell_t *high = point_at(tile, slot, length - point);
            complex_t bins[2] = {from_cell(*low)};
            if (step == STEP_MIRROR) {
                *(point ? high : low) = to_cell(point ? conjugate(bins[0]) : real_part(bins[0]));
                continue;
            }
            const complex_t w = broadcast_entry(roots, point);
            bins[1] = point == 0 && step != STEP_TANGLE ? bins[0] : from_cell(*high);
            if (step != STEP_TANGLE) {
                untangle(bins, w);
            } else if (point == 0) {
                bins[0] = real_part(bins[0]);
                bins[1] = real_part(bins[1]);
            }
            if (step == STEP_FILTER_PAIRS) {
                bins[0] = conjugate(filtered(here, point, bins[0]));
                bins[1] = conjugate(filtered(here, length - point, bins[1]));
            }
            if (step != STEP_UNTANGLE) {
                tangle(bins, w);
            }
            *high = to_cell(point == 0 && step == STEP_TANGLE ? zero() : bins[1]);
            *low = to_cell(bins[0]);
        }
    }
    wait_for_tile();
}

/* The products with a chirp and with the twiddles between passes, on the way in or out. */
INLINE void multiply_points(const call_t call, const tile_t tile, const bool is_leaving)
{
    location_t here = call.origin;
    const bool chirps = is_leaving ? CHIRPS_OUTPUT : CHIRPS_INPUT;
    const bool twists = is_leaving ? TWISTS_OUTPUT : TWISTS_INPUT;
    const index_t chirp_length = (index_t)CHIRP_LENGTH;
    if (!chirps && !twists) {
        return;
    }
    const crew_t crew = crew_for(here, true, tile.points);
    FOR_EACH_SLOT
    {
        here = locate(call, tile.first_slot, slot);
        FOR_EACH_POINT(0, tile.points)
        {
            local cell_t *cell = point_at(tile, slot, point);
            complex_t z = from_cell(*cell);
            if (chirps && element_number(here, point) < chirp_length) {
                z = multiply(is_leaving ? conjugate(z) : z, chirp(here, point));
            }
            if (twists) {
                z = multiply(z, long_root(here, here.position * point));
                z = LANES > 1 && LANE_WEIGHT != 0 ? twist_lanes(here, point, z) : z;
            }
            *cell = to_cell(z);
        }
    }
    wait_for_tile();
}

/* The second transform is the inverse: it runs on conjugates, which are turned back later. */
INLINE void filter_points(const call_t call, const tile_t tile)
{
    const crew_t crew = crew_for(call.origin, true, tile.points);
    FOR_EACH_SLOT
    {
        const location_t here = locate(call, tile.first_slot, slot);
        FOR_EACH_POINT(0, tile.points)
        {
            local cell_t *cell = point_at(tile, slot, point);
            *cell = to_cell(conjugate(filtered(here, point, from_cell(*cell))));
        }
    }
    wait_for_tile();
}

INLINE void JOIN(run_tile_, 0)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    const location_t here = call.origin;
    const index_t left = call.slot_end - min(first_slot, call.slot_end);
    tile_t tile = {cells,
                   first_slot,
                   (uint)min(left, (index_t)SLOTS),
                   (uint)TILE_POINTS,
                   (uint)(SLOTS * TILE_POINTS),
                   0};
    read_tile(call, tile);
    if (READS_BINS) {
        work_on_pairs(call, tile, HAS_PAIRS ? STEP_TANGLE : STEP_MIRROR);
    }
    multiply_points(call, tile, false);
    /* A loop, so that the code of all radices is there only once. */
    for (uint round = 0; round <= (uint)CONVOLVES; round++) {
        if (round == 1 && FILTERS_PAIRS) {
            work_on_pairs(call, tile, STEP_FILTER_PAIRS);
        } else if (round == 1) {
            filter_points(call, tile);
        }
        run_stages(here, tile, round == 1);
        tile.places = round == 0 ? (global const uint *)(here.tables + PLACES_TABLE) : 0;
    }
    multiply_points(call, tile, true);
    if (WRITES_BINS && HAS_PAIRS) {
        work_on_pairs(call, tile, STEP_UNTANGLE);
    }
    write_tile(call, tile);
}
