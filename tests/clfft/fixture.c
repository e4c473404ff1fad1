/* What the C tests of this folder share. */
#include "fixture.h"

#include <float.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;

static char folder[] = "/tmp/tunefft-clfft-XXXXXX";

const char scaling_source[] =
    "float2 scaled(__global void *input, uint offset, __global void *data)\n"
    "{ return ((__global float2 *)input)[offset] * *(__global float *)data; }";

void set_up(void)
{
    ck_assert_ptr_nonnull(mkdtemp(folder));
    MUST(chdir(folder));
    setenv("POCL_DEVICES", "pthread pthread", 1); /* For the tests that need two devices. */
    tunefft_context *chooser = NULL;
    ck_assert_msg(!tunefft_context_create(NULL, &chooser), "%s", tunefft_last_error());
    MUST(tunefft_context_get_opencl(chooser, NULL, &device, NULL));
    context = new_context();
    queue = new_queue(context, 0);
    tunefft_context_destroy(chooser);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts;
    (void)type;
    (void)place;
    return remove(path);
}

void leave_folder(void)
{
    MUST(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
}

void tear_down(void)
{
    MUST(clFinish(queue));
    MUST(clfftTeardown());
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    leave_folder();
}

cl_context new_context(void)
{
    cl_context made = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(made);
    return made;
}

cl_command_queue new_queue(cl_context owner, cl_command_queue_properties properties)
{
    cl_command_queue made = clCreateCommandQueue(owner, device, properties, NULL);
    ck_assert_ptr_nonnull(made);
    return made;
}

clfftPlanHandle new_plan(size_t length)
{
    clfftPlanHandle plan = 0;
    MUST(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
    return plan;
}

clfftStatus bake(clfftPlanHandle plan)
{
    return clfftBakePlan(plan, 1, &queue, NULL, NULL);
}

cl_mem new_impulse(cl_context owner, size_t length)
{
    cl_float2 *values = calloc(length, sizeof *values);
    ck_assert_ptr_nonnull(values);
    values[1].s[0] = 1;
    cl_mem data =
        clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, length * sizeof *values, values, NULL);
    free(values);
    ck_assert_ptr_nonnull(data);
    return data;
}

cl_mem new_factor(float factor)
{
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof factor, &factor, NULL);
    ck_assert_ptr_nonnull(data);
    return data;
}

clfftStatus enqueue(clfftPlanHandle plan, cl_command_queue on, cl_mem data)
{
    return clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &on, 0, NULL, NULL, &data, NULL, NULL);
}

void assert_spectrum(cl_command_queue on, cl_mem data, size_t length, double scale)
{
    cl_float2 *values = malloc(length * sizeof *values);
    MUST(clEnqueueReadBuffer(on, data, CL_TRUE, 0, length * sizeof *values, values, 0, NULL, NULL));
    double sum = 0;
    for (size_t k = 0; k < length; k++) {
        const double angle = -2 * M_PI * (double)k / (double)length;
        sum += pow(values[k].s[0] / scale - cos(angle), 2);
        sum += pow(values[k].s[1] / scale - sin(angle), 2);
    }
    free(values);
    clReleaseMemObject(data);
    ck_assert_double_le(sqrt(sum / (double)length),
                        FLT_EPSILON * sqrt(log2(fmax((double)length, 16))));
}

void assert_transforms(clfftPlanHandle plan, size_t length, double scale)
{
    cl_mem data = new_impulse(context, length);
    MUST(enqueue(plan, queue, data));
    assert_spectrum(queue, data, length, scale);
}
