/* The library may be unloaded, as a plug-in would be, while a transform is still in its queue. It
 * must leave behind no callback or destructor that points into its code. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/runner.h"
#include "tunefft.h"

/* Long enough to need scratch. */
enum { LENGTH = 131072 };

static char library_path[4096];

static void *find(void *library, const char *name)
{
    void *address = dlsym(library, name);
    ck_assert_msg(address != NULL, "%s is not exported", name);
    return address;
}

/* POSIX allows this cast to a function pointer, and ISO C does not. */
#define CALL(library, name, ...)                                                                   \
    ck_assert_int_eq((__extension__(__typeof__(&(name))) find(library, #name))(__VA_ARGS__),       \
                     TUNEFFT_OK)

START_TEST(a_transform_outlives_the_library)
{
    void *library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(library != NULL, "%s", dlerror());
    const tunefft_problem problem = {
        .struct_size = sizeof problem, .rank = 1, .shape = {LENGTH}, .placement = TUNEFFT_IN_PLACE};
    const tunefft_plan_options options = {.struct_size = sizeof options,
                                          .family = TUNEFFT_FAMILY_GPU};
    tunefft_context *context = NULL;
    tunefft_plan *plan = NULL;
    cl_context opencl = NULL;
    cl_device_id device = NULL;
    CALL(library, tunefft_context_create, NULL, &context);
    CALL(library, tunefft_context_get_opencl, context, &opencl, &device, NULL);
    CALL(library, tunefft_plan_create, context, &problem, &options, &plan);

    static float data[2 * LENGTH] = {1};
    cl_command_queue queue = clCreateCommandQueue(opencl, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    cl_event gate = clCreateUserEvent(opencl, NULL);
    CALL(library, tunefft_enqueue, plan, TUNEFFT_FORWARD, queue, buffer, NULL, NULL, 1, &gate,
         NULL);
    CALL(library, tunefft_plan_destroy, plan);
    CALL(library, tunefft_context_destroy, context);
    ck_assert_int_eq(dlclose(library), 0);

    ck_assert_int_eq(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    ck_assert_int_eq(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL),
        CL_SUCCESS);
    ck_assert_float_eq_tol(data[2 * LENGTH - 2], 1, 1e-6F);
    clReleaseEvent(gate);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
}
END_TEST

/* The end of the process is part of the test. */
void add_tests(TCase *tests)
{
    snprintf(library_path, sizeof library_path, "%s/%s", program_folder(), LIBRARY_FROM_PROGRAM);
    tcase_add_test(tests, a_transform_outlives_the_library);
}
