/* FFTW-MPI, with one thread per rank and FFTW_MEASURE. It has only slabs. */
#include "adapter.h"

#ifdef HAVE_FFTW_MPI

#include "common/real_fftw.h"

#include <fftw3-mpi.h>
#include <stdlib.h>
#include <string.h>

typedef struct resources {
    void *plan;
    void *input;
    void *output; /* The input, in place. */
} resources;

/* Sets the boxes, and returns the bytes that FFTW wants for each array. */
static size_t find_shares(trial *work, size_t complex_bytes)
{
    const tunefft_problem *problem = &work->problem;
    const uint32_t last = problem->rank - 1;
    const bool is_real = problem->kind == TUNEFFT_REAL;
    ptrdiff_t bins[3] = {1, 1, 1};
    for (uint32_t axis = 0; axis <= last; axis++) {
        const uint64_t length = problem->shape[axis];
        bins[axis] = (ptrdiff_t)(is_real && axis == last ? length / 2 + 1 : length);
        work->signal.shape[axis] = length;
        work->spectrum.shape[axis] = (uint64_t)bins[axis];
    }
    ptrdiff_t counts[2] = {0};
    ptrdiff_t starts[2] = {0};
    const ptrdiff_t elements = fftw_mpi_local_size_transposed(
        (int)problem->rank, bins, MPI_COMM_WORLD, &counts[0], &starts[0], &counts[1], &starts[1]);

    tunefft_mpi_box *boxes[] = {&work->signal, &work->spectrum};
    for (int side = 0; side < 2; side++) {
        tunefft_mpi_box *box = boxes[side];
        const int outer = side == 1 && work->options->plan.transposed;
        box->start[outer] = (uint64_t)starts[outer];
        box->shape[outer] = (uint64_t)counts[outer];
        box->strides[2] = 1;
        box->strides[1 - outer] = bins[2];
        box->strides[outer] = bins[1 - outer] * bins[2];
        box->bytes = (uint64_t)(counts[outer] * box->strides[outer]) * complex_bytes;
    }
    /* A real signal is padded, even out of place. */
    for (uint32_t axis = 0; axis < last && is_real; axis++) {
        work->signal.strides[axis] *= 2;
    }
    return (size_t)(elements > 0 ? elements : 1) * complex_bytes;
}

static void *create_plan(const trial *work, void *input, void *output)
{
    const tunefft_problem *problem = &work->problem;
    const int rank = (int)problem->rank;
    const ptrdiff_t n[] = {(ptrdiff_t)problem->shape[0], (ptrdiff_t)problem->shape[1],
                           (ptrdiff_t)problem->shape[2]};
    const bool forward = problem->directions == TUNEFFT_FORWARD;
    const bool is_f64 = problem->precision == TUNEFFT_F64;
    const unsigned transposed = forward ? FFTW_MPI_TRANSPOSED_OUT : FFTW_MPI_TRANSPOSED_IN;
    const unsigned flags = work->options->plan.transposed ? transposed : FFTW_MEASURE;
    MPI_Comm all = MPI_COMM_WORLD;
    fftw_set_timelimit(work->options->fftw_limit_seconds);
    fftwf_set_timelimit(work->options->fftw_limit_seconds);
    if (problem->kind == TUNEFFT_COMPLEX) {
        const int sign = forward ? FFTW_FORWARD : FFTW_BACKWARD;
        return is_f64 ? (void *)fftw_mpi_plan_dft(rank, n, input, output, all, sign, flags)
                      : (void *)fftwf_mpi_plan_dft(rank, n, input, output, all, sign, flags);
    }
    if (forward) {
        return is_f64 ? (void *)fftw_mpi_plan_dft_r2c(rank, n, input, output, all, flags)
                      : (void *)fftwf_mpi_plan_dft_r2c(rank, n, input, output, all, flags);
    }
    return is_f64 ? (void *)fftw_mpi_plan_dft_c2r(rank, n, input, output, all, flags)
                  : (void *)fftwf_mpi_plan_dft_c2r(rank, n, input, output, all, flags);
}

static row_status open_plan(trial *work, row *line)
{
    resources *own = resize_array(NULL, 1, sizeof *own);
    *own = (resources){0};
    work->state = own;
    /* FFTW-MPI interleaves the fields of a batch, which is another problem. */
    if (work->problem.batch > 1) {
        return ROW_UNSUPPORTED;
    }
    if (!on_all_ranks(!real_fftw_refusal())) {
        if (is_first_rank()) {
            report_error("%s", real_fftw_refusal() ? real_fftw_refusal() : "a rank lacks FFTW");
        }
        return ROW_FAILED;
    }
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    line->version = fftw_version;
    line->device = "one thread per rank";
    line->grid[0] = (uint32_t)ranks;
    line->grid[1] = 1;

    fftw_mpi_init();
    fftwf_mpi_init();
    const size_t bytes = find_shares(work, work->problem.precision == TUNEFFT_F64 ? 16 : 8);
    own->input = fftw_malloc(bytes);
    own->output = work->problem.placement == TUNEFFT_IN_PLACE ? own->input : fftw_malloc(bytes);
    if (on_all_ranks(own->input && own->output)) {
        own->plan = create_plan(work, own->input, own->output);
    }
    return on_all_ranks(own->plan) ? ROW_OK : ROW_UNSUPPORTED;
}

static bool load(trial *work, const void *input)
{
    const resources *own = work->state;
    memset(own->output, 0xff, output_box(work)->bytes);
    memcpy(own->input, input, input_box(work)->bytes);
    return true;
}

static bool run(trial *work, tunefft_mpi_times *phases)
{
    (void)phases;
    const resources *own = work->state;
    if (work->problem.precision == TUNEFFT_F64) {
        fftw_execute(own->plan);
    } else {
        fftwf_execute(own->plan);
    }
    return true;
}

static bool fetch(trial *work, void *output)
{
    const resources *own = work->state;
    memcpy(output, own->output, output_box(work)->bytes);
    return true;
}

static void close_plan(trial *work)
{
    resources *own = work->state;
    if (own->plan && work->problem.precision == TUNEFFT_F64) {
        fftw_destroy_plan(own->plan);
    } else if (own->plan) {
        fftwf_destroy_plan(own->plan);
    }
    if (own->output != own->input) {
        fftw_free(own->output);
    }
    fftw_free(own->input);
    free(own);
}

const adapter fftw_adapter = {"fftw-mpi", false, open_plan, load, run, fetch, close_plan};

#else

const adapter fftw_adapter = {.name = "fftw-mpi"};

#endif
