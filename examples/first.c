#include <stdio.h>
#include <tunefft.h>

int main(void)
{
    float x[8][2] = {{0, 0}, {1, 0}}; /* Eight complex numbers: an impulse at index 1. */
    tunefft_problem fft = {sizeof fft, .rank = 1, .shape = {8}, .placement = TUNEFFT_IN_PLACE};
    tunefft_context *context = NULL;
    tunefft_plan *plan = NULL;
    cl_context opencl = NULL;
    cl_command_queue queue = NULL;
    if (tunefft_context_create(NULL, &context) ||
        tunefft_context_get_opencl(context, &opencl, NULL, &queue) ||
        tunefft_plan_create(context, &fft, NULL, &plan)) {
        fprintf(stderr, "%s\n", tunefft_last_error());
        return 1;
    }
    cl_mem data = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, data, data, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL);
    printf("bin 1: %.3f%+.3fi\n", x[1][0], x[1][1]); /* bin 1: 0.707-0.707i */
}
