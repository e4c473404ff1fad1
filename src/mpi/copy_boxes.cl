/* Copies boxes between arrays and messages. For each piece, and all indices i below its lengths:
 *
 *     target[target_start + target_offset + SUM i[a] * target_stride[a]] =
 *     source[source_start + source_offset + SUM i[a] * source_stride[a]]
 *
 * A row runs along dimension 2, and dimension 3 is the field. A work-group's three indices choose
 * the piece, a range of its rows, and a range within each row.
 *
 * Expects element_t: an integer or a vector of them, as large as an element. */

typedef struct box_piece {
    ulong length[4];
    ulong source_offset;
    ulong source_stride[4];
    ulong target_offset;
    ulong target_stride[4];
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
    const ulong2 rows = own_range(piece.length[3] * piece.length[0] * piece.length[1], 1);
    const ulong2 columns = own_range(piece.length[2], 2);
    const ulong plane = rows.x / piece.length[1];
    ulong field = plane / piece.length[0];
    ulong i = plane - field * piece.length[0];
    ulong j = rows.x - plane * piece.length[1];
    for (ulong row = rows.x; row < rows.y; row++) {
        global const element_t *from = source + source_start + piece.source_offset +
                                       field * piece.source_stride[3] + i * piece.source_stride[0] +
                                       j * piece.source_stride[1];
        global element_t *to = target + target_start + piece.target_offset +
                               field * piece.target_stride[3] + i * piece.target_stride[0] +
                               j * piece.target_stride[1];
        /* A CPU's compiler makes vectors of the first loop. */
        if (piece.source_stride[2] == 1 && piece.target_stride[2] == 1) {
            for (ulong k = columns.x + get_local_id(0); k < columns.y; k += get_local_size(0)) {
                to[k] = from[k];
            }
        } else {
            for (ulong k = columns.x + get_local_id(0); k < columns.y; k += get_local_size(0)) {
                to[k * piece.target_stride[2]] = from[k * piece.source_stride[2]];
            }
        }
        j = j + 1 < piece.length[1] ? j + 1 : 0;
        i = j > 0 ? i : i + 1 < piece.length[0] ? i + 1 : 0;
        field += i == 0 && j == 0;
    }
}
