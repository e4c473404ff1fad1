/* The tile in local memory, through which one stage hands its values to the next.
 *
 * Each exchange has a layout of its own. Point p of a slot lies in cell
 *
 *     base + slot * pitch + p + p / block * gap.
 *
 * The gaps spread the work-items over the banks. The planner picks `block` so that the points of
 * one butterfly stay a constant distance apart. */

#if LANES == 1
/* One type for both parts makes a cell one access. */
typedef pair_t cell_t;

INLINE cell_t to_cell(const complex_t z)
{
    return (pair_t)(z.re, z.im);
}

INLINE complex_t from_cell(const cell_t cell)
{
    return broadcast(cell);
}
#else
typedef complex_t cell_t;
#define to_cell(z) (z)
#define from_cell(cell) (cell)
#endif

INLINE local cell_t *cell_of(local cell_t *cells, const uint base, const uint pitch,
                             const uint block, const uint gap, const uint slot, const uint first,
                             const uint delta)
{
    return cells + (base + slot * pitch + first + first / block * gap) +
           (delta + delta / block * gap);
}
