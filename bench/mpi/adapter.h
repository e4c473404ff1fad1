/* A library under test, and the row of results that it gets. */
#ifndef TF_BENCH_MPI_ADAPTER_H
#define TF_BENCH_MPI_ADAPTER_H

#include "settings.h"

typedef enum row_status { ROW_OK, ROW_UNSUPPORTED, ROW_WRONG, ROW_FAILED } row_status;

typedef struct row {
    const char *problem;
    const char *library;
    const char *version;
    const char *device;
    bool inverse;
    uint32_t grid[2];
    row_status status;
    double median_seconds;
    double min_seconds;
    double max_seconds;
    double gflops;
    double error;
    /* The rest is only for tunefft. */
    bool has_phases;
    tunefft_mpi_times phases;
    uint64_t chunks;     /* Of all exchanges. */
    uint64_t sent_bytes; /* By all ranks. */
} row;

typedef struct trial {
    const settings *options;
    tunefft_context *context;
    const tunefft_device_info *device;
    tunefft_problem problem;
    /* The adapter's open() sets these. */
    tunefft_mpi_box signal;
    tunefft_mpi_box spectrum;
    void *state;
} trial;

/* All functions are collective, give the same result on all ranks, and report their failures. */
typedef struct adapter {
    const char *name;
    bool has_phases;
    /* Plans, and describes the plan in the row. close() follows whatever the result. */
    row_status (*open)(trial *work, row *line);
    /* Sets the input, and unless that is the output too, fills the output with NaN. */
    bool (*load)(trial *work, const void *input);
    bool (*run)(trial *work, tunefft_mpi_times *phases);
    bool (*fetch)(trial *work, void *output);
    void (*close)(trial *work);
} adapter;

extern const adapter tunefft_adapter;
extern const adapter fftw_adapter;

/* Checks and times one library on one problem. Collective: all ranks get the same status. */
row measure(const adapter *library, const char *problem, const settings *options,
            tunefft_context *context, const tunefft_device_info *device);

static inline const tunefft_mpi_box *input_box(const trial *work)
{
    return work->problem.directions == TUNEFFT_FORWARD ? &work->signal : &work->spectrum;
}

static inline const tunefft_mpi_box *output_box(const trial *work)
{
    return work->problem.directions == TUNEFFT_FORWARD ? &work->spectrum : &work->signal;
}

static inline bool is_first_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

static inline bool on_all_ranks(bool holds)
{
    int all = holds;
    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return holds && all;
}

/* Whether a collective call of libtunefft_mpi succeeded. If not, one rank reports it. */
static inline bool all_succeeded(tunefft_status status)
{
    if (status != TUNEFFT_OK && is_first_rank()) {
        report_error("%s", tunefft_mpi_last_error());
    }
    return status == TUNEFFT_OK;
}

#endif
