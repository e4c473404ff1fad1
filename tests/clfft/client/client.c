/* A clFFT program. It prints the spectrum of an impulse, and leaves its plan to an exit handler
 * that runs after the driver's own. With an argument it never tears down. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 4 };

static void tear_down(void)
{
    printf("teardown %d\n", clfftTeardown());
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc == 1) {
        atexit(tear_down);
    }
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    float x[LENGTH][2] = {{0, 0}, {1, 0}};
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);

    const size_t length = LENGTH;
    clfftSetupData setup;
    clfftPlanHandle plan = 0;
    if (clfftInitSetupData(&setup) || clfftSetup(&setup) ||
        clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length) ||
        clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL) ||
        clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL)) {
        return EXIT_FAILURE;
    }
    for (int i = 0; i < LENGTH; i++) {
        printf("%d %d\n", (int)x[i][0], (int)x[i][1]);
    }
    clReleaseMemObject(data);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
