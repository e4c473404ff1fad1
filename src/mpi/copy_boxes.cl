/* Copies boxes from the source to messages, from messages to the target, or from the source to the
 * target. For each piece, and all indices i below its lengths:
 *
 *     to[to_offset + SUM i[a] * to_stride[a]] = from[from_offset + SUM i[a] * from_stride[a]]
 *
 * A row runs along dimension 2, and dimension 3 is the field. Work-group number
 * (p * row_ranges + r) * row_parts + c takes range r of the rows of piece p, and part c of each.
 *
 * Expects element_t: an integer or a vector of them, as large as an element. */

typedef struct box_piece {
    ulong length[4];
    ulong from_message;
    ulong from_offset;
    ulong from_stride[4];
    ulong to_message;
    ulong to_offset;
    ulong to_stride[4];
} box_piece;

/* The start and the end of one of the equal parts of `count` items. */
static ulong2 part_of(ulong count, ulong part, ulong parts)
{
    const ulong each = (count + parts - 1) / parts;
    return (ulong2)(each * part, min(each * part + each, count));
}

kernel void copy_boxes(global const element_t *source, global element_t *target,
                       global element_t *messages, global const box_piece *pieces,
                       ulong source_start, ulong target_start, ulong first_piece, ulong row_ranges,
                       ulong row_parts)
{
    const ulong range = get_group_id(0) / row_parts;
    const box_piece piece = pieces[first_piece + range / row_ranges];
    const ulong2 rows = part_of(piece.length[3] * piece.length[0] * piece.length[1],
                                range % row_ranges, row_ranges);
    const ulong2 columns = part_of(piece.length[2], get_group_id(0) % row_parts, row_parts);
    global const element_t *from =
        (piece.from_message ? messages : source + source_start) + piece.from_offset;
    global element_t *to = (piece.to_message ? messages : target + target_start) + piece.to_offset;
    const ulong plane = rows.x / piece.length[1];
    ulong field = plane / piece.length[0];
    ulong i = plane - field * piece.length[0];
    ulong j = rows.x - plane * piece.length[1];
    for (ulong row = rows.x; row < rows.y; row++) {
        global const element_t *in = from + field * piece.from_stride[3] +
                                     i * piece.from_stride[0] + j * piece.from_stride[1];
        global element_t *out =
            to + field * piece.to_stride[3] + i * piece.to_stride[0] + j * piece.to_stride[1];
        /* A CPU's compiler makes vectors of the first loop. */
        if (piece.from_stride[2] == 1 && piece.to_stride[2] == 1) {
            for (ulong k = columns.x + get_local_id(0); k < columns.y; k += get_local_size(0)) {
                out[k] = in[k];
            }
        } else {
            for (ulong k = columns.x + get_local_id(0); k < columns.y; k += get_local_size(0)) {
                out[k * piece.to_stride[2]] = in[k * piece.from_stride[2]];
            }
        }
        j = j + 1 < piece.length[1] ? j + 1 : 0;
        i = j > 0 ? i : i + 1 < piece.length[0] ? i + 1 : 0;
        field += i == 0 && j == 0;
    }
}
