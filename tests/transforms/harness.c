/* The helpers of every suite in this folder. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

static tunefft_context *the_context;

bool is_full_run(void)
{
    const char *full = getenv("TUNEFFT_TEST_FULL");
    return full != NULL && strcmp(full, "0") != 0;
}

static void destroy_context(void)
{
    tunefft_context_destroy(the_context);
}

tunefft_context *shared_context(void)
{
    if (the_context == NULL) {
        ASSERT_OK(tunefft_context_create(NULL, &the_context));
        after_all_tests(destroy_context);
    }
    return the_context;
}

cl_context shared_opencl_context(void)
{
    cl_context context = NULL;
    ASSERT_OK(tunefft_context_get_opencl(shared_context(), &context, NULL, NULL));
    return context;
}

cl_command_queue shared_queue(void)
{
    cl_command_queue queue = NULL;
    ASSERT_OK(tunefft_context_get_opencl(shared_context(), NULL, NULL, &queue));
    return queue;
}

tunefft_device_info shared_device(void)
{
    tunefft_device_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_context_get_device_info(shared_context(), &info));
    return info;
}

cl_command_queue create_queue(cl_context context, bool out_of_order)
{
    cl_device_id device = shared_device().device;
    cl_command_queue_properties possible = 0;
    ASSERT_CL(
        clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof possible, &possible, NULL));
    const cl_command_queue_properties wanted =
        out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    cl_int error = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, device, wanted & possible, &error);
    ASSERT_CL(error);
    return queue;
}

transform_case short_case(void)
{
    return case_from_text("c2c-f32-16-b9");
}

transform_case scratch_case(void)
{
    transform_case test = case_from_text("c2c-f32-131072-b3-inplace");
    test.options.family = TUNEFFT_FAMILY_GPU;
    return test;
}

transform_case tiny_scratch_case(void)
{
    transform_case test = case_from_text("c2c-f32-16-b2-inplace");
    test.options.recipe = "split:4x4 [gpu r4 w4 t4] [gpu r4 w4 t4]";
    return test;
}

int variant_count(void)
{
    return is_full_run() ? 8 : 2;
}

transform_case variant_of(tunefft_kind kind, const char *const *rows, int index)
{
    const int row = index / variant_count();
    const int variant = index % variant_count();
    const bool f64 = (row + variant + variant / 2) % 2 != 0;
    const bool in_place = (row / 2 + variant + variant / 4) % 2 != 0;
    char text[128];
    snprintf(text, sizeof text, "c2c-%s-%s%s", f64 ? "f64" : "f32", rows[row],
             in_place ? "-inplace" : "");

    transform_case test = case_from_text(text);
    test.problem.kind = kind;
    test.options.family = variant % 2 == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
    test.seed = (uint64_t)index;
    return test;
}

void assert_passed(verdict result)
{
    ck_assert_msg(result.ok, "%s", result.message);
}

void assert_case(const transform_case *test)
{
    assert_passed(verify_case(shared_context(), test));
}

bool is_planned_as_cpu(void)
{
    const tunefft_device_info device = shared_device();
    return device.type == CL_DEVICE_TYPE_CPU && !strstr(device.name, "llvmpipe");
}

tunefft_plan *must_plan(tunefft_context *context, const transform_case *test)
{
    tunefft_plan *plan = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    ASSERT_OK(tunefft_context_get_device_info(context, &device));
    SKIP_UNLESS(test->problem.precision == TUNEFFT_F32 || device.has_f64, "the device has no f64");
    ck_assert_msg(plan_case(context, test, &plan) == TUNEFFT_OK, "%s: %s", case_describe(test).text,
                  tunefft_last_error());
    return plan;
}

void skip_without_general_kernels(void)
{
    transform_case test = short_case();
    make_instant(&test);
    tunefft_plan_destroy(must_plan(shared_context(), &test));
}

tunefft_plan_info must_get_info(const tunefft_plan *plan, tunefft_direction direction)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_plan_get_info(plan, direction, &info));
    return info;
}

cl_mem must_create_buffer(uint64_t bytes, const void *contents)
{
    cl_int error = CL_SUCCESS;
    const cl_mem_flags flags = contents != NULL ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    cl_mem buffer = clCreateBuffer(shared_opencl_context(), flags, bytes, (void *)contents, &error);
    ASSERT_CL(error);
    return buffer;
}

void must_create_workload(workload *work, cl_command_queue queue, const transform_case *test)
{
    verdict result = {.ok = true};
    workload_create(work, queue, test, TUNEFFT_FORWARD, 0, &result);
    assert_passed(result);
}

void assert_transformed(workload *work, cl_command_queue queue)
{
    verdict result = {.ok = true};
    workload_check(work, queue, &result);
    workload_release(work);
    assert_passed(result);
}

void assert_untouched(workload *work, cl_command_queue queue)
{
    verdict result = {.ok = true};
    workload_check_untouched(work, queue, &result);
    workload_release(work);
    assert_passed(result);
}

void assert_right_at_any_offset(transform_case test)
{
    tunefft_plan *plan = must_plan(shared_context(), &test);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    test.batch = test.problem.batch / 2;
    test.signal_offset = 3;
    test.spectrum_offset = 5;
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
