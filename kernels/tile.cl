/* The tile in local memory, through which one stage hands its values to the next.
 *
 * Each exchange has a layout of its own. Point p of a slot lies in cell
 *
 *     base + slot * pitch + p + p / block * gap.
 *
 * The gaps spread the work-items over the banks. The planner picks `block` so that the points of
 * one butterfly stay a constant distance apart.
 *
 * Expects: MIRROR_AXES(AXIS), a list of AXIS(length) for all axes but the fastest, fastest first.
 */

/* What a stage does to each value as it reads or writes it: see maps.cl. */
enum { MAP_NONE, MAP_CHIRP, MAP_HARTLEY, MAP_PERMUTE, MAP_UNPERMUTE, MAP_TANGLE, MAP_UNTANGLE };

INLINE local cell_t *cell_of(local cell_t *cells, const uint base, const uint pitch,
                             const uint block, const uint gap, const uint slot, const uint first,
                             const uint delta)
{
    return cells + (base + slot * pitch + first + first / block * gap) +
           (delta + delta / block * gap);
}

/* The row whose indices are the negatives of this one's, along all axes but the fastest. */
INLINE uint mirror_row(const uint row)
{
    uint mirror = 0;
    uint inside = 1;
#define MIRROR_AXIS(length)                                                                        \
    mirror += ((length)-row / inside % (length)) % (length)*inside;                                \
    inside *= (length);
    MIRROR_AXES(MIRROR_AXIS)
    return mirror;
}
