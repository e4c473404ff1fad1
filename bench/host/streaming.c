/* A large batch through tunefft_transform(), from pinned memory and from malloc(), beside the time
 * for moving its bytes. */
#include "output.h"
#include "report.h"
#include "rows.h"
#include "transfers.h"
#include "tunefft_host.h"

#include <math.h>
#include <stdlib.h>

typedef struct stream {
    tunefft_context *context;
    size_t bytes; /* Of each side. */
    rows batch;
} stream;

static tunefft_problem problem_of(const stream *job)
{
    return (tunefft_problem){.struct_size = sizeof(tunefft_problem),
                             .rank = 1,
                             .shape = {ROW_POINTS},
                             .batch = job->batch.count};
}

static bool transform(void *argument)
{
    const stream *job = argument;
    const tunefft_problem problem = problem_of(job);
    return succeeded(tunefft_transform(job->context, &problem, TUNEFFT_FORWARD, job->batch.input,
                                       job->batch.output, NULL));
}

static bool prepare(void *argument)
{
    const stream *job = argument;
    const tunefft_problem problem = problem_of(job);
    return succeeded(tunefft_transform_prepare(job->context, &problem, TUNEFFT_FORWARD, NULL));
}

static host_row blank_row(const host_bench *bench, const stream *job, const char *library)
{
    return (host_row){.problem = "c2c-f32-1024",
                      .batch = job->batch.count,
                      .library = library,
                      .version = "",
                      .device = bench->host.device.name,
                      .flops = NAN,
                      .error = NAN,
                      .tolerance = NAN,
                      .plan_seconds = NAN};
}

static double measure_transform(host_bench *bench, stream *job, const char *library)
{
    host_row row = blank_row(bench, job, library);
    rows_fill(&job->batch);
    row.version = tunefft_version();
    row.time = time_calls(transform, job);
    row.flops = 5 * log2(ROW_POINTS) * ROW_POINTS * (double)job->batch.count;
    row.error = rows_error(&job->batch);
    row.tolerance = 0x1p-23 * sqrt(log2(ROW_POINTS));
    output_row(bench, &row);
    return row.time.median;
}

static double measure_transfers(host_bench *bench, const stream *job)
{
    static const struct {
        const char *key;
        size_t bytes; /* 0 is all at once. */
    } ways[] = {{"copy_whole_ms", 0}, {"copy_128_mib_ms", 128 << 20}, {"copy_16_mib_ms", 16 << 20}};
    host_row row = blank_row(bench, job, "copy");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (ways[i].bytes >= job->bytes) {
            continue;
        }
        const timing time = time_transfers(job->context, job->batch.input, job->batch.output,
                                           job->bytes, ways[i].bytes ? ways[i].bytes : job->bytes);
        if (time.median > 0) {
            output_note(bench, ways[i].key, 1e3 * time.median);
            row.time = row.time.median == 0 || time.median < row.time.median ? time : row.time;
        }
    }
    output_row(bench, &row);
    return row.time.median;
}

static bool measure_pinned(host_bench *bench, stream *job)
{
    void *input = NULL;
    void *output = NULL;
    const bool ok = succeeded(tunefft_host_alloc(job->context, job->bytes, &input)) &&
                    succeeded(tunefft_host_alloc(job->context, job->bytes, &output));
    if (ok) {
        job->batch.input = input;
        job->batch.output = output;
        const double seconds = measure_transform(bench, job, "tunefft");
        output_note(bench, "tunefft_over_copy", seconds / measure_transfers(bench, job));
    }
    tunefft_host_free(job->context, input);
    tunefft_host_free(job->context, output);
    return ok;
}

void measure_streaming(host_bench *bench)
{
    stream job = {.bytes = bench->stream_mib << 20U, .batch.threads = bench->host.cores};
    job.batch.count = job.bytes / (ROW_REALS * sizeof(float));
    if (succeeded(tunefft_context_create(NULL, &job.context)) && measure_pinned(bench, &job)) {
        job.batch.input = resize_array(NULL, job.bytes, 1);
        job.batch.output = resize_array(NULL, job.bytes, 1);
        measure_transform(bench, &job, "tunefft-malloc");
        output_note(bench, "cached_plan_us", 1e6 * time_calls(prepare, &job).median);
        free(job.batch.input);
        free(job.batch.output);
    } else {
        bench->failed = true;
    }
    tunefft_context_destroy(job.context);
}
