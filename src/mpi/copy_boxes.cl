/* Copies boxes between arrays and messages. For each piece, and all (i, j, k) below its lengths:
 *
 *     target[target_start + target_offset + i * target_stride[0] + j * target_stride[1] + k] =
 *     source[source_start + source_offset + i * source_stride[0] + j * source_stride[1] + k]
 *
 * A work-group's three indices choose the piece, a range of its rows (i, j), and a range of k.
 *
 * Expects element_t: an integer vector of a complex number's size. */

typedef struct box_piece {
    ulong length[3];
    ulong source_offset;
    ulong source_stride[2];
    ulong target_offset;
    ulong target_stride[2];
} box_piece;

/* The start and the end of this work-group's part of `count` items. */
static ulong2 own_range(ulong count, uint dimension)
{
    const ulong each = (count + get_num_groups(dimension) - 1) / get_num_groups(dimension);
    const ulong start = each * get_group_id(dimension);
    return (ulong2)(start, min(start + each, count));
}

kernel void copy_boxes(global const element_t *restrict source, ulong source_start,
                       global element_t *restrict target, ulong target_start,
                       global const box_piece *restrict pieces, ulong first_piece)
{
    const box_piece piece = pieces[first_piece + get_group_id(0)];
    const ulong2 rows = own_range(piece.length[0] * piece.length[1], 1);
    const ulong2 columns = own_range(piece.length[2], 2);
    ulong i = rows.x / piece.length[1];
    ulong j = rows.x - i * piece.length[1];
    for (ulong row = rows.x; row < rows.y; row++) {
        global const element_t *from = source + source_start + piece.source_offset +
                                       i * piece.source_stride[0] + j * piece.source_stride[1];
        global element_t *to = target + target_start + piece.target_offset +
                               i * piece.target_stride[0] + j * piece.target_stride[1];
        for (ulong k = columns.x + get_local_id(0); k < columns.y; k += get_local_size(0)) {
            to[k] = from[k];
        }
        if (++j == piece.length[1]) {
            j = 0;
            i++;
        }
    }
}
