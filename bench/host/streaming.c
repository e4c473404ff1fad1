/* A large batch through tunefft_transform(), from pinned memory and from malloc(), beside the time
 * for moving its bytes. */
#include "output.h"
#include "report.h"
#include "stream_data.h"
#include "transfers.h"
#include "tunefft_host.h"

#include <math.h>
#include <stdlib.h>

typedef struct stream {
    tunefft_context *context;
    size_t bytes; /* Of each side. */
    stream_data batch;
} stream;

static tunefft_problem problem_of(const stream *work)
{
    return (tunefft_problem){.struct_size = sizeof(tunefft_problem),
                             .rank = 1,
                             .shape = {STREAM_POINTS},
                             .batch = work->batch.count};
}

static bool transform(void *argument)
{
    const stream *work = argument;
    const tunefft_problem problem = problem_of(work);
    return succeeded(tunefft_transform(work->context, &problem, TUNEFFT_FORWARD, work->batch.input,
                                       work->batch.output, NULL));
}

static bool prepare(void *argument)
{
    const stream *work = argument;
    const tunefft_problem problem = problem_of(work);
    return succeeded(tunefft_transform_prepare(work->context, &problem, TUNEFFT_FORWARD, NULL));
}

static host_row blank_row(const host_bench *bench, const stream *work, const char *library)
{
    return (host_row){.problem = "c2c-f32-1024",
                      .batch = work->batch.count,
                      .library = library,
                      .version = "",
                      .device = bench->host.device.name,
                      .flops = NAN,
                      .error = NAN,
                      .tolerance = NAN,
                      .plan_seconds = NAN};
}

static double measure_transform(host_bench *bench, stream *work, const char *library)
{
    host_row row = blank_row(bench, work, library);
    stream_fill(&work->batch);
    row.version = tunefft_version();
    row.time = time_calls(transform, work);
    row.flops = 5 * log2(STREAM_POINTS) * STREAM_POINTS * (double)work->batch.count;
    row.error = stream_error(&work->batch);
    row.tolerance = 0x1p-23 * sqrt(log2(STREAM_POINTS));
    output_row(bench, &row);
    return row.time.median;
}

static double measure_transfers(host_bench *bench, const stream *work)
{
    static const struct {
        const char *key;
        size_t bytes; /* 0 is all at once. */
    } ways[] = {{"copy_whole_ms", 0}, {"copy_128_mib_ms", 128 << 20}, {"copy_16_mib_ms", 16 << 20}};
    host_row row = blank_row(bench, work, "copy");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (ways[i].bytes >= work->bytes) {
            continue;
        }
        const timing time =
            time_transfers(work->context, work->batch.input, work->batch.output, work->bytes,
                           ways[i].bytes ? ways[i].bytes : work->bytes);
        if (time.median > 0) {
            output_note(bench, ways[i].key, 1e3 * time.median);
            row.time = row.time.median == 0 || time.median < row.time.median ? time : row.time;
        }
    }
    output_row(bench, &row);
    return row.time.median;
}

static bool measure_pinned(host_bench *bench, stream *work)
{
    void *input = NULL;
    void *output = NULL;
    const bool ok = succeeded(tunefft_host_alloc(work->context, work->bytes, &input)) &&
                    succeeded(tunefft_host_alloc(work->context, work->bytes, &output));
    if (ok) {
        work->batch.input = input;
        work->batch.output = output;
        const double seconds = measure_transform(bench, work, "tunefft");
        output_note(bench, "tunefft_over_copy", seconds / measure_transfers(bench, work));
    }
    tunefft_host_free(work->context, input);
    tunefft_host_free(work->context, output);
    return ok;
}

void measure_streaming(host_bench *bench)
{
    stream work = {.bytes = bench->stream_mib << 20U, .batch.threads = bench->host.cores};
    work.batch.count = work.bytes / (STREAM_REALS * sizeof(float));
    if (succeeded(tunefft_context_create(NULL, &work.context)) && measure_pinned(bench, &work)) {
        work.batch.input = resize_array(NULL, work.bytes, 1);
        work.batch.output = resize_array(NULL, work.bytes, 1);
        measure_transform(bench, &work, "tunefft-malloc");
        output_note(bench, "cached_plan_us", 1e6 * time_calls(prepare, &work).median);
        free(work.batch.input);
        free(work.batch.output);
    } else {
        bench->failed = true;
    }
    tunefft_context_destroy(work.context);
}
