/* A round loads the input, off the clock, and times one transform from a barrier until the slowest
 * rank is done. The first transform is not timed, and the output of the last is checked. */
#include "adapter.h"
#include "common/median.h"
#include "known_pair.h"

#include <math.h>
#include <stdlib.h>

static bool time_rounds(const adapter *library, trial *work, const void *input, row *line)
{
    const uint64_t rounds = work->options->rounds;
    double seconds[MAX_ROUNDS] = {0};
    for (uint64_t i = 0; i < rounds; i++) {
        if (!library->load(work, input)) {
            return false;
        }
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        if (!library->run(work, NULL)) {
            return false;
        }
        const double own = MPI_Wtime() - start;
        MPI_Allreduce(&own, &seconds[i], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    line->median_seconds = median(seconds, rounds);
    line->min_seconds = seconds[0];
    line->max_seconds = seconds[rounds - 1];
    return true;
}

static bool time_phases(const adapter *library, trial *work, const void *input, row *line)
{
    const uint64_t rounds = work->options->rounds;
    double seconds[4][MAX_ROUNDS];
    for (uint64_t i = 0; i < rounds; i++) {
        tunefft_mpi_times phases = {.struct_size = sizeof phases};
        if (!library->load(work, input) || !library->run(work, &phases)) {
            return false;
        }
        seconds[0][i] = phases.transform_seconds;
        seconds[1][i] = phases.pack_seconds;
        seconds[2][i] = phases.copy_seconds;
        seconds[3][i] = phases.exchange_seconds;
    }
    line->has_phases = true;
    line->phases = (tunefft_mpi_times){.transform_seconds = median(seconds[0], rounds),
                                       .pack_seconds = median(seconds[1], rounds),
                                       .copy_seconds = median(seconds[2], rounds),
                                       .exchange_seconds = median(seconds[3], rounds)};
    return true;
}

/* As in tunefft-bench, an output is wrong at a hundred times tunefft's own bound. */
static row_status judge(const tunefft_problem *problem, row *line)
{
    double points = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        points *= (double)problem->shape[axis];
    }
    const double flops = (problem->kind == TUNEFFT_REAL ? 2.5 : 5) * points * log2(points);
    const double epsilon = problem->precision == TUNEFFT_F64 ? 0x1p-52 : 0x1p-23;
    line->gflops = flops / line->median_seconds * 1e-9;
    const double bound = 100 * epsilon * sqrt(log2(fmax(points, 16)));
    return on_all_ranks(line->error <= bound) ? ROW_OK : ROW_WRONG;
}

static row_status run_trial(const adapter *library, trial *work, row *line)
{
    const uint64_t bytes =
        work->signal.bytes > work->spectrum.bytes ? work->signal.bytes : work->spectrum.bytes;
    char *data = calloc(bytes + 1, 1);
    if (!on_all_ranks(data || FAIL("the host has no memory for the data"))) {
        free(data);
        return ROW_FAILED;
    }
    known_pair pair;
    pair_create(&work->problem, &pair);
    const uint64_t fields = work->problem.batch ? work->problem.batch : 1;
    for (uint64_t i = 0; i < fields; i++) {
        pair_fill(&pair, input_box(work), data + input_box(work)->bytes / fields * i);
    }
    row_status status = ROW_FAILED;
    if (library->load(work, data) && library->run(work, NULL) &&
        (!library->has_phases || time_phases(library, work, data, line)) &&
        time_rounds(library, work, data, line) && library->fetch(work, data)) {
        for (uint64_t i = 0; i < fields; i++) {
            const double error =
                pair_error(&pair, output_box(work), data + output_box(work)->bytes / fields * i);
            line->error = isnan(line->error) || error < line->error ? line->error : error;
        }
        status = judge(&work->problem, line);
        line->gflops *= (double)fields;
    }
    pair_destroy(&pair);
    free(data);
    return status;
}

row measure(const adapter *library, const char *problem, const settings *options,
            tunefft_context *context, const tunefft_device_info *device)
{
    trial work = {.options = options,
                  .context = context,
                  .device = device,
                  .problem = settings_problem(options, problem),
                  .signal = {.struct_size = sizeof work.signal},
                  .spectrum = {.struct_size = sizeof work.spectrum}};
    row line = {.problem = problem,
                .library = library->name,
                .version = "",
                .device = "",
                .inverse = work.problem.directions == TUNEFFT_INVERSE,
                .status = ROW_UNSUPPORTED};
    if (library->open) {
        line.status = library->open(&work, &line);
        if (line.status == ROW_OK) {
            line.status = run_trial(library, &work, &line);
        }
        library->close(&work);
    }
    return line;
}
