/* One rank's driver fails, at each call in turn, while planning and while running. All ranks must
 * return with the same failure, and go on working afterwards. */
#include "against_fftw.h"
#include "faults/fault.h"

enum { CULPRIT = 2, SHARE_BYTES = 4 * 4 * 2 * 8 };

typedef struct breakage {
    const char *function;
    cl_int error;
    tunefft_status status;
} breakage;

static const tunefft_mpi_plan_options options = {
    .struct_size = sizeof options, .chunk_bytes = 1, .route = TUNEFFT_MPI_STAGED};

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
static void sweep_planning(const tunefft_problem *problem, const breakage *chosen)
{
    const tunefft_context_options same = {sizeof same, .opencl_context = world.opencl};
    bool reached = true;
    for (int spared = 0; reached; spared++) {
        tunefft_context *context = NULL;
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(tunefft_context_create(&same, &context));
        arm(chosen, spared);
        const tunefft_status status =
            tunefft_mpi_plan_create(MPI_COMM_WORLD, context, problem, &options, &plan);
        reached = expect_outcome(chosen, spared, status);
        EXPECT(reached == (plan == NULL));
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
        tunefft_context_destroy(context);
    }
}

static void sweep_running(tunefft_mpi_plan *plan, const breakage *chosen,
                          tunefft_direction direction, bool timed)
{
    cl_mem input = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    cl_mem output = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    tunefft_mpi_times times = {.struct_size = sizeof times};
    const tunefft_mpi_transform_options call = {sizeof call, .times = timed ? &times : NULL};
    bool reached = true;
    for (int spared = 0; reached; spared++) {
        arm(chosen, spared);
        reached = expect_outcome(
            chosen, spared, tunefft_mpi_transform(plan, direction, NULL, input, output, &call));
    }
    free_buffer(input);
    free_buffer(output);
}

int main(void)
{
    static const breakage in_planning[] = {
        {"clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE, TUNEFFT_ERROR_MEMORY},
        {"clCreateCommandQueue", CL_INVALID_DEVICE, TUNEFFT_ERROR_OPENCL},
        {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, TUNEFFT_ERROR_BUILD}};
    static const breakage in_running[] = {
        {"clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE, TUNEFFT_ERROR_MEMORY},
        {"clEnqueueReadBuffer", CL_INVALID_OPERATION, TUNEFFT_ERROR_OPENCL},
        {"clEnqueueWriteBuffer", CL_INVALID_OPERATION, TUNEFFT_ERROR_OPENCL},
        {"clWaitForEvents", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, TUNEFFT_ERROR_OPENCL}};
    world_open();
    EXPECT(world.size == 3);
    const tunefft_problem problem = problem_of("c2c-f32-4x4x4");
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
    for (size_t i = 0; i < sizeof in_planning / sizeof *in_planning; i++) {
        sweep_planning(&problem, &in_planning[i]);
    }
    for (size_t i = 0; i < sizeof in_running / sizeof *in_running; i++) {
        sweep_running(plan, &in_running[i], TUNEFFT_FORWARD, false);
        sweep_running(plan, &in_running[i], TUNEFFT_INVERSE, false);
        sweep_running(plan, &in_running[i], TUNEFFT_FORWARD, true);
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
    }
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    world_close();
    return 0;
}
