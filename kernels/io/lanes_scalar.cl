/* Moves a complex_t that holds one number between registers and memory. cpu/lanes_vector.cl has the
 * same functions for vectors. */

INLINE complex_t load(const location_t here, const point_t first, const point_t delta)
{
    return on_entry(here, broadcast(read_element(here, first, delta)));
}

INLINE void store(const location_t here, const point_t first, const point_t delta,
                  const complex_t z)
{
    write_element(here, first, delta, to_cell(on_exit(here, z)));
}

/* table[index] for lane 0; each further lane reads `step` entries on, but never past `last`. */
INLINE complex_t look_up(TABLE const pair_t *table, const index_t index, const index_t step,
                         const index_t last)
{
    (void)step;
    (void)last;
    return broadcast_entry(table, index);
}

/* z times the factor by which each lane's twiddle for this point differs from lane 0's. */
INLINE complex_t twist_lanes(const location_t here, const point_t point, const complex_t z)
{
    (void)here;
    (void)point;
    return z;
}
