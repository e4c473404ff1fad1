/* The long transform is compared at every point. Of the large batches, the rows are compared at
 * which a narrow index would first go wrong, and some thousands of others. */
#include "large.h"

#include <stdio.h>
#include <stdlib.h>

#include "device_data.h"
#include "four_step.h"
#include "support/layout.h"
#include "support/reference.h"
#include "support/verify.h"

enum { RANDOM_ROWS = 2000, NEIGHBOURS = 8, MAX_ROWS = RANDOM_ROWS + 16 * NEIGHBOURS };

/* One side of a packed problem on the device. */
typedef struct operand {
    layout shape;
    cl_mem real;
    cl_mem imag;
} operand;

/* A transform with its buffers. In place, the output has a shape only. */
typedef struct launch {
    tunefft_context *context;
    const tunefft_problem *problem;
    tunefft_direction direction;
    operand input;
    operand output;
    verdict *result;
} launch;

/* Far apart, since nearby seeds of random_at() give related streams. */
static uint64_t plane_seed(uint64_t number)
{
    return random_at(0, number);
}

static bool fill_operand(const launch *job, operand *data, uint64_t first_plane)
{
    const uint64_t count = (uint64_t)data->shape.highest + 1;
    return create_filled(job->context, count, plane_seed(first_plane), &data->real, job->result) &&
           (!data->shape.is_planar ||
            create_filled(job->context, count, plane_seed(first_plane + 1), &data->imag,
                          job->result));
}

/* The output starts as other random numbers, so that it is wrong wherever it is not written. */
static bool fill_launch(launch *job)
{
    const bool forward = job->direction == TUNEFFT_FORWARD;
    job->input.shape = layout_of(job->problem, forward ? SIDE_SIGNAL : SIDE_SPECTRUM, 0);
    job->output.shape = layout_of(job->problem, forward ? SIDE_SPECTRUM : SIDE_SIGNAL, 0);
    return fill_operand(job, &job->input, 0) &&
           (job->problem->placement == TUNEFFT_IN_PLACE || fill_operand(job, &job->output, 2));
}

static bool enqueue_launch(const launch *job, const tunefft_plan *plan)
{
    const tunefft_enqueue_options options = {.struct_size = sizeof options,
                                             .input_imag = job->input.imag,
                                             .output_imag = job->output.imag};
    cl_command_queue queue = NULL;
    tunefft_context_get_opencl(job->context, NULL, NULL, &queue);
    return verdict_take_status(job->result,
                               tunefft_enqueue(plan, job->direction, queue, job->input.real,
                                               job->output.real, &options, 0, NULL, NULL));
}

static void release_launch(const launch *job)
{
    const cl_mem buffers[] = {job->input.real, job->input.imag, job->output.real, job->output.imag};
    for (int i = 0; i < 4; i++) {
        if (buffers[i] != NULL) {
            clReleaseMemObject(buffers[i]);
        }
    }
}

/* ---- One long transform ---------------------------------------------------------------------- */

static void check_every_point(const launch *job, const tunefft_plan *plan)
{
    const uint64_t length = job->problem->shape[0];
    float *spectrum = allocate(2 * length, sizeof *spectrum);
    if (enqueue_launch(job, plan) &&
        read_floats(job->context, job->output.real, 0, 2 * length, spectrum, job->result)) {
        const double error =
            long_transform_error(spectrum, (unsigned)__builtin_ctzll(length), plane_seed(0));
        verdict_take_error(job->result, error, accuracy_bound(job->problem), 0);
    }
    free(spectrum);
}

/* ---- Large batches --------------------------------------------------------------------------- */

typedef struct sample {
    uint64_t rows[MAX_ROWS];
    uint64_t count;
} sample;

static void add_rows_around(sample *chosen, uint64_t middle, uint64_t batch)
{
    for (uint64_t i = 0; i < NEIGHBOURS; i++) {
        /* A row before the first wraps round, and is left out like one after the last. */
        const uint64_t row = middle + i - NEIGHBOURS / 2;
        if (row < batch) {
            chosen->rows[chosen->count++] = row;
        }
    }
}

static void choose_rows(const launch *job, unsigned shrink_bits, sample *chosen)
{
    const uint64_t batch = job->problem->batch;
    add_rows_around(chosen, NEIGHBOURS / 2, batch);
    add_rows_around(chosen, batch - NEIGHBOURS / 2, batch);
    /* Between these scalars lie 2^31 and 2^32 bytes, scalars and complex numbers. */
    for (unsigned bits = 29; bits <= 33; bits++) {
        const uint64_t scalar = UINT64_C(1) << (bits - shrink_bits);
        add_rows_around(chosen, scalar / (uint64_t)job->input.shape.strides[0], batch);
        add_rows_around(chosen, scalar / (uint64_t)job->output.shape.strides[0], batch);
    }
    for (uint64_t i = 0; i < RANDOM_ROWS; i++) {
        chosen->rows[chosen->count++] = random_at(job->direction, i) % batch;
    }
}

static wide_complex *read_rows(const launch *job, const operand *data, const sample *chosen)
{
    const layout *shape = &data->shape;
    const uint64_t scalars = (uint64_t)shape->strides[0];
    wide_complex *values = allocate(chosen->count * shape->points, sizeof *values);
    float *real = allocate(2 * scalars, sizeof *real);
    float *imag = shape->is_planar ? real + scalars : real + 1;
    for (uint64_t i = 0; i < chosen->count && job->result->ok; i++) {
        const uint64_t first = chosen->rows[i] * scalars;
        read_floats(job->context, data->real, first, scalars, real, job->result);
        if (shape->is_planar) {
            read_floats(job->context, data->imag, first, scalars, imag, job->result);
        }
        for (uint64_t j = 0; j < shape->points; j++) {
            const uint64_t position = j * (uint64_t)shape->element_scalars;
            values[i * shape->points + j] =
                (wide_complex){real[position], shape->is_complex ? imag[position] : 0};
        }
    }
    free(real);
    return values;
}

static void check_sampled_rows(const launch *job, const tunefft_plan *plan, unsigned shrink_bits)
{
    sample chosen = {0};
    choose_rows(job, shrink_bits, &chosen);
    wide_complex *input = read_rows(job, &job->input, &chosen);
    if (job->result->ok && enqueue_launch(job, plan)) {
        const bool in_place = job->problem->placement == TUNEFFT_IN_PLACE;
        const uint64_t points = job->output.shape.points;
        wide_complex *actual = read_rows(job, in_place ? &job->input : &job->output, &chosen);
        wide_complex *expected =
            reference_transform(job->problem, job->direction, chosen.count, input);
        for (uint64_t i = 0; i < chosen.count; i++) {
            const double error = relative_error(actual + i * points, expected + i * points, points);
            verdict_take_error(job->result, error, accuracy_bound(job->problem), chosen.rows[i]);
        }
        free(actual);
        free(expected);
    }
    free(input);
}

/* ---- The three problems ---------------------------------------------------------------------- */

static tunefft_problem large_problem(uint64_t index, unsigned shrink_bits)
{
    const tunefft_problem problems[LARGE_CHECKS] = {
        {.rank = 1, .shape = {UINT64_C(1) << (30 - shrink_bits)}, .directions = TUNEFFT_FORWARD},
        /* Planar, because few devices allow one buffer of 32 GiB. */
        {.rank = 1,
         .shape = {1024},
         .batch = ((UINT64_C(1) << 22U) + 4099) >> shrink_bits | 1U,
         .placement = TUNEFFT_IN_PLACE,
         .signal_format = TUNEFFT_PLANAR,
         .spectrum_format = TUNEFFT_PLANAR},
        /* More than 2^32 reals on one side, and 2^31 complex numbers on the other. */
        {.kind = TUNEFFT_REAL, .rank = 1, .shape = {800}, .batch = 5524996U >> shrink_bits}};
    return problems[index];
}

static void check_direction(launch job, const tunefft_plan *plan, unsigned shrink_bits)
{
    if (fill_launch(&job)) {
        if (job.problem->batch == 0) {
            check_every_point(&job, plan);
        } else {
            check_sampled_rows(&job, plan, shrink_bits);
        }
    }
    release_launch(&job);
}

verdict verify_large(tunefft_context *context, uint64_t index, unsigned shrink_bits)
{
    const transform_case test = {.problem = large_problem(index, shrink_bits)};
    verdict result = {.ok = true};
    launch job = {context, &test.problem, TUNEFFT_FORWARD, .result = &result};
    tunefft_plan *plan = NULL;
    if (verdict_take_status(&result, plan_case(context, &test, &plan))) {
        check_direction(job, plan, shrink_bits);
    }
    if (result.ok && test.problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
        job.direction = TUNEFFT_INVERSE;
        check_direction(job, plan, shrink_bits);
    }
    tunefft_plan_destroy(plan);

    printf("%s: %s, error %.2f of the bound\n", case_describe(&test).text,
           result.ok ? "ok" : "FAILED", result.error_over_bound);
    fflush(stdout);
    return result;
}
