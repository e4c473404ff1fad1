/* A plane wave in a cube that is spread over MPI ranks. Its spectrum is one peak, and each rank
 * checks its share of it. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tunefft_mpi.h>

enum { N = 20 };

static const uint64_t wave[3] = {3, 17, 5};

static void check(tunefft_status status)
{
    if (status != TUNEFFT_OK) {
        fprintf(stderr, "%s\n", tunefft_mpi_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* Gives the place in the buffer of a share's element, and its indices in the whole array. */
static int64_t locate(const tunefft_mpi_box *box, uint64_t element, uint64_t index[3])
{
    int64_t place = 0;
    for (int axis = 2; axis >= 0; element /= box->shape[axis--]) {
        index[axis] = box->start[axis] + element % box->shape[axis];
        place += (int64_t)(element % box->shape[axis]) * box->strides[axis];
    }
    return place;
}

static void fill(const tunefft_mpi_box *box, float complex *share)
{
    uint64_t i[3];
    for (uint64_t element = 0; element < box->bytes / sizeof *share; element++) {
        float complex *point = &share[locate(box, element, i)];
        const uint64_t phase = (wave[0] * i[0] + wave[1] * i[1] + wave[2] * i[2]) % N;
        *point = (float complex)cexp(2 * M_PI * I * (double)phase / N);
    }
}

static int count_wrong_bins(const tunefft_mpi_box *box, const float complex *share)
{
    int wrong = 0;
    uint64_t k[3];
    for (uint64_t element = 0; element < box->bytes / sizeof *share; element++) {
        const float complex bin = share[locate(box, element, k)];
        const float expected = k[0] == wave[0] && k[1] == wave[1] && k[2] == wave[2] ? 1 : 0;
        wrong += !(cabsf(bin / (N * N * N) - expected) < 1e-6F);
    }
    return wrong;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const tunefft_problem cube = {
        .struct_size = sizeof cube, .rank = 3, .shape = {N, N, N}, .placement = TUNEFFT_IN_PLACE};
    const tunefft_mpi_plan_options options = {.struct_size = sizeof options, .transposed = 1};
    tunefft_mpi_box signal = {.struct_size = sizeof signal};
    tunefft_mpi_box spectrum = {.struct_size = sizeof spectrum};
    tunefft_context *context = NULL;
    tunefft_mpi_plan *plan = NULL;
    check(tunefft_mpi_context_create(MPI_COMM_WORLD, NULL, &context));
    check(tunefft_mpi_plan_create(MPI_COMM_WORLD, context, &cube, &options, &plan));
    check(tunefft_mpi_plan_get_boxes(plan, rank, &signal, &spectrum));

    /* OpenCL has no empty buffers, but a share may be empty. */
    const size_t bytes = (signal.bytes > spectrum.bytes ? signal.bytes : spectrum.bytes) + 1;
    float complex *share = calloc(bytes, 1);
    cl_context opencl = NULL;
    cl_command_queue queue = NULL;
    check(tunefft_context_get_opencl(context, &opencl, NULL, &queue));
    fill(&signal, share);
    cl_mem data = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, bytes, share, NULL);

    check(tunefft_mpi_transform(plan, TUNEFFT_FORWARD, queue, data, data, NULL));

    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, bytes, share, 0, NULL, NULL);
    const int wrong = count_wrong_bins(&spectrum, share);
    printf("rank %d: %d wrong bins\n", rank, wrong);
    free(share);
    clReleaseMemObject(data);
    tunefft_mpi_plan_destroy(plan);
    tunefft_context_destroy(context);
    MPI_Finalize();
    return wrong > 0;
}
