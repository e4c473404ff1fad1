/* Computes a pass's tables on the host, in higher precision, and rounds each entry once. The sines
 * of a device are too coarse for this. */
#include "base/host_fft.h"
#include "base/numbers.h"
#include "base/roots.h"
#include "codegen/emit.h"
#include "plan/views.h"

#include <stdlib.h>

typedef struct block {
    const tf_pass *pass;
    void *data;
} block;

static void set_scalar(const block *tables, uint64_t index, long double value)
{
    if (tables->pass->shape.precision == TUNEFFT_F64) {
        ((double *)tables->data)[index] = (double)value;
    } else {
        ((float *)tables->data)[index] = (float)value;
    }
}

static void set(const block *tables, uint64_t index, tf_root value)
{
    set_scalar(tables, 2 * index, value.re);
    set_scalar(tables, 2 * index + 1, value.im);
}

static void fill_twiddles(const block *tables, const tf_stage *stage)
{
    const tf_kernel *kernel = &tables->pass->kernel;
    const uint64_t rows = tf_stage_twiddle_rows(stage, kernel);
    const uint64_t span = tf_stage_used_span(stage);
    const tf_twiddle_steps steps = tf_stage_twiddle_steps(stage, kernel);
    for (uint64_t row = 0; row < rows; row++) {
        const uint64_t q = kernel->flags & TF_POWERS ? (uint64_t)1 << row : row + 1;
        for (uint64_t k = 0; k < span; k++) {
            set(tables, stage->twiddles_table + row * steps.row + k * steps.k,
                tf_root_of_unity(q * k, (uint64_t)stage->span * stage->radix));
        }
    }
}

/* The tables whose entry k is a function of k alone. */
static tf_root entry(const tf_pass *pass, tf_table table, uint64_t k)
{
    const tf_shape *shape = &pass->shape;
    switch (table) {
    case TF_TABLE_FINE_ROOTS: {
        /* cos x - 1 = -2 sin^2 (x / 2), which loses no digits. */
        const tf_root half = tf_root_of_unity(k, 2 * shape->root_order);
        return (tf_root){-2 * half.im * half.im, 2 * half.re * half.im};
    }
    case TF_TABLE_COARSE_ROOTS:
        return tf_root_of_unity(k << (unsigned)pass->fine_bits, shape->root_order);
    case TF_TABLE_STEP_ROOTS: {
        const tf_stage *stage = tf_pass_twisting_stage(pass);
        const uint64_t step = (uint64_t)(stage->length / stage->radix)
                              << (k / pass->tabled_positions);
        return tf_root_of_unity(k % pass->tabled_positions * step, shape->root_order);
    }
    case TF_TABLE_REAL_ROOTS:
        return tf_root_of_unity(k, 2 * shape->axes[shape->rank - 1].length);
    case TF_TABLE_INPUT_ROOTS:
    case TF_TABLE_OUTPUT_ROOTS: {
        const tf_end end = table == TF_TABLE_INPUT_ROOTS ? TF_INPUT : TF_OUTPUT;
        const tf_view_roots roots = tf_view_get_roots(&shape->sides[end].view, end);
        return tf_root_of_unity(k * roots.step + roots.start, roots.order);
    }
    default:
        return tf_chirp(k, shape->chirp_length);
    }
}

static void fill_lane_roots(const block *tables)
{
    const tf_pass *pass = tables->pass;
    const tf_table_place *place = &pass->tables[TF_TABLE_LANE_ROOTS];
    const bool spreads = pass->kernel.flags & TF_SPREAD;
    const uint64_t order = spreads ? pass->shape.axes[0].length : pass->shape.root_order;
    const uint64_t weight = spreads ? 1 : tf_pass_lane_weight(pass);
    const uint64_t lanes = pass->kernel.lanes;
    for (uint64_t i = 0; i < place->length; i++) {
        const uint64_t point = i / lanes;
        const tf_root root = tf_root_of_unity(point * (i % lanes) * weight, order);
        set_scalar(tables, 2 * (place->start + point * lanes) + i % lanes, root.re);
        set_scalar(tables, 2 * (place->start + point * lanes) + lanes + i % lanes, root.im);
    }
}

static uint32_t *index_table(const block *tables, tf_table table)
{
    const tf_pass *pass = tables->pass;
    const size_t words_per_entry = 2 * tf_scalar_bytes(pass->shape.precision) / sizeof(uint32_t);
    return (uint32_t *)tables->data + pass->tables[table].start * words_per_entry;
}

_Static_assert(sizeof(tf_description) <= 2 * sizeof(float) * TF_DESCRIPTION_LENGTH &&
                   (int)TF_DESCRIBED_LOOPS >= TF_MAX_LOOPS &&
                   (int)TF_DESCRIBED_STAGES >= TF_MAX_RADICES,
               "a description has room");

/* The last stage has the widest span and runs first, so it takes the lowest digit of a bin. */
static void fill_places(const block *tables)
{
    const tf_pass *pass = tables->pass;
    uint32_t *places = index_table(tables, TF_TABLE_PLACES);
    uint32_t known = 1;
    for (const tf_stage *stage = pass->stages + pass->stage_count - 1; known < pass->stages->points;
         stage--) {
        for (uint32_t bin = known; bin < known * stage->radix; bin++) {
            places[bin] = places[bin - known] + stage->span;
        }
        known *= stage->radix;
    }
}

/* In the order of src/plan/algorithms/convolve.c. */
static tunefft_status fill_filter(const block *tables)
{
    const tf_shape *shape = &tables->pass->shape;
    const tf_table_place *place = &tables->pass->tables[TF_TABLE_FILTER];
    tf_complex *filter = calloc(place->length, sizeof *filter);
    if (!filter) {
        return TF_OUT_OF_MEMORY();
    }
    const tunefft_status status =
        shape->method->make_filter(shape, filter, index_table(tables, TF_TABLE_POWERS),
                                   index_table(tables, TF_TABLE_LOGARITHMS));
    const uint64_t row_length = tf_shape_fft_length(shape, 0);
    for (uint64_t i = 0; i < place->length; i++) {
        const tf_complex bin =
            filter[i / row_length + i % row_length * (place->length / row_length)];
        set(tables, place->start + i, (tf_root){bin.re, bin.im});
    }
    free(filter);
    return status;
}

uint64_t tf_table_bytes(const tf_pass *pass)
{
    return 2 * tf_max(pass->table_length, 1) * tf_scalar_bytes(pass->shape.precision);
}

/* The filter, and the roots and the second array of its transform. */
uint64_t tf_table_workspace_bytes(const tf_pass *pass)
{
    return 3 * pass->tables[TF_TABLE_FILTER].length * sizeof(tf_complex);
}

tunefft_status tf_generate_tables(const tf_pass *pass, void **tables, size_t *bytes)
{
    static const tf_table simple[] = {
        TF_TABLE_FINE_ROOTS, TF_TABLE_COARSE_ROOTS, TF_TABLE_STEP_ROOTS,  TF_TABLE_REAL_ROOTS,
        TF_TABLE_CHIRP,      TF_TABLE_INPUT_ROOTS,  TF_TABLE_OUTPUT_ROOTS};
    *bytes = tf_table_bytes(pass);
    const block filled = {pass, calloc(*bytes, 1)};
    if (!filled.data) {
        return TF_OUT_OF_MEMORY();
    }
    for (int i = 0; i < pass->stage_count; i++) {
        fill_twiddles(&filled, &pass->stages[i]);
    }
    for (int i = 0; i < TF_COUNT(simple); i++) {
        const tf_table_place *place = &pass->tables[simple[i]];
        for (uint64_t k = 0; k < place->length; k++) {
            set(&filled, place->start + k, entry(pass, simple[i], k));
        }
    }
    fill_lane_roots(&filled);
    if (pass->is_general) {
        tf_describe_pass(pass, filled.data);
        fill_places(&filled);
    }
    const tunefft_status status =
        pass->tables[TF_TABLE_FILTER].length ? fill_filter(&filled) : TUNEFFT_OK;
    if (status != TUNEFFT_OK) {
        free(filled.data);
        return status;
    }
    *tables = filled.data;
    return TUNEFFT_OK;
}
