/* One library's buffers, and what is done with them. */
#include "trial.h"

#include "child.h"
#include "job/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 4 << 20, MAX_LAUNCHES = 10000, MAX_LAUNCHES_IN_GRAPH = 500 };

/* Output is read back in pieces of this. */
static union {
    cl_half f16[CHUNK_BYTES / sizeof(cl_half)];
    float f32[CHUNK_BYTES / sizeof(float)];
    double f64[CHUNK_BYTES / sizeof(double)];
} chunk;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static row_status reserve(const memory_kind *memory, buffer *space, size_t bytes)
{
    if (space->bytes >= bytes) {
        return ROW_OK;
    }
    if (space->handle) {
        memory->release(space->handle);
    }
    *space = (buffer){0};
    bytes = align_bytes(bytes);
    TRY(memory->allocate(bytes, &space->handle));
    space->bytes = bytes;
    /* Drivers and operating systems allocate at first use, which must not count as planning. */
    return memory->poison(space->handle, 0, bytes);
}

static row_status restore_input(trial *test)
{
    const memory_kind *memory = test->library->memory;
    TRY(memory->copy(test->input.handle, test->source.handle, test->state.work.input.bytes));
    return memory->finish();
}

static row_status load_table(trial *test)
{
    const memory_kind *memory = test->library->memory;
    const size_t bytes = data_table_bytes(&test->state.work);
    TRY(reserve(memory, &test->table, bytes));
    test->state.table = test->table.handle;
    void *table = data_make_table(&test->state.work);
    const row_status status = memory->write(test->table.handle, table, bytes);
    free(table);
    return status;
}

row_status trial_load(trial *test, const job *work, uint64_t generation)
{
    const memory_kind *memory = test->library->memory;
    test->state.work = *work;
    test->launches_per_round = 0;
    if (test->source_generation != generation || test->source_bytes < work->input.bytes) {
        TRY(reserve(memory, &test->source, work->input.bytes));
        TRY(memory->write(test->source.handle, test->data->input, work->input.bytes));
        test->source_generation = generation;
        test->source_bytes = work->input.bytes;
    }
    TRY(reserve(memory, &test->input, work->input.bytes));
    TRY(reserve(memory, &test->output, work->in_place ? 0 : work->output.bytes));
    test->state.input = test->input.handle;
    test->state.output = work->in_place ? test->input.handle : test->output.handle;
    if (data_table_bytes(work) > 0) {
        TRY(load_table(test));
    }
    return restore_input(test);
}

static row_status launch_burst(trial *test, size_t launches)
{
    for (size_t i = 0; i < launches; i++) {
        TRY(test->library->launch(&test->state));
    }
    return ROW_OK;
}

row_status trial_time(trial *test, size_t launches, double *seconds)
{
    const job *work = &test->state.work;
    const memory_kind *memory = test->library->memory;
    const bool replays = test->state.options->graph && memory->replay_graph;
    *seconds = 0;
    while (launches > 0) {
        const size_t burst = smaller(smaller(launches, job_longest_burst(work)),
                                     replays ? MAX_LAUNCHES_IN_GRAPH : MAX_LAUNCHES);
        if (job_consumes_input(work)) {
            TRY(restore_input(test));
        }
        if (replays) {
            TRY(memory->begin_graph());
            TRY(launch_burst(test, burst));
            TRY(memory->end_graph());
        }
        const double start = tf_seconds();
        TRY(replays ? memory->replay_graph() : launch_burst(test, burst));
        TRY(memory->finish());
        *seconds += tf_seconds() - start;
        launches -= burst;
    }
    return ROW_OK;
}

static row_status choose_launches(trial *test)
{
    const double round_seconds = test->state.options->round_seconds;
    size_t launches = 1;
    double seconds = 0;
    TRY(trial_time(test, launches, &seconds));
    while (seconds < round_seconds / 4 && launches < MAX_LAUNCHES) {
        launches *= 4;
        TRY(trial_time(test, launches, &seconds));
    }
    const double fitting = round((double)launches * round_seconds / seconds);
    test->launches_per_round = (size_t)fmax(1, fmin(fitting, MAX_LAUNCHES));
    /* Before each round another process has had the device and the caches. A launch that outlasts
     * several rounds does not notice. */
    test->warm_up_launches =
        seconds > 3 * round_seconds * (double)launches ? 0 : 1 + test->launches_per_round / 8;
    return ROW_OK;
}

row_status trial_round(trial *test, double *seconds)
{
    if (test->launches_per_round == 0) {
        TRY(choose_launches(test));
    } else {
        TRY(trial_time(test, test->warm_up_launches, seconds));
    }
    TRY(trial_time(test, test->launches_per_round, seconds));
    *seconds /= (double)test->launches_per_round;
    return ROW_OK;
}

/* The part of the output that holds one block of the sample. */
typedef struct span {
    size_t offset_bytes;
    size_t bytes;
} span;

static span block_span(const job *work, const sample *chosen, size_t block)
{
    const size_t each_bytes = work->output.transform_reals * work->real_bytes;
    return (span){chosen->first[block] * each_bytes, chosen->block_transforms * each_bytes};
}

static row_status compare_block(const trial *test, span part, size_t block, error_sums *sums)
{
    const job *work = &test->state.work;
    for (size_t done = 0; done < part.bytes; done += CHUNK_BYTES) {
        const size_t bytes = smaller(CHUNK_BYTES, part.bytes - done);
        TRY(test->library->memory->read(test->state.output, part.offset_bytes + done, &chunk,
                                        bytes));
        reference_compare(work, test->data, (block * part.bytes + done) / work->real_bytes, &chunk,
                          bytes / work->real_bytes, sums);
    }
    return ROW_OK;
}

static row_status compare_transforms(const trial *test, const sample *chosen, double *error)
{
    const job *work = &test->state.work;
    error_sums sums = {0};
    for (size_t block = 0; block < chosen->block_count; block++) {
        TRY(compare_block(test, block_span(work, chosen, block), block, &sums));
    }
    *error = (double)sqrtl(sums.difference / sums.reference);
    if (isnan(*error)) {
        return note(ROW_WRONG, "the output has NaN, or was not all written");
    }
    if (*error > reference_tolerance(work)) {
        return note(ROW_WRONG, "the relative L2 error is %.1e", *error);
    }
    return ROW_OK;
}

/* Checks the start of each block, and the end of what is copied. */
static row_status compare_copy(const trial *test, const sample *chosen)
{
    const job *work = &test->state.work;
    const size_t copied_bytes = smaller(work->input.bytes, work->output.bytes);
    for (size_t block = 0; block < chosen->block_count; block++) {
        const span part = block_span(work, chosen, block);
        const size_t bytes = smaller(CHUNK_BYTES, smaller(part.bytes, copied_bytes));
        const size_t offset = block + 1 < chosen->block_count
                                  ? smaller(part.offset_bytes, copied_bytes - bytes)
                                  : copied_bytes - bytes;
        TRY(test->library->memory->read(test->state.output, offset, &chunk, bytes));
        if (memcmp((const char *)&chunk, (const char *)test->data->input + offset, bytes) != 0) {
            return note(ROW_WRONG, "the copy differs from its source");
        }
    }
    return ROW_OK;
}

row_status trial_check(trial *test, double *error)
{
    const job *work = &test->state.work;
    const sample chosen = reference_sample(work);
    if (!work->in_place) {
        TRY(test->library->memory->poison(test->state.output, 0, align_bytes(work->output.bytes)));
    }
    TRY(restore_input(test));
    TRY(trial_time(test, 1, &(double){0}));
    *error = NAN;
    return test->library->is_copy ? compare_copy(test, &chosen)
                                  : compare_transforms(test, &chosen, error);
}
