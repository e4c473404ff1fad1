/* What only a real GPU can show: threads, graphs, CUDA's kinds of memory, and a very large side. */
#include "support/random.h"
#include "support/runner.h"
#include "tunefft_cuda.h"
#include "tunefft_tuning.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s", tunefft_last_error())
#define CUDA(call) ck_assert_int_eq(call, 0)
#define NAME_OF(function) #function
#define DRIVER(function)                                                                           \
    (__extension__(__typeof__(&(function)))                                                        \
         dlsym(dlopen("libcuda.so.1", RTLD_NOW), NAME_OF(function)))

enum { THREADS = 8, REPEATS = 20 };

/* One pass, one with more than 48 KiB, and two through scratch. Then a chain, one with a ring, and
 * one that a graph launches pass by pass. Then clusters: with many groups on each unit, with a
 * last group that is partly empty, with a cosine transform's single reals, and with three passes.
 */
static const struct {
    const char *text;
    const char *recipe;
} problems[] = {
    {"c2c-f32-1000-b64"},
    {"c2c-f32-16384-b256"},
    {"r2c-f32-44100-b2", "split:225x196 [gpu r15.15 w160 t4] [gpu r14.14 w128 t4]"},
    {"c2c-f32-256x256-b128",
     "direct:256+direct:256 [gpu r16.16 w256 t16] [gpu r16.16 w256 t16 chained lag8]"},
    {"c2c-f32-65536-b128-inplace",
     "split:256x256 [gpu r16.16 w256 t16] [gpu r16.16 w256 t16 chained lag8]"},
    {"r2c-f32-40x40x40-b1",
     "direct:40x40+direct:40 [gpu r10.4.5.4 w256 t1] [gpu r10.4 w256 t8 chained lag8]"},
    {"c2c-f32-32768-b256-inplace",
     "split:256x128 [gpu r16.16 w128 t8 pad regs64] [gpu r16.8 w128 t16 pad joined]"},
    {"r2c-f32-57624-b99", "split:392x147 [gpu r28.7 w128 t12 pad] [gpu r21.7 w128 t16 pad joined]"},
    {"dct2-f32-200x120-b99",
     "direct:120+direct:200 [gpu r10.6 w256 t50] [gpu r10.10 w256 t32 joined]"},
    {"c2c-f32-8191-b99", "bluestein:128x128 [gpu r16.8 w256 t32] [gpu r16.8 w256 t32 joined] "
                         "[gpu r16.8 w256 t32 joined]"},
};

/* A plan, its input, and the output that OpenCL gives for it. */
static struct {
    tunefft_context *context;
    tunefft_plan *plan;
    bool in_place;
    size_t bytes;
    void *input;
    char *expected;
} job;

static void open_cuda(void)
{
    const tunefft_status status = tunefft_cuda_context_create(0, NULL, &job.context);
    SKIP_UNLESS(status != TUNEFFT_ERROR_NO_DEVICE, "there is no CUDA device");
    OK(status);
}

static void transform_with_opencl(const tunefft_problem *problem, char *data)
{
    tunefft_device_info device = {.struct_size = sizeof device};
    tunefft_context *context = NULL;
    tunefft_plan *plan = NULL;
    cl_context opencl = NULL;
    cl_command_queue queue = NULL;
    OK(tunefft_context_get_device_info(job.context, &device));
    OK(tunefft_context_create(
        &(tunefft_context_options){sizeof(tunefft_context_options), .device = device.device},
        &context));
    OK(tunefft_context_get_opencl(context, &opencl, NULL, &queue));
    /* OpenCL has no clusters, and gets the same passes one by one. */
    tunefft_plan_info info = {.struct_size = sizeof info};
    OK(tunefft_plan_get_info(job.plan, TUNEFFT_FORWARD, &info));
    char *recipe = strdup(info.recipe);
    for (char *word = strstr(recipe, " joined"); word; word = strstr(word, " joined")) {
        memmove(word, word + strlen(" joined"), strlen(word) - strlen(" joined") + 1);
    }
    OK(tunefft_plan_create(context, problem,
                           &(tunefft_plan_options){sizeof(tunefft_plan_options), .recipe = recipe},
                           &plan));
    free(recipe);
    cl_mem input = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, job.bytes, data, NULL);
    cl_mem output = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, job.bytes, data, NULL);
    OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, job.in_place ? output : input, output, NULL, 0,
                       NULL, NULL));
    CUDA(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, job.bytes, data, 0, NULL, NULL));
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
}

static void begin(const char *text, const char *recipe)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    uint64_t bytes = 0;
    open_cuda();
    OK(tunefft_problem_parse(text, &problem));
    OK(tunefft_problem_get_bytes(&problem, NULL, &bytes));
    const tunefft_plan_options options = {.struct_size = sizeof options, .recipe = recipe};
    const tunefft_status status = tunefft_plan_create(job.context, &problem, &options, &job.plan);
    SKIP_UNLESS(!recipe || status != TUNEFFT_ERROR_UNSUPPORTED, "the GPU lacks chains or clusters");
    OK(status);
    job.in_place = problem.placement == TUNEFFT_IN_PLACE;
    job.bytes = bytes;
    float *data = malloc(bytes);
    random_stream stream = {1};
    for (size_t i = 0; i < bytes / sizeof *data; i++) {
        data[i] = (float)random_between(&stream, 0, 2000) - 1000;
    }
    CUDA(cudaMalloc(&job.input, bytes));
    CUDA(cudaMemcpy(job.input, data, bytes, cudaMemcpyDefault));
    CUDA(cudaDeviceSynchronize());
    job.expected = (char *)data;
    transform_with_opencl(&problem, job.expected);
}

static void end(void)
{
    CUDA(cudaFree(job.input));
    free(job.expected);
    tunefft_plan_destroy(job.plan);
    tunefft_context_destroy(job.context);
}

/* The output first gets the input, so no earlier result is left in it. */
static bool enqueue(cudaStream_t stream, void *output)
{
    return cudaMemcpyAsync(output, job.input, job.bytes, cudaMemcpyDefault, stream) ==
               cudaSuccess &&
           tunefft_cuda_enqueue(job.plan, TUNEFFT_FORWARD, stream,
                                job.in_place ? output : job.input, output, NULL) == TUNEFFT_OK;
}

static bool has_expected_bits(cudaStream_t stream, const void *output)
{
    char *actual = malloc(job.bytes);
    const bool is_same =
        cudaMemcpyAsync(actual, output, job.bytes, cudaMemcpyDefault, stream) == cudaSuccess &&
        cudaStreamSynchronize(stream) == cudaSuccess &&
        memcmp(actual, job.expected, job.bytes) == 0;
    free(actual);
    return is_same;
}

#define MUST_WORK_IN(stream, output)                                                               \
    ck_assert_msg(enqueue(stream, output) && has_expected_bits(stream, output), "%s",              \
                  tunefft_last_error())

static void *work_on_own_stream(void *is_right)
{
    cudaStream_t stream = NULL;
    void *output = NULL;
    bool ok = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess &&
              cudaMalloc(&output, job.bytes) == cudaSuccess;
    for (int i = 1; ok && i <= REPEATS; i++) {
        ok = enqueue(stream, output) && (i % 10 != 0 || has_expected_bits(stream, output));
    }
    *(bool *)is_right =
        ok && cudaStreamDestroy(stream) == cudaSuccess && cudaFree(output) == cudaSuccess;
    return NULL;
}

START_TEST(eight_threads_on_their_own_streams_get_opencls_bits)
{
    pthread_t threads[THREADS];
    bool is_right[THREADS] = {false};
    begin(problems[_i].text, problems[_i].recipe);
    for (int i = 0; i < THREADS; i++) {
        CUDA(pthread_create(&threads[i], NULL, work_on_own_stream, &is_right[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        ck_assert_msg(is_right[i], "%s is wrong in thread %d", problems[_i].text, i);
    }
    end();
}
END_TEST

/* The transform writes to memory that the graph itself allocates. */
START_TEST(a_replayed_graph_gets_opencls_bits)
{
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replayable = NULL;
    void *inside = NULL;
    void *output = NULL;
    begin(problems[_i].text, problems[_i].recipe);
    CUDA(cudaMalloc(&output, job.bytes));
    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CUDA(cudaMallocAsync(&inside, job.bytes, stream));
    ck_assert_msg(enqueue(stream, inside), "%s", tunefft_last_error());
    CUDA(cudaMemcpyAsync(output, inside, job.bytes, cudaMemcpyDeviceToDevice, stream));
    CUDA(cudaFreeAsync(inside, stream));
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiateWithFlags(&replayable, graph, 0));
    for (int i = 0; i < 3; i++) {
        CUDA(cudaMemsetAsync(output, 0xFF, job.bytes, stream));
        CUDA(cudaGraphLaunch(replayable, stream));
        ck_assert_msg(has_expected_bits(stream, output), "replay %d of %s", i, problems[_i].text);
    }
    CUDA(cudaGraphExecDestroy(replayable));
    CUDA(cudaGraphDestroy(graph));
    CUDA(cudaStreamDestroy(stream));
    CUDA(cudaFree(output));
    end();
}
END_TEST

START_TEST(every_kind_of_memory_will_do)
{
    char *memory = NULL;
    begin(problems[2].text, problems[2].recipe);
    CUDA(cudaMalloc((void **)&memory, 3 * job.bytes));
    MUST_WORK_IN(cudaStreamPerThread, memory + job.bytes + 8);
    CUDA(cudaFree(memory));
    CUDA(cudaMallocAsync((void **)&memory, job.bytes, NULL));
    MUST_WORK_IN(NULL, memory);
    CUDA(cudaFreeAsync(memory, NULL));
    CUDA(cudaMallocManaged((void **)&memory, job.bytes, cudaMemAttachGlobal));
    MUST_WORK_IN(cudaStreamLegacy, memory);
    CUDA(cudaFree(memory));
    CUDA(cudaMallocHost((void **)&memory, job.bytes));
    MUST_WORK_IN(NULL, memory);
    CUDA(cudaFreeHost(memory));
    end();
}
END_TEST

/* As in PyTorch's expandable segments. */
START_TEST(an_array_may_span_several_mappings)
{
    enum { PIECE = 2 << 20, PIECES = 2 };
    const CUmemAllocationProp kind = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    char *start = NULL;
    begin(problems[0].text, problems[0].recipe);
    CUDA(DRIVER(cuMemAddressReserve)((CUdeviceptr *)&start, (size_t)PIECES * PIECE, 0, 0, 0));
    for (size_t i = 0; i < PIECES; i++) {
        CUmemGenericAllocationHandle piece = 0;
        CUDA(DRIVER(cuMemCreate)(&piece, PIECE, &kind, 0));
        CUDA(DRIVER(cuMemMap)((CUdeviceptr)(start + i * PIECE), PIECE, 0, piece, 0));
        CUDA(DRIVER(cuMemSetAccess)((CUdeviceptr)(start + i * PIECE), PIECE, &access, 1));
    }
    MUST_WORK_IN(NULL, start + PIECE - 4096);
    end();
}
END_TEST

static void must_refuse(cudaStream_t stream, void *output, const char *words)
{
    ck_assert_int_eq(
        tunefft_cuda_enqueue(job.plan, TUNEFFT_FORWARD, stream, job.input, output, NULL),
        TUNEFFT_ERROR_ARGUMENT);
    ck_assert_msg(strstr(tunefft_last_error(), words), "%s", tunefft_last_error());
}

START_TEST(bad_pointers_are_refused_and_spoil_nothing)
{
    char *memory = NULL;
    int reaches_host = 0;
    begin(problems[0].text, problems[0].recipe);
    CUDA(cudaMallocAsync((void **)&memory, job.bytes, NULL));
    must_refuse(NULL, memory + 8, "too small");
    CUDA(cudaFreeAsync(memory, NULL));
    CUDA(cudaMalloc((void **)&memory, job.bytes));
    must_refuse(NULL, memory + 8, "too small");
    must_refuse(NULL, memory + 4, "aligned");
    must_refuse(NULL, job.input, "overlaps");
    CUDA(cudaDeviceGetAttribute(&reaches_host, cudaDevAttrPageableMemoryAccess, 0));
    if (!reaches_host) {
        must_refuse(NULL, job.expected, "cannot reach");
    }
    MUST_WORK_IN(NULL, memory);
    CUDA(cudaFree(memory));
    end();
}
END_TEST

START_TEST(it_works_in_the_callers_context_and_leaves_that_current)
{
    CUcontext own = NULL;
    CUcontext current = NULL;
    cudaStream_t foreign = NULL;
    void *output = NULL;
    int (*create)(CUcontext *, unsigned, int) = NULL;
    begin(problems[0].text, problems[0].recipe);
    CUDA(cudaMalloc(&output, job.bytes));
    *(void **)&create = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxCreate_v2");
    CUDA(create(&own, 0, 0));
    CUDA(cudaStreamCreate(&foreign));
    must_refuse(foreign, output, "another context");
    OK(tunefft_cuda_enqueue(job.plan, TUNEFFT_FORWARD, NULL, job.input, output, NULL));
    tunefft_plan_destroy(job.plan);
    tunefft_context_destroy(job.context);
    free(job.expected);

    begin("c2c-f32-1001-b64", NULL);
    CUDA(cudaMalloc(&output, job.bytes));
    MUST_WORK_IN(foreign, output);
    CUDA(DRIVER(cuCtxGetCurrent)(&current));
    ck_assert_ptr_eq(current, own);
    end();
    CUDA(DRIVER(cuCtxDestroy)(own));
}
END_TEST

START_TEST(a_search_runs_through_cuda_and_keeps_its_own_winner)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    const tunefft_tune_options options = {.struct_size = sizeof options, .budget_seconds = 1};
    char *table = NULL;
    open_cuda();
    OK(tunefft_problem_parse("c2c-f32-48x48-b3", &problem));
    OK(tunefft_tune(job.context, &problem, &options, NULL));
    OK(tunefft_store_export(&table));
    ck_assert_ptr_nonnull(strstr(table, "(CUDA)"));
    free(table);
    tunefft_context_destroy(job.context);
}
END_TEST

enum { NX = 1536, NY = 1536, NZ = 1280, WAVES = 3, SAMPLED_ROWS = 3000 };

static const int64_t waves[WAVES][3] = {{1, 2, 3}, {777, 1001, 640}, {NX - 1, NY - 1, NZ - 1}};

/* The waves at one point, or with `is_spectrum` their transform. */
static double wanted_part(const int64_t *at, bool is_spectrum, int part)
{
    double sum = 0;
    for (int i = 0; i < WAVES; i++) {
        const int64_t *k = waves[i];
        const double turns = (double)(k[0] * at[0] % NX) / NX + (double)(k[1] * at[1] % NY) / NY +
                             (double)(k[2] * at[2] % NZ) / NZ;
        sum += is_spectrum ? !part && memcmp(k, at, sizeof *waves) == 0
                           : cos(2 * M_PI * (turns - part / 4.0));
    }
    return sum;
}

static void check_rows(const float *data, bool is_spectrum)
{
    random_stream stream = {2};
    double worst = 0;
    for (int i = 0; i < SAMPLED_ROWS; i++) {
        float row[2 * NZ];
        int64_t at[3] = {i < WAVES ? waves[i][0] : (int64_t)random_between(&stream, 0, NX - 1),
                         i < WAVES ? waves[i][1] : (int64_t)random_between(&stream, 0, NY - 1)};
        CUDA(cudaMemcpy(row, data + (at[0] * NY + at[1]) * 2 * NZ, sizeof row, cudaMemcpyDefault));
        for (int k = 0; k < 2 * NZ; k++) {
            at[2] = k / 2;
            const double error = fabs(row[k] - wanted_part(at, is_spectrum, k % 2));
            worst = error <= worst || isnan(worst) ? worst : error;
        }
    }
    ck_assert_double_lt(worst, 3e-6);
}

START_TEST(a_side_may_be_larger_than_an_opencl_buffer)
{
    const tunefft_problem problem = {sizeof problem, .rank = 3, .shape = {NX, NY, NZ},
                                     .norm = TUNEFFT_NORM_FORWARD};
    const size_t bytes = (size_t)NX * NY * NZ * 2 * sizeof(float);
    float *spectrum = NULL;
    float *signal = NULL;
    size_t free_bytes = 0;
    open_cuda();
    CUDA(cudaMemGetInfo(&free_bytes, &(size_t){0}));
    SKIP_UNLESS(free_bytes > bytes / 5 * 11, "the GPU lacks the memory for two sides of 22.5 GiB");
    OK(tunefft_plan_create(job.context, &problem, NULL, &job.plan));
    CUDA(cudaMalloc((void **)&spectrum, bytes));
    CUDA(cudaMalloc((void **)&signal, bytes));
    CUDA(cudaMemset(spectrum, 0, bytes));
    for (int i = 0; i < WAVES; i++) {
        const int64_t *k = waves[i];
        CUDA(cudaMemcpy(spectrum + 2 * ((k[0] * NY + k[1]) * NZ + k[2]), &(float){1}, sizeof(float),
                        cudaMemcpyDefault));
    }
    OK(tunefft_cuda_enqueue(job.plan, TUNEFFT_INVERSE, NULL, spectrum, signal, NULL));
    check_rows(signal, false);
    CUDA(cudaMemset(spectrum, 0xFF, bytes));
    OK(tunefft_cuda_enqueue(job.plan, TUNEFFT_FORWARD, NULL, signal, spectrum, NULL));
    check_rows(spectrum, true);
    CUDA(cudaFree(spectrum));
    CUDA(cudaFree(signal));
    tunefft_plan_destroy(job.plan);
    tunefft_context_destroy(job.context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, eight_threads_on_their_own_streams_get_opencls_bits, 0,
                        COUNT(problems));
    tcase_add_loop_test(tests, a_replayed_graph_gets_opencls_bits, 0, COUNT(problems));
    tcase_add_test(tests, every_kind_of_memory_will_do);
    tcase_add_test(tests, an_array_may_span_several_mappings);
    tcase_add_test(tests, bad_pointers_are_refused_and_spoil_nothing);
    tcase_add_test(tests, a_search_runs_through_cuda_and_keeps_its_own_winner);
    tcase_add_test(tests, a_side_may_be_larger_than_an_opencl_buffer);
    tcase_add_test(tests, it_works_in_the_callers_context_and_leaves_that_current);
}
