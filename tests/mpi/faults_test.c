/* One rank's driver or heap fails, at each call in turn, while planning and while running. All
 * ranks must return with the same failure, and go on working afterwards. */
#include "against_fftw.h"
#include "faults/fault.h"
#include "faults/heap.h"

enum { CULPRIT = 2, SHARE_BYTES = 2 * 4 * 4 * 2 * 8 };

typedef struct breakage {
    const char *function;
    cl_int error;
    tunefft_status status;
} breakage;

static void arm(const breakage *chosen, int spared)
{
    describe("%s fails after %d calls", chosen->function, spared);
    if (world.rank == CULPRIT) {
        fault_arm((fault){chosen->function, chosen->error, .lasts = true, .spared = spared});
    }
}

/* Checks the status of the call, and tells whether the fault was reached. */
static bool expect_outcome(const breakage *chosen, int spared, tunefft_status status)
{
    int reached = fault_disarm() != NULL;
    MPI_Bcast(&reached, 1, MPI_INT, CULPRIT, MPI_COMM_WORLD);
    if (reached) {
        EXPECT_SHARED(status, chosen->status, CULPRIT, "");
    } else {
        EXPECT_OK(status);
        EXPECT(spared > 0);
    }
    return reached;
}

/* A new context has no programs or tables, so each attempt makes the same calls. */
static void sweep_planning(const tunefft_problem *problem, const tunefft_mpi_plan_options *options,
                           const breakage *chosen)
{
    const long blocks = heap_in_use().blocks;
    const tunefft_context_options same = {sizeof same, .opencl_context = world.opencl};
    bool reached = true;
    for (int spared = 0; reached; spared++) {
        tunefft_context *context = NULL;
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(tunefft_context_create(&same, &context));
        arm(chosen, spared);
        const tunefft_status status =
            tunefft_mpi_plan_create(MPI_COMM_WORLD, context, problem, options, &plan);
        reached = expect_outcome(chosen, spared, status);
        EXPECT(reached == (plan == NULL));
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
        tunefft_context_destroy(context);
        EXPECT(heap_in_use().blocks == blocks);
    }
}

static tunefft_status transform(tunefft_mpi_plan *plan, tunefft_direction direction, void *input,
                                void *output, call_style style)
{
    tunefft_mpi_times times = {.struct_size = sizeof times};
    const tunefft_mpi_transform_options call = {sizeof call, .times = style.timed ? &times : NULL};
    if (style.memory == TUNEFFT_MPI_HOST) {
        return tunefft_mpi_transform_pointers(plan, direction, NULL, input, output, &call);
    }
    if (!style.started) {
        return tunefft_mpi_transform(plan, direction, NULL, input, output, &call);
    }
    const tunefft_status status = tunefft_mpi_start(plan, direction, NULL, input, output, &call);
    for (int is_done = 0; status == TUNEFFT_OK && !is_done;) {
        EXPECT_OK(tunefft_mpi_progress(plan, &is_done));
    }
    return status == TUNEFFT_OK ? tunefft_mpi_wait(plan) : status;
}

static void sweep_running(tunefft_mpi_plan *plan, const breakage *chosen,
                          tunefft_direction direction, call_style style)
{
    static double on_host[2][SHARE_BYTES / sizeof(double)];
    const bool is_on_host = style.memory == TUNEFFT_MPI_HOST;
    cl_mem input = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    cl_mem output = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    bool reached = true;
    for (int spared = 0; reached; spared++) {
        arm(chosen, spared);
        reached = expect_outcome(chosen, spared,
                                 transform(plan, direction, is_on_host ? (void *)on_host[0] : input,
                                           is_on_host ? (void *)on_host[1] : output, style));
    }
    free_buffer(input);
    free_buffer(output);
}

static void sweep(const char *text, const tunefft_mpi_plan_options *options)
{
    static const breakage in_planning[] = {
        {ALLOCATION, 1, TUNEFFT_ERROR_MEMORY},
        {"clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE, TUNEFFT_ERROR_MEMORY},
        {"clCreateCommandQueue", CL_INVALID_DEVICE, TUNEFFT_ERROR_OPENCL},
        {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, TUNEFFT_ERROR_BUILD}};
    static const breakage in_running[] = {
        {"clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE, TUNEFFT_ERROR_MEMORY},
        {"clEnqueueReadBuffer", CL_INVALID_OPERATION, TUNEFFT_ERROR_OPENCL},
        {"clEnqueueWriteBuffer", CL_INVALID_OPERATION, TUNEFFT_ERROR_OPENCL},
        {"clWaitForEvents", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, TUNEFFT_ERROR_OPENCL}};
    const tunefft_problem problem = problem_of(text);
    const call_style plain = {.memory = options->memory};
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, options, &plan));
    for (size_t i = 0; i < sizeof in_planning / sizeof *in_planning; i++) {
        sweep_planning(&problem, options, &in_planning[i]);
    }
    for (size_t i = 0; i < sizeof in_running / sizeof *in_running; i++) {
        const breakage *chosen = &in_running[i];
        sweep_running(plan, chosen, TUNEFFT_FORWARD, plain);
        sweep_running(plan, chosen, TUNEFFT_INVERSE, plain);
        if (options->memory == TUNEFFT_MPI_BUFFERS) {
            sweep_running(plan, chosen, TUNEFFT_FORWARD, (call_style){.timed = true});
            sweep_running(plan, chosen, TUNEFFT_FORWARD, (call_style){.started = true});
        }
        expect_agreement(MPI_COMM_WORLD, plan, &problem, plain);
    }
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
}

int main(void)
{
    world_open();
    EXPECT(world.size == 3);
    tunefft_mpi_plan_options options = {
        .struct_size = sizeof options, .chunk_bytes = 1, .route = TUNEFFT_MPI_STAGED};
    sweep("c2c-f32-4x4x4", &options);

    /* Two fields on the host, which the caller has divided along their last axis. */
    const uint64_t rank = (uint64_t)world.rank;
    options.signal = &(tunefft_mpi_box){sizeof(tunefft_mpi_box), .start = {0, 0, rank},
                                        .shape = {4, 4, rank == CULPRIT ? 2 : 1}};
    options.memory = TUNEFFT_MPI_HOST;
    options.chunk_bytes = 0;
    sweep("c2c-f32-4x4x4-b2", &options);
    world_close();
    return 0;
}
