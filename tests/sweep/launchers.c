/* Both launchers get the same random input and recipe, and every bit of their outputs is compared.
 * Left to itself, CUDA may get a recipe with clusters, which OpenCL cannot run. */
#include "launchers.h"

#include <stdlib.h>
#include <string.h>

#include "support/device_memory.h"
#include "support/random.h"
#include "support/reference.h"
#include "tunefft_cuda.h"

/* Both buffers start as `data`, which then gets the output. Returns the plan, or NULL. */
static tunefft_plan *run(tunefft_context *context, memory_kind kind, const tunefft_problem *problem,
                         const char *recipe, void *data, size_t bytes, verdict *result)
{
    const tunefft_plan_options options = {.struct_size = sizeof options, .recipe = recipe};
    cl_command_queue queue = NULL;
    tunefft_plan *plan = NULL;
    cl_mem input = NULL;
    cl_mem output = NULL;
    const tunefft_direction direction = problem->directions;
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    tunefft_context_get_opencl(context, NULL, NULL, &queue);
    if (device_create(kind, queue, bytes, data, &input) != CL_SUCCESS ||
        device_create(kind, queue, bytes, data, &output) != CL_SUCCESS) {
        verdict_fail(result, "the device is out of memory");
    } else if (verdict_take_status(result,
                                   tunefft_plan_create(context, problem, &options, &plan))) {
        cl_mem source = in_place ? output : input;
        verdict_take_status(
            result,
            kind == IN_CUDA
                ? tunefft_cuda_enqueue(plan, direction, NULL, source, output, NULL)
                : tunefft_enqueue(plan, direction, queue, source, output, NULL, 0, NULL, NULL));
        if (device_read(kind, queue, output, bytes, data) != CL_SUCCESS) {
            verdict_fail(result, "the output cannot be read");
        }
    }
    device_release(kind, queue, input);
    device_release(kind, queue, output);
    return plan;
}

verdict compare_launchers(tunefft_context *context, const suite_entry *entry)
{
    verdict result = {.ok = true};
    tunefft_problem problem = suite_fill_working_set(&entry->problem, CL_DEVICE_TYPE_GPU);
    problem.directions = suite_direction(&problem);
    uint64_t sides[2] = {0, 0};
    tunefft_context *cuda = NULL;
    if (!verdict_take_status(&result, tunefft_problem_get_bytes(&problem, &sides[0], &sides[1])) ||
        !verdict_take_status(&result, tunefft_cuda_context_create(0, NULL, &cuda))) {
        return result;
    }
    const size_t words = (sides[0] > sides[1] ? sides[0] : sides[1]) / sizeof(uint64_t) + 1;
    uint64_t *first = allocate(words, sizeof *first);
    uint64_t *second = allocate(words, sizeof *second);
    random_stream stream = {1};
    for (size_t i = 0; i < words; i++) {
        /* Of moderate size, whether it is read as halves, floats or a double. */
        first[i] = second[i] = (random_bits(&stream) & 0x807F807F807F807FU) | 0x3F803F803F803F80U;
    }
    const uint64_t before = first[0];
    const size_t bytes = words * sizeof *first;
    tunefft_plan *plan = run(context, IN_BUFFERS, &problem, NULL, first, bytes, &result);
    tunefft_plan_info info = {.struct_size = sizeof info};
    if (plan &&
        verdict_take_status(&result, tunefft_plan_get_info(plan, problem.directions, &info))) {
        tunefft_plan_destroy(run(cuda, IN_CUDA, &problem, info.recipe, second, bytes, &result));
    }
    tunefft_plan_destroy(plan);
    if (first[0] == before || memcmp(first, second, bytes) != 0) {
        verdict_fail(&result, "%s: the outputs differ, or were not written", entry->text);
    }
    free(first);
    free(second);
    tunefft_context_destroy(cuda);
    return result;
}
