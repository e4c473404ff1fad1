/* A spectrogram in one trip through memory: int16 samples in, float power out. The callbacks of
 * spectrogram.cl cut the overlapping frames, window them and square the bins. */
#include <complex.h>

#include "common.h"
#include "spectrogram.cl.h"

#define FRAME 512
#define HOP 128
enum { FRAMES = 60, SAMPLES = (FRAMES - 1) * HOP + FRAME, BINS = FRAME / 2 + 1 };

static const char source[] = DEFINITION(FRAME) DEFINITION(HOP) SPECTROGRAM_CL;

static int16_t samples[SAMPLES];
static float window[FRAME];
static float power[FRAMES][BINS];

static void compute_spectrogram(void)
{
    cl_mem input = new_buffer(samples, sizeof samples);
    cl_mem weights = new_buffer(window, sizeof window);
    cl_mem output = new_buffer(NULL, sizeof power);

    tunefft_problem frames = {sizeof frames,   .kind = TUNEFFT_REAL,
                              .rank = 1,       .shape = {FRAME},
                              .batch = FRAMES, .directions = TUNEFFT_FORWARD};
    tunefft_callback load = {sizeof load, .source = source};
    tunefft_callback store = {sizeof store, .source = source, .element_bytes = sizeof(float)};
    tunefft_plan_options options = {sizeof options, .load = &load, .store = &store};
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create(context, &frames, &options, &plan));

    tunefft_enqueue_options launch = {sizeof launch, .load_data = weights};
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, input, output, &launch, 0, NULL, NULL));

    read_buffer(output, power, sizeof power);
    tunefft_plan_destroy(plan);
    clReleaseMemObject(output);
    clReleaseMemObject(weights);
    clReleaseMemObject(input);
}

static double power_by_definition(int frame, int bin)
{
    double complex sum = 0;
    for (int j = 0; j < FRAME; j++) {
        sum += cexp(-2 * M_PI * I * j * bin / FRAME) * window[j] * samples[frame * HOP + j];
    }
    return creal(sum * conj(sum));
}

int main(void)
{
    for (int t = 0; t < SAMPLES; t++) {
        const double rising_tone = sin(M_PI / 2 * t * t / SAMPLES);
        samples[t] = (int16_t)(20000 * rising_tone + 5000 * noise());
    }
    for (int j = 0; j < FRAME; j++) {
        window[j] = (float)(0.5 - 0.5 * cos(2 * M_PI * j / FRAME)); /* Hann's */
    }

    open_device();
    compute_spectrogram();
    tunefft_context_destroy(context);

    comparison sums = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int bin = 0; bin < BINS; bin++) {
            compare(&sums, power[frame][bin], power_by_definition(frame, bin));
        }
    }
    return verdict(&sums);
}
