/* A whole pipeline in one kernel (radar.cl): transform an echo, apply a matched filter and a
 * window, transform back and find the peak. Each echo is read once, and only its peak is written.
 */
#include <complex.h>
#include <tunefft_snippet.h>

#include "common.h"
#include "radar.cl.h"

#define LENGTH 1024
enum { PULSE_LENGTH = 256, ECHOES = 50 };

static const char source[] = DEFINITION(LENGTH) RADAR_CL;

static float complex pulse[LENGTH];
static float complex echoes[ECHOES][LENGTH];
static struct {
    float delay;
    float height;
} peaks[ECHOES];

static cl_kernel build_kernel(size_t *work_group_size)
{
    tunefft_snippet *snippet = NULL;
    tunefft_snippet_info info = {.struct_size = sizeof info};
    check(tunefft_snippet_create(context, LENGTH, NULL, &snippet));
    check(tunefft_snippet_get_info(snippet, &info));

    const char *sources[] = {info.source, source};
    cl_program program = clCreateProgramWithSource(opencl, 2, sources, NULL, NULL);
    *work_group_size = info.work_group_size;
    tunefft_snippet_destroy(snippet);

    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "find_pulse", &error);
    check_opencl(error);
    clReleaseProgram(program);
    return kernel;
}

/* A snippet's bins are in natural order, so an ordinary plan can prepare the filter. */
static cl_mem new_pulse_spectrum(void)
{
    cl_mem data = new_buffer(pulse, sizeof pulse);
    tunefft_problem fft = {sizeof fft, .rank = 1, .shape = {LENGTH}, .placement = TUNEFFT_IN_PLACE};
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create(context, &fft, NULL, &plan));
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, data, data, NULL, 0, NULL, NULL));
    tunefft_plan_destroy(plan);
    return data;
}

static void find_pulses(void)
{
    size_t group = 0;
    cl_kernel kernel = build_kernel(&group);
    cl_mem input = new_buffer(echoes, sizeof echoes);
    cl_mem filter = new_pulse_spectrum();
    cl_mem output = new_buffer(NULL, sizeof peaks);
    check_opencl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &input));
    check_opencl(clSetKernelArg(kernel, 1, sizeof(cl_mem), &filter));
    check_opencl(clSetKernelArg(kernel, 2, sizeof(cl_mem), &output));

    const size_t items = ECHOES * group;
    check_opencl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));

    read_buffer(output, peaks, sizeof peaks);
    clReleaseMemObject(output);
    clReleaseMemObject(filter);
    clReleaseMemObject(input);
    clReleaseKernel(kernel);
}

static int true_delay(int echo)
{
    return 10 + 15 * echo;
}

/* The window over the band is the same as three taps over the delays. */
static double height_by_definition(int echo)
{
    const float complex *x = &echoes[echo][true_delay(echo)];
    double complex sum = 0;
    for (int t = 0; t < PULSE_LENGTH; t++) {
        sum += (0.23 * x[t - 1] + 0.54 * x[t] + 0.23 * x[t + 1]) * conj(pulse[t]);
    }
    return cabs(sum);
}

int main(void)
{
    for (int t = 0; t < PULSE_LENGTH; t++) {
        pulse[t] = (float complex)cexp(M_PI * I * t * t / PULSE_LENGTH); /* A chirp. */
    }
    for (int echo = 0; echo < ECHOES; echo++) {
        for (int t = 0; t < LENGTH; t++) {
            const float in_phase = noise();
            const float quadrature = noise();
            echoes[echo][(true_delay(echo) + t) % LENGTH] = pulse[t] + in_phase + I * quadrature;
        }
    }

    open_device();
    find_pulses();
    tunefft_context_destroy(context);

    comparison sums = {0};
    for (int echo = 0; echo < ECHOES; echo++) {
        if (peaks[echo].delay != (float)true_delay(echo)) {
            fprintf(stderr, "echo %d: delay %g, not %d\n", echo, peaks[echo].delay,
                    true_delay(echo));
            return EXIT_FAILURE;
        }
        compare(&sums, peaks[echo].height, height_by_definition(echo));
    }
    return verdict(&sums);
}
