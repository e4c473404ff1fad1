/* Pointers on an OpenCL queue. Intel's kind needs `scripts/test-on intel`. */
#include "support/runner.h"
#include "support/verify.h"
#include "tunefft_cuda.h"
#include "tunefft_svm.h"

#include <string.h>

static tunefft_context *context;
static cl_command_queue queue;

static void close_context(void)
{
    tunefft_context_destroy(context);
}

static memory_kind begin(int index)
{
    const memory_kind kind = index % 2 ? IN_USM : IN_SVM;
    if (!context) {
        ck_assert_int_eq(tunefft_context_create(NULL, &context), TUNEFFT_OK);
        ck_assert_int_eq(tunefft_context_get_opencl(context, NULL, NULL, &queue), TUNEFFT_OK);
        after_all_tests(close_context);
    }
    SKIP_UNLESS(device_has_memory(kind, queue), "the device has no such pointers");
    return kind;
}

static const transform_case cases[] = {
    {.problem = {.kind = TUNEFFT_REAL, .rank = 1, .shape = {30}, .batch = 5}, .signal_offset = 3},
    {.problem = {.rank = 1,
                 .shape = {12},
                 .batch = 3,
                 .signal_format = TUNEFFT_PLANAR,
                 .signal_strides = {-1}}},
    {.problem = {.rank = 1, .shape = {64}, .batch = 3, .placement = TUNEFFT_IN_PLACE},
     .options.recipe = "split:8x8 [gpu r8 w8 t8] [gpu r8 w8 t8]",
     .own_scratch = true},
    {.problem = {.rank = 1, .shape = {16}, .batch = 3},
     .load = COUNTED,
     .store = COUNTED,
     .signal_offset = 2},
    {.problem = {.rank = 1, .shape = {16}, .batch = 3},
     .filter = {true, .shape = {16}, .offset = 1}},
};

START_TEST(pointers_give_the_bits_of_buffers)
{
    transform_case test = cases[_i / 2];
    const memory_kind kind = begin(_i);
    const verdict in_buffers = verify_case(context, &test);
    test.memory = kind;
    const verdict on_pointers = verify_case(context, &test);
    ck_assert_msg(on_pointers.ok, "%s", on_pointers.message);
    ck_assert_uint_eq(on_pointers.digest, in_buffers.digest);
}
END_TEST

static void must_refuse(tunefft_status status, const char *words)
{
    ck_assert_int_eq(status, TUNEFFT_ERROR_ARGUMENT);
    ck_assert_msg(strstr(tunefft_last_error(), words), "%s", tunefft_last_error());
}

START_TEST(wrong_pointers_are_refused)
{
    enum { BYTES = 16 * 8 };
    static const char zeros[2 * BYTES];
    const memory_kind kind = begin(_i);
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {16}};
    tunefft_plan *plan = NULL;
    cl_mem memory = NULL;
    ck_assert_int_eq(tunefft_plan_create(context, &problem, NULL, &plan), TUNEFFT_OK);
    ck_assert_int_eq(device_create(kind, queue, sizeof zeros, zeros, &memory), CL_SUCCESS);
    char *start = (char *)memory;
#define ENQUEUE(output)                                                                            \
    tunefft_svm_enqueue(plan, TUNEFFT_FORWARD, queue, start, output, NULL, 0, NULL, NULL)
    must_refuse(ENQUEUE(NULL), "output is NULL");
    must_refuse(ENQUEUE(start + BYTES - 8), "overlaps");
    must_refuse(ENQUEUE(start + BYTES + 4), "aligned");
    if (kind == IN_USM) {
        must_refuse(ENQUEUE(start + BYTES + 8), "too small");
    }
    must_refuse(tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, NULL, start, start + BYTES, NULL),
                "context for OpenCL");
    ck_assert_int_eq(ENQUEUE(start + BYTES), TUNEFFT_OK);
    device_release(kind, queue, memory);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(one_plan_takes_buffers_after_pointers)
{
    const memory_kind kinds[] = {begin(_i), IN_BUFFERS};
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {2},
                                     .placement = TUNEFFT_IN_PLACE};
    tunefft_plan *plan = NULL;
    ck_assert_int_eq(tunefft_plan_create(context, &problem, NULL, &plan), TUNEFFT_OK);
    for (int turn = 0; turn < 4; turn++) {
        const memory_kind kind = kinds[turn % 2];
        float values[] = {3, 0, 1, 0};
        cl_mem data = NULL;
        ck_assert_int_eq(device_create(kind, queue, sizeof values, values, &data), CL_SUCCESS);
        const tunefft_status status =
            kind == IN_BUFFERS
                ? tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, data, data, NULL, 0, NULL, NULL)
                : tunefft_svm_enqueue(plan, TUNEFFT_FORWARD, queue, data, data, NULL, 0, NULL,
                                      NULL);
        ck_assert_msg(status == TUNEFFT_OK, "%s", tunefft_last_error());
        ck_assert_int_eq(device_read(kind, queue, data, sizeof values, values), CL_SUCCESS);
        ck_assert(values[0] == 4 && values[2] == 2);
        device_release(kind, queue, data);
    }
    tunefft_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pointers_give_the_bits_of_buffers, 0, 2 * COUNT(cases));
    tcase_add_loop_test(tests, one_plan_takes_buffers_after_pointers, 0, 2);
    tcase_add_loop_test(tests, wrong_pointers_are_refused, 0, 2);
}
