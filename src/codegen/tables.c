/* Computes a pass's tables on the host, in higher precision, and rounds each entry once. The sines
 * of a device are too coarse for this. */
#include "base/chirp.h"
#include "base/numbers.h"
#include "base/os.h"
#include "codegen/emit.h"
#include "plan/views.h"

#include <stdlib.h>

enum { POINTS_PER_THREAD = 1 << 15 };

typedef struct block {
    const tf_pass *pass;
    void *data;
    bool is_f64;
} block;

static inline void set_scalar(const block *tables, uint64_t index, double value)
{
    if (tables->is_f64) {
        ((double *)tables->data)[index] = value;
    } else {
        ((float *)tables->data)[index] = (float)value;
    }
}

static inline void set(const block *tables, uint64_t index, tf_complex value)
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
static tf_complex entry(const tf_pass *pass, tf_table table, uint64_t k)
{
    const tf_shape *shape = &pass->shape;
    switch (table) {
    case TF_TABLE_FINE_ROOTS: {
        /* cos x - 1 = -2 sin^2 (x / 2), which loses no digits. */
        const tf_complex half = tf_root_of_unity(k, 2 * shape->root_order);
        return (tf_complex){-2 * half.im * half.im, 2 * half.re * half.im};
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
    default: {
        const tf_end end = table == TF_TABLE_INPUT_ROOTS ? TF_INPUT : TF_OUTPUT;
        const tf_view_roots roots = tf_view_get_roots(&shape->sides[end].view, end);
        return tf_root_of_unity(k * roots.step + roots.start, roots.order);
    }
    }
}

/* The factors of src/plan/algorithms/bluestein.c. */
typedef struct chirp_job {
    const block *tables;
    tf_end end;
} chirp_job;

static void fill_chirp(const void *argument, tf_share share)
{
    const chirp_job *job = argument;
    const tf_shape *shape = &job->tables->pass->shape;
    const tf_table_place place = job->tables->pass->tables[TF_TABLE_INPUT_CHIRP + job->end];
    const uint64_t n = shape->chirp_length;
    const int64_t shift = job->end == TF_INPUT ? -shape->chirp_shift : shape->chirp_shift;
    const tf_complex phase = tf_complex_conjugate(tf_chirp(tf_magnitude(shift), n));
    const uint64_t end = tf_share_start(share, place.length, 1);
    for (uint64_t k = tf_share_start(share, place.length, 0); k < end; k++) {
        tf_complex chirp = tf_chirp(tf_magnitude((int64_t)k + shift), n);
        if (job->end == TF_OUTPUT && shift != 0) {
            chirp = tf_complex_multiply(chirp, phase);
        } else if (shift > 0 && k > 0 && 2 * k != n) {
            chirp = (tf_complex){2 * chirp.re, 2 * chirp.im};
        }
        set(job->tables, place.start + k, chirp);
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
        const tf_complex root = tf_root_of_unity(point * (i % lanes) * weight, order);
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

_Static_assert(sizeof(tf_description) <= 2 * sizeof(float) * (TF_DESCRIPTION_LENGTH - 1) &&
                   (int)TF_DESCRIBED_LOOPS >= TF_MAX_LOOPS,
               "a description has room");

/* The rows that are computed: see tf_chirp_spectrum(). */
static uint64_t filter_points(const tf_pass *pass)
{
    const uint64_t row_length = tf_shape_fft_length(&pass->shape, 0);
    return (pass->tables[TF_TABLE_FILTER].length / row_length / 2 + 1) * row_length;
}

typedef struct filter_copy {
    const block *tables;
    const tf_complex *computed;
} filter_copy;

/* In the order of src/plan/algorithms/convolve.c. */
static void copy_filter(const void *job, tf_share share)
{
    const filter_copy *copy = job;
    const tf_pass *pass = copy->tables->pass;
    const tf_table_place place = pass->tables[TF_TABLE_FILTER];
    const uint64_t points = filter_points(pass);
    const uint64_t row_length = tf_shape_fft_length(&pass->shape, 0);
    const uint64_t last = place.length + row_length - 1;
    const uint64_t shift = tf_magnitude(pass->shape.chirp_shift);
    const uint64_t end = tf_share_start(share, place.length, 1);
    for (uint64_t i = tf_share_start(share, place.length, 0); i < end; i++) {
        tf_complex value = copy->computed[i < points ? i : last - i];
        if (shift > 0) {
            const uint64_t bin = i / row_length + i % row_length * (place.length / row_length);
            const tf_complex turn =
                tf_root_of_unity(tf_product_modulo(bin, shift, place.length), place.length);
            value = tf_complex_multiply(
                value, pass->shape.chirp_shift < 0 ? turn : tf_complex_conjugate(turn));
        }
        set(copy->tables, place.start + i, value);
    }
}

static tunefft_status fill_filter(const block *tables)
{
    const tf_shape *shape = &tables->pass->shape;
    const uint64_t points = filter_points(tables->pass);
    tf_complex *filter = calloc(points, sizeof *filter);
    if (!filter) {
        return TF_OUT_OF_MEMORY();
    }
    const tunefft_status status =
        shape->method->make_filter(shape, filter, index_table(tables, TF_TABLE_POWERS),
                                   index_table(tables, TF_TABLE_LOGARITHMS));
    tf_work_in_shares(copy_filter, &(filter_copy){tables, filter}, points / POINTS_PER_THREAD);
    free(filter);
    return status;
}

uint64_t tf_table_bytes(const tf_pass *pass)
{
    return 2 * tf_max(pass->table_length, 1) * tf_scalar_bytes(pass->shape.precision);
}

uint64_t tf_table_workspace_bytes(const tf_pass *pass)
{
    return pass->tables[TF_TABLE_FILTER].length ? filter_points(pass) * sizeof(tf_complex) : 0;
}

tunefft_status tf_fill_tables(const tf_pass *pass, double row_scale, void *tables)
{
    static const tf_table simple[] = {TF_TABLE_FINE_ROOTS,  TF_TABLE_COARSE_ROOTS,
                                      TF_TABLE_STEP_ROOTS,  TF_TABLE_REAL_ROOTS,
                                      TF_TABLE_INPUT_ROOTS, TF_TABLE_OUTPUT_ROOTS};
    const block filled = {pass, tables, pass->shape.precision == TUNEFFT_F64};
    for (int i = 0; i < pass->stage_count; i++) {
        fill_twiddles(&filled, &pass->stages[i]);
    }
    for (int i = 0; i < TF_COUNT(simple); i++) {
        const tf_table_place *place = &pass->tables[simple[i]];
        for (uint64_t k = 0; k < place->length; k++) {
            set(&filled, place->start + k, entry(pass, simple[i], k));
        }
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT && pass->shape.chirp_length > 0; end++) {
        tf_work_in_shares(fill_chirp, &(chirp_job){&filled, end},
                          pass->tables[TF_TABLE_INPUT_CHIRP + end].length / POINTS_PER_THREAD);
    }
    fill_lane_roots(&filled);
    if (pass->is_general) {
        tf_describe_pass(pass, tables);
        set(&filled, TF_DESCRIPTION_LENGTH - 1, (tf_complex){row_scale, row_scale});
    }
    TF_TRY(pass->tables[TF_TABLE_FILTER].length ? fill_filter(&filled) : TUNEFFT_OK);
    return pass->tables[TF_TABLE_SWEEPS].length
               ? tf_fill_sweeps(pass, index_table(&filled, TF_TABLE_POWERS),
                                index_table(&filled, TF_TABLE_LOGARITHMS),
                                (tf_sweep *)index_table(&filled, TF_TABLE_SWEEPS))
               : TUNEFFT_OK;
}
