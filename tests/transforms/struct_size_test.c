/* Structs start with their size, so that programs built for a later release still work. */
#include "harness.h"

/* Room for any struct of the header, and for a field that a later release might add to it. */
typedef struct later_release {
    union {
        size_t struct_size;
        tunefft_problem problem;
        unsigned char bytes[sizeof(tunefft_device_info) + sizeof(uint64_t)];
    } any;
    tunefft_plan *plan;
} later_release;

static tunefft_status pass_context_options(later_release *call)
{
    tunefft_context *context = NULL;
    const tunefft_status status = tunefft_context_create((void *)&call->any, &context);
    if (status == TUNEFFT_OK) {
        tunefft_context_destroy(context);
    }
    return status;
}

static tunefft_status plan_with(const tunefft_problem *problem, const tunefft_plan_options *options)
{
    tunefft_plan *plan = NULL;
    const tunefft_status status = tunefft_plan_create(shared_context(), problem, options, &plan);
    if (status == TUNEFFT_OK) {
        tunefft_plan_destroy(plan);
    }
    return status;
}

static tunefft_status pass_problem(later_release *call)
{
    call->any.problem.rank = 1;
    call->any.problem.shape[0] = 16;
    call->any.problem.batch = 9;
    return plan_with(&call->any.problem, NULL);
}

static tunefft_status pass_plan_options(later_release *call)
{
    const transform_case test = short_case();
    return plan_with(&test.problem, (void *)&call->any);
}

static tunefft_status pass_enqueue_options(later_release *call)
{
    static const float zeros[2 * 16 * 9];
    cl_command_queue queue = shared_queue();
    cl_mem input = must_create_buffer(sizeof zeros, zeros);
    cl_mem output = must_create_buffer(sizeof zeros, zeros);
    const tunefft_status status = tunefft_enqueue(call->plan, TUNEFFT_FORWARD, queue, input, output,
                                                  (void *)&call->any, 0, NULL, NULL);
    ASSERT_CL(clFinish(queue));
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    return status;
}

static tunefft_status get_device_info(later_release *call)
{
    return tunefft_device_get_info(0, (void *)&call->any);
}

static tunefft_status get_plan_info(later_release *call)
{
    return tunefft_plan_get_info(call->plan, TUNEFFT_FORWARD, (void *)&call->any);
}

static tunefft_status get_pass_info(later_release *call)
{
    return tunefft_plan_get_pass_info(call->plan, TUNEFFT_FORWARD, 0, (void *)&call->any);
}

static const struct {
    tunefft_status (*call)(later_release *);
    size_t size;
    bool is_read;
    size_t first_size; /* If it has grown since release 1.0. */
} structs[] = {
    {pass_context_options, sizeof(tunefft_context_options), true},
    {pass_problem, sizeof(tunefft_problem), true, offsetof(tunefft_problem, signal_lengths)},
    {pass_plan_options, sizeof(tunefft_plan_options), true, offsetof(tunefft_plan_options, factor)},
    {pass_enqueue_options, sizeof(tunefft_enqueue_options), true,
     offsetof(tunefft_enqueue_options, factor)},
    {get_device_info, sizeof(tunefft_device_info), false},
    {get_plan_info, sizeof(tunefft_plan_info), false},
    {get_pass_info, sizeof(tunefft_pass_info), false},
};

START_TEST(struct_size_may_be_larger_but_not_smaller)
{
    const transform_case test = short_case();
    const size_t size = structs[_i].size;
    later_release call = {.plan = must_plan(shared_context(), &test)};
    memset(&call.any, 0, sizeof call.any);
    ASSERT_REFUSED(structs[_i].call(&call), TUNEFFT_ERROR_ARGUMENT, "struct_size");
    const size_t least = structs[_i].first_size ? structs[_i].first_size : size;
    call.any.struct_size = least - sizeof(uint64_t);
    ASSERT_REFUSED(structs[_i].call(&call), TUNEFFT_ERROR_ARGUMENT, "struct_size");
    call.any.struct_size = least;
    ASSERT_OK(structs[_i].call(&call));
    call.any.struct_size = size + sizeof(uint64_t);
    ASSERT_OK(structs[_i].call(&call));

    /* To ignore a request that this release does not know would give a wrong answer. */
    if (structs[_i].is_read) {
        call.any.bytes[size] = 1;
        ck_assert_int_ne(structs[_i].call(&call), TUNEFFT_OK);
    }
    tunefft_plan_destroy(call.plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, struct_size_may_be_larger_but_not_smaller, 0, COUNT(structs));
}
