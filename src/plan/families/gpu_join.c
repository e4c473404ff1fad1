/* Lays out the data that joined passes hand to each other: see kernels/io/exchange.cl. */
#include "base/numbers.h"
#include "plan/families/gpu.h"
#include "plan/model/cost.h"

enum { BANK_BYTES = 128 };

/* The scalars between the points of one axis. Behind a view that is not the shape's stride. */
static uint64_t point_stride(const tf_shape *shape, int axis, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    return (uint64_t)(side->view.kind ? side->view.stride : shape->axes[axis].strides[end]);
}

/* What the reader steps over from one point of a column, or from one of its rows, to the next. */
static uint64_t row_of(const tf_shape *reader)
{
    return tf_shape_has_columns(reader, TF_INPUT)
               ? point_stride(reader, reader->rank - 1, TF_INPUT)
               : (uint64_t)reader->loops[0].axis.strides[TF_INPUT];
}

/* Whether a step along the axes never runs over the end of a row. Its rows and its columns are then
 * constants. A view or a fold takes no such steps. */
static bool keeps_to_rows(const tf_shape *shape, tf_end end, uint64_t row)
{
    const tf_side *side = &shape->sides[end];
    uint64_t along_axes = 0;
    uint64_t along_loops = 0;
    for (int i = 0; i < shape->rank; i++) {
        along_axes += (tf_shape_side_length(shape, i, end) - 1) *
                      ((uint64_t)shape->axes[i].strides[end] % row);
    }
    for (const tf_loop *loop = shape->loops; loop < shape->loops + shape->loop_count; loop++) {
        along_loops +=
            (tf_loop_length(loop, shape->batch) - 1) * ((uint64_t)loop->axis.strides[end] % row);
    }
    const uint64_t width = side->format == TF_FORMAT_INTERLEAVED ? 1 : 2;
    return side->view.kind || side->fold || along_axes == 0 ||
           along_axes + along_loops + (width - 1) * (uint64_t)side->imag_shift < row;
}

/* Whether each of the reader's transforms is one row, or one column, of a chunk. */
static bool can_distribute(const tf_pass *reader, uint64_t row)
{
    const tf_shape *shape = &reader->shape;
    const tf_side *side = &shape->sides[TF_INPUT];
    const tf_axis *across = &shape->loops[0].axis;
    const bool has_columns = tf_shape_has_columns(shape, TF_INPUT);
    const uint64_t stride = (uint64_t)across->strides[TF_INPUT];
    uint64_t reach = side->view.kind ? 0 : (uint64_t)side->imag_shift;
    bool is_whole = !side->fold && !side->bound && !(side->view.kind && shape->loops[0].is_digit) &&
                    reader->link.chunk_slots <= across->length;
    for (int i = 0; i < shape->rank; i++) {
        const uint64_t length = side->view.kind ? tf_view_stored(&side->view)
                                                : tf_shape_side_length(shape, i, TF_INPUT);
        is_whole = is_whole && (!has_columns || point_stride(shape, i, TF_INPUT) % row == 0);
        reach += (length - 1) * point_stride(shape, i, TF_INPUT);
    }
    return is_whole && (has_columns ? reader->link.chunk_slots * stride <= row &&
                                          (uint64_t)side->imag_shift % row == 0
                                    : reach < row);
}

/* Work-items that touch short runs of neighbouring rows would all meet in the same banks. */
static uint64_t gap_for(const tf_pass *pass, tf_end end, uint64_t columns)
{
    const uint64_t scalar_bytes = tf_scalar_bytes(pass->shape.precision);
    const uint64_t width = pass->shape.sides[end].format == TF_FORMAT_INTERLEAVED ? 2 : 1;
    const uint64_t run = (uint64_t)tf_stage_run_bytes(pass, end) / scalar_bytes;
    const uint64_t gap = tf_max(run / width, 1) * width;
    const bool collides = tf_gcd(columns, BANK_BYTES / scalar_bytes) > gap;
    return collides && !tf_shape_has_columns(&pass->shape, end) ? gap : 0;
}

/* Returns the scalars that each work-group holds, or 0 if there is no way to share them out. */
static uint64_t lay_out(tf_pass *writer, tf_pass *reader, uint32_t cluster)
{
    const uint64_t scalars = writer->link.ring_steps[TF_OUTPUT];
    const uint64_t row = tf_max(tf_min(row_of(&reader->shape), scalars), 1);
    const bool has_rows = keeps_to_rows(&writer->shape, TF_OUTPUT, row) &&
                          keeps_to_rows(&reader->shape, TF_INPUT, row);
    if (cluster > 1 && !(has_rows && can_distribute(reader, row))) {
        return 0;
    }
    const tf_side *side = &reader->shape.sides[TF_INPUT];
    const bool is_complex = side->format == TF_FORMAT_INTERLEAVED && !side->is_paired;
    reader->link.slot_bytes =
        (uint32_t)(side->view.kind ? tf_view_stored(&side->view) * (is_complex ? 2 : 1) *
                                         tf_scalar_bytes(reader->shape.precision)
                                   : (uint64_t)tf_transform_bytes(&reader->shape, TF_INPUT));
    const bool by_columns = cluster > 1 && tf_shape_has_columns(&reader->shape, TF_INPUT);
    const uint64_t rows = cluster > 1 && !by_columns ? reader->slots : 0;
    const uint64_t columns =
        by_columns ? reader->slots * (uint64_t)reader->shape.loops[0].axis.strides[TF_INPUT] : row;
    const uint64_t gap =
        tf_max(by_columns ? 0 : gap_for(writer, TF_OUTPUT, row), gap_for(reader, TF_INPUT, row));
    if (cluster == 1 && (!has_rows || gap == 0)) {
        return scalars;
    }
    writer->link.exchanges[TF_OUTPUT] = reader->link.exchanges[TF_INPUT] =
        (tf_exchange){(uint32_t)row, (uint32_t)rows, (uint32_t)columns, (uint32_t)(columns + gap)};
    return (rows ? rows : tf_divide_up(scalars, row)) * (columns + gap);
}

const char *tf_join_passes(tf_launch *launch, tf_pass *passes, const tf_facts *facts)
{
    const uint32_t cluster = launch->cluster = launch->chunk_turns;
    if (cluster > tf_max(facts->max_cluster, 1)) {
        return facts->max_cluster ? "the joined passes need a larger cluster than the device has"
                                  : "the joined passes need a cluster, and there are none here";
    }
    uint64_t cells = 0;
    for (tf_pass *pass = passes; pass < passes + launch->pass_count; pass++) {
        const bool is_even = cluster == 1 ? pass->slots == pass->link.chunk_slots
                                          : pass->slots > 1 || pass->link.chunk_tiles == cluster;
        const uint64_t scalars = pass > passes ? lay_out(pass - 1, pass, cluster) : 1;
        if (!is_even || scalars == 0) {
            return "the tiles of the joined passes do not hold the same data";
        }
        cells = tf_max(cells, tf_divide_up(scalars, 2));
    }
    /* The first stage of Rader's algorithm fills these while others still read the exchange. */
    uint64_t all = tf_max(cells, launch->tile_cells);
    for (tf_pass *pass = passes; pass < passes + launch->pass_count; pass++) {
        if (pass->shape.method->keeps_zero) {
            pass->spare_cells = (uint32_t)tf_max(pass->spare_cells, cells);
            all = tf_max(all, (uint64_t)pass->spare_cells + pass->slots);
        }
    }
    all += cluster > 1; /* For counting what arrives. */
    launch->tile_cells = (uint32_t)all;
    return all * tf_pass_cell_bytes(passes) > tf_usable_local_bytes(facts)
               ? "the joined passes need more than the device's local memory"
               : NULL;
}
