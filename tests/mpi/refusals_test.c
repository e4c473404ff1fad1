/* A wrong argument on one rank, or a difference between ranks, gives all ranks one status and one
 * message. It takes 3 ranks. */
#include "against_fftw.h"

#include <math.h>
#include <string.h>

enum { CULPRIT = 1, SHARE_BYTES = 4 * 4 * 2 * 8 };

static const char *const problem_text = "c2c-f32-4x4x4";

typedef struct request {
    tunefft_problem problem;
    tunefft_mpi_plan_options options;
} request;

static request good_request(void)
{
    return (request){problem_of(problem_text), {.struct_size = sizeof(tunefft_mpi_plan_options)}};
}

static tunefft_status refused_plan(const request *asked)
{
    tunefft_mpi_plan *plan = (tunefft_mpi_plan *)&world;
    const tunefft_status status = tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context,
                                                          &asked->problem, &asked->options, &plan);
    EXPECT(!plan);
    return status;
}

/* The culprit alone sets the field. */
#define EXPECT_REFUSED(field, value, status, text)                                                 \
    do {                                                                                           \
        request asked = good_request();                                                            \
        if (world.rank == CULPRIT) {                                                               \
            asked.field = (value);                                                                 \
        }                                                                                          \
        EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_##status, CULPRIT, text);                \
    } while (0)

static void test_wrong_fields(void)
{
    const tunefft_callback with_element = {sizeof with_element, "", .takes_element = 1};
    EXPECT_REFUSED(problem.factor, TUNEFFT_FACTOR_REAL, UNSUPPORTED, "takes no factor");
    EXPECT_REFUSED(problem.column_count, 1, UNSUPPORTED, "takes no columns");
    EXPECT_REFUSED(options.store, &with_element, UNSUPPORTED, "store: takes_element");
    EXPECT_REFUSED(problem.spectrum_lengths[0], 5, ARGUMENT, "spectrum_lengths");
    EXPECT_REFUSED(problem.struct_size, 0, ARGUMENT, "problem: struct_size");
    EXPECT_REFUSED(problem.shape[1], 0, ARGUMENT, "shape");
    EXPECT_REFUSED(options.memory, 4, ARGUMENT, "memory is 4");
    EXPECT_REFUSED(options.memory, TUNEFFT_MPI_NATIVE, ARGUMENT, "the context is one of OpenCL");
    EXPECT_REFUSED(options.route, 3, ARGUMENT, "route is 3");
    EXPECT_REFUSED(problem.signal_format, TUNEFFT_PLANAR, UNSUPPORTED, "signal_format");
    EXPECT_REFUSED(problem.spectrum_storage, TUNEFFT_STORAGE_F16, UNSUPPORTED, "storage");
    EXPECT_REFUSED(problem, problem_of("c2c-f32-64"), UNSUPPORTED, "rank must be 2 or 3");
    EXPECT_REFUSED(options.struct_size, 8, ARGUMENT, "options: struct_size");
    EXPECT_REFUSED(options.decomposition, 3, ARGUMENT, "its values are 0 to 2");
    EXPECT_REFUSED(options.grid[0], 2, ARGUMENT, "does not fit 3 ranks");
    EXPECT_REFUSED(options.grid[1], UINT32_MAX, ARGUMENT, "does not fit 3 ranks");
    EXPECT_REFUSED(options.budget_seconds, NAN, ARGUMENT, "budget_seconds must be");
}

static void test_differences(void)
{
    const tunefft_mpi_box none = {.struct_size = sizeof none};
    EXPECT_REFUSED(problem.shape[2], 5, ARGUMENT, "shape[2] is 5, but 4 on rank 0");
    EXPECT_REFUSED(problem, problem_of("c2c-f32-4x4"), ARGUMENT, "rank is 2, but 3");
    EXPECT_REFUSED(problem.signal_lengths[2], 3, ARGUMENT, "signal_lengths[2] is 3, but 0");
    EXPECT_REFUSED(problem.spectrum_lengths[0], 3, ARGUMENT, "spectrum_lengths[0] is 3, but 0");
    EXPECT_REFUSED(problem.signal_parts[1], TUNEFFT_PART_ENDS, ARGUMENT, "signal_parts[1] is 2");
    EXPECT_REFUSED(problem.spectrum_parts[1], TUNEFFT_PART_START, ARGUMENT, "spectrum_parts[1] is");
    EXPECT_REFUSED(problem.kind, TUNEFFT_REAL, ARGUMENT, "kind is 1");
    EXPECT_REFUSED(problem.axes, 3, ARGUMENT, "axes is 3, but 7");
    EXPECT_REFUSED(problem.batch, 2, ARGUMENT, "batch is 2, but 1");
    EXPECT_REFUSED(options.signal, &none, ARGUMENT, "signal != NULL is 1");
    EXPECT_REFUSED(problem.precision, TUNEFFT_F64, ARGUMENT, "precision is 1");
    EXPECT_REFUSED(problem.placement, TUNEFFT_IN_PLACE, ARGUMENT, "placement is 1");
    EXPECT_REFUSED(problem.directions, TUNEFFT_INVERSE, ARGUMENT, "directions is 2");
    EXPECT_REFUSED(problem.norm, TUNEFFT_NORM_ORTHO, ARGUMENT, "norm is 2");
    EXPECT_REFUSED(problem.inverse_scale, 0.5, ARGUMENT, "inverse_scale is 0.5");
    EXPECT_REFUSED(options.grid[1], 3, ARGUMENT, "grid[0] is 1, but 3");
    EXPECT_REFUSED(options.transposed, 1, ARGUMENT, "transposed is 1");
    EXPECT_REFUSED(options.chunk_bytes, 64, ARGUMENT, "chunk_bytes is 64");
    EXPECT_REFUSED(options.effort, TUNEFFT_MEASURE, ARGUMENT, "effort is 1");
}

static void test_common_mistakes(void)
{
    request asked = good_request();
    asked.options.effort = 9;
    EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_ARGUMENT, 0, "effort is 9");
    asked = good_request();
    asked.problem = problem_of("c2c-f64-65536x65536x65536");
    EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_MEMORY, 0, "a buffer of its device");
    asked.problem = problem_of("c2c-f32-4x4");
    asked.options.grid[1] = 3;
    EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_ARGUMENT, 0, "2D problems need 3 x 1");
    asked.options.decomposition = TUNEFFT_MPI_PENCILS;
    EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_ARGUMENT, 0, "pencils");
    asked.problem.signal_strides[0] = 8;
    asked.problem.signal_strides[1] = 1;
    EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_UNSUPPORTED, 0, "signal_strides");
}

/* The ranks have 1, 2 and 1 planes, and the culprit then changes its box. */
#define EXPECT_BOX_REFUSED(field, value, rank_named, text)                                         \
    do {                                                                                           \
        tunefft_mpi_box box = sound;                                                               \
        request asked = good_request();                                                            \
        asked.options.spectrum = &box;                                                             \
        if (world.rank == CULPRIT) {                                                               \
            box.field = (value);                                                                   \
        }                                                                                          \
        EXPECT_SHARED(refused_plan(&asked), TUNEFFT_ERROR_ARGUMENT, rank_named, text);             \
    } while (0)

static void test_wrong_boxes(void)
{
    const tunefft_mpi_box sound = {sizeof sound,
                                   {world.rank == 2 ? 3 : (uint64_t)world.rank},
                                   {world.rank == 1 ? 2 : 1, 4, 4},
                                   {16, 4, 1}};
    EXPECT_BOX_REFUSED(
        shape[0], 3, CULPRIT,
        "spectrum: the boxes of ranks 1 and 2 overlap; both have the element [3][0][0]");
    EXPECT_BOX_REFUSED(start[0], 0, 0, "ranks 0 and 1 overlap");
    EXPECT_BOX_REFUSED(shape[0], 1, 0,
                       "no rank's box has the element [2][0][0]; the ranks next to it are: 1, 2");
    EXPECT_BOX_REFUSED(shape[2], 3, 0, "element [1][0][3]; the ranks next to it are: 0, 1");
    EXPECT_BOX_REFUSED(start[1], 1, CULPRIT, "start[1] is 1 and shape[1] is 4");
    EXPECT_BOX_REFUSED(start[1], UINT64_MAX, CULPRIT, "that axis has the length 4");
    EXPECT_BOX_REFUSED(strides[1], 3, CULPRIT, "spectrum: ");
    EXPECT_BOX_REFUSED(strides[1], -4, CULPRIT, "must not be negative");
    EXPECT_BOX_REFUSED(struct_size, 8, CULPRIT, "spectrum: struct_size");
}

static void test_null_pointers(void)
{
    const bool errs = world.rank == CULPRIT;
    const tunefft_problem problem = problem_of(problem_text);
    MPI_Comm all = MPI_COMM_WORLD;
    tunefft_mpi_plan *plan = NULL;
    EXPECT_SHARED(tunefft_mpi_plan_create(all, errs ? NULL : world.context, &problem, NULL, &plan),
                  TUNEFFT_ERROR_ARGUMENT, CULPRIT, "context is NULL");
    EXPECT_SHARED(tunefft_mpi_plan_create(all, world.context, errs ? NULL : &problem, NULL, &plan),
                  TUNEFFT_ERROR_ARGUMENT, CULPRIT, "problem is NULL");
    /* Of two ranks that fail, the lower one is named. */
    EXPECT_SHARED(
        tunefft_mpi_plan_create(all, world.context, &problem, NULL, world.rank ? NULL : &plan),
        TUNEFFT_ERROR_ARGUMENT, 1, "plan is NULL");
    EXPECT(tunefft_mpi_plan_create(MPI_COMM_NULL, world.context, &problem, NULL, &plan) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT(tunefft_mpi_transform(NULL, TUNEFFT_FORWARD, NULL, NULL, NULL, NULL) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT_OK(tunefft_mpi_plan_destroy(NULL));
}

typedef struct call {
    tunefft_direction direction;
    cl_command_queue queue;
    cl_mem input;
    cl_mem output;
    tunefft_mpi_transform_options options;
} call;

#define EXPECT_CALL_REFUSED(field, value, text)                                                    \
    do {                                                                                           \
        call made = good;                                                                          \
        if (world.rank == CULPRIT) {                                                               \
            made.field = (value);                                                                  \
        }                                                                                          \
        EXPECT_SHARED(tunefft_mpi_transform(plan, made.direction, made.queue, made.input,          \
                                            made.output, &made.options),                           \
                      TUNEFFT_ERROR_ARGUMENT, CULPRIT, text);                                      \
    } while (0)

/* A later failure on the culprit's thread must not take the place of the transform's. */
static void test_wrong_starts(tunefft_mpi_plan *plan, const call *good, cl_mem small)
{
    EXPECT(tunefft_mpi_wait(plan) == TUNEFFT_ERROR_ARGUMENT);
    EXPECT(tunefft_mpi_progress(plan, NULL) == TUNEFFT_ERROR_ARGUMENT);
    EXPECT(tunefft_mpi_start(plan, 0, NULL, good->input, good->output, NULL) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT_OK(tunefft_mpi_start(plan, TUNEFFT_FORWARD, NULL, good->input,
                                world.rank == CULPRIT ? small : good->output, NULL));
    EXPECT(tunefft_mpi_start(plan, TUNEFFT_FORWARD, NULL, good->input, good->output, NULL) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT(strstr(tunefft_mpi_last_error(), "needs tunefft_mpi_wait() first"));
    EXPECT_SHARED(tunefft_mpi_wait(plan), TUNEFFT_ERROR_ARGUMENT, CULPRIT, "output is too small");
}

static void test_wrong_calls(tunefft_mpi_plan *plan)
{
    const call good = {TUNEFFT_FORWARD, world.queue, new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES),
                       new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES),
                       .options = {.struct_size = sizeof good.options}};
    cl_mem small = new_buffer(CL_MEM_READ_WRITE, 8);
    cl_mem read_only = new_buffer(CL_MEM_READ_ONLY, SHARE_BYTES);
    tunefft_mpi_times times = {.struct_size = sizeof times};
    tunefft_mpi_times unsized = {0};
    tunefft_context *other = NULL;
    cl_context other_opencl = NULL;
    cl_command_queue other_queue = NULL;
    EXPECT_OK(tunefft_context_create(NULL, &other));
    EXPECT_OK(tunefft_context_get_opencl(other, &other_opencl, NULL, &other_queue));
    cl_mem foreign = clCreateBuffer(other_opencl, CL_MEM_READ_WRITE, SHARE_BYTES, NULL, NULL);

    EXPECT_CALL_REFUSED(direction, TUNEFFT_INVERSE, "direction is 2, but 1 on rank 0");
    EXPECT_CALL_REFUSED(direction, TUNEFFT_BOTH_DIRECTIONS, "direction must be");
    EXPECT_CALL_REFUSED(queue, other_queue, "queue belongs to another context");
    EXPECT_CALL_REFUSED(input, NULL, "input is NULL");
    EXPECT_CALL_REFUSED(input, foreign, "input is not a buffer of the plan's context");
    EXPECT_CALL_REFUSED(output, small, "output is too small");
    EXPECT_CALL_REFUSED(output, read_only, "output is read-only");
    EXPECT_CALL_REFUSED(output, good.input, "output overlaps input");
    EXPECT_CALL_REFUSED(options.input_offset, UINT64_MAX, "input is too small");
    EXPECT_CALL_REFUSED(options.output_offset, 17, "output is too small");
    EXPECT_CALL_REFUSED(options.struct_size, 0, "options: struct_size");
    EXPECT_CALL_REFUSED(options.times, &times, "times != NULL is 1");
    EXPECT_CALL_REFUSED(options.times, &unsized, "times: struct_size");
    EXPECT_CALL_REFUSED(options.load_data, small, "lacks that callback");
    EXPECT_SHARED(
        tunefft_mpi_transform_pointers(plan, TUNEFFT_FORWARD, NULL, &times, &unsized, NULL),
        TUNEFFT_ERROR_ARGUMENT, 0, "the plan's memory is buffers");
    EXPECT_SHARED(tunefft_mpi_transform_stream(plan, TUNEFFT_FORWARD, NULL, &times, &unsized, NULL),
                  TUNEFFT_ERROR_ARGUMENT, 0, "this function takes the pointers of CUDA or HIP");
    test_wrong_starts(plan, &good, small);
    const cl_mem buffers[] = {good.input, good.output, small, read_only, foreign};
    for (int i = 0; i < 5; i++) {
        free_buffer(buffers[i]);
    }
    tunefft_context_destroy(other);
}

static void test_wrong_calls_in_place(void)
{
    tunefft_problem problem = problem_of(problem_text);
    problem.placement = TUNEFFT_IN_PLACE;
    problem.directions = TUNEFFT_FORWARD;
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, NULL, &plan));
    const call good = {TUNEFFT_FORWARD, NULL, new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES),
                       .options = {.struct_size = sizeof good.options}};
    cl_mem second = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    EXPECT_CALL_REFUSED(direction, TUNEFFT_INVERSE, "which the problem's directions left out");
    EXPECT_CALL_REFUSED(output, second, "output must be input or NULL");
    EXPECT_CALL_REFUSED(options.output_offset, 1, "output_offset must be 0");
    /* Destroying a plan waits for its transform. */
    EXPECT_OK(tunefft_mpi_start(plan, TUNEFFT_FORWARD, NULL, good.input, NULL, NULL));
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    free_buffer(good.input);
    free_buffer(second);
}

static void test_wrong_queries(const tunefft_mpi_plan *plan)
{
    tunefft_mpi_box box = {.struct_size = sizeof box};
    tunefft_mpi_step_info step = {.struct_size = sizeof step};
    EXPECT(tunefft_mpi_plan_get_boxes(plan, 3, &box, NULL) == TUNEFFT_ERROR_ARGUMENT);
    EXPECT(strcmp(tunefft_mpi_last_error(), "rank is 3, but the plan has ranks 0 to 2") == 0);
    EXPECT(tunefft_mpi_plan_get_boxes(plan, -1, &box, NULL) == TUNEFFT_ERROR_ARGUMENT);
    EXPECT(tunefft_mpi_plan_get_step_info(plan, TUNEFFT_FORWARD, 2, &step) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT(tunefft_mpi_plan_get_info(plan, TUNEFFT_FORWARD, NULL) == TUNEFFT_ERROR_ARGUMENT);
}

/* The plan outlives its communicator, whose ranks are the world's reversed, and its context. */
static void test_lifetime(void)
{
    const tunefft_problem problem = problem_of(problem_text);
    const tunefft_context_options same = {sizeof same, .opencl_context = world.opencl};
    MPI_Comm reversed[2];
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world.rank, &reversed[0]);
    MPI_Comm_dup(reversed[0], &reversed[1]);
    tunefft_context *context = NULL;
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_context_create(reversed[0], &same, &context));
    EXPECT_OK(tunefft_mpi_plan_create(reversed[0], context, &problem, NULL, &plan));
    MPI_Comm_free(&reversed[0]);
    tunefft_context_destroy(context);
    expect_agreement(reversed[1], plan, &problem, (call_style){0});
    MPI_Comm_free(&reversed[1]);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
}

static void test_a_plan_that_outlives_mpi(const tunefft_problem *problem)
{
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, problem, NULL, &plan));
    world_close();
    EXPECT(tunefft_mpi_transform(plan, TUNEFFT_FORWARD, NULL, NULL, NULL, NULL) ==
           TUNEFFT_ERROR_ARGUMENT);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
}

int main(void)
{
    tunefft_context *early = NULL;
    EXPECT(tunefft_mpi_context_create(MPI_COMM_WORLD, NULL, &early) == TUNEFFT_ERROR_ARGUMENT);
    world_open();
    EXPECT(world.size == 3);
    test_wrong_fields();
    test_differences();
    test_common_mistakes();
    test_wrong_boxes();
    test_null_pointers();

    const tunefft_problem problem = problem_of(problem_text);
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, NULL, &plan));
    test_wrong_calls(plan);
    test_wrong_calls_in_place();
    test_wrong_queries(plan);
    expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    test_lifetime();
    test_a_plan_that_outlives_mpi(&problem);
    return 0;
}
