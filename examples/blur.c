/* Blurs the three colour planes of an image with one Gaussian filter. The result has the image's
 * size, and the image counts as black outside its edges. */
#include <tunefft_convolution.h>

#include "common.h"

enum { PLANES = 3, HEIGHT = 120, WIDTH = 160, RADIUS = 6, TAPS = 2 * RADIUS + 1 };

static float image[PLANES][HEIGHT][WIDTH];
static float gaussian[TAPS][TAPS];
static float blurred[PLANES][HEIGHT][WIDTH];

static void blur_image(void)
{
    cl_mem input = new_buffer(image, sizeof image);
    cl_mem filter = new_buffer(gaussian, sizeof gaussian);
    cl_mem output = new_buffer(NULL, sizeof blurred);

    tunefft_convolution blur = {
        sizeof blur,    .kind = TUNEFFT_REAL,     .mode = TUNEFFT_MODE_SAME,
        .rank = 2,      .shape = {HEIGHT, WIDTH}, .filter_shape = {TAPS, TAPS},
        .batch = PLANES};
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create_convolution(context, &blur, NULL, &plan));

    /* Once for each filter. */
    tunefft_plan_info info = {.struct_size = sizeof info};
    check(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info));
    cl_mem spectrum = new_buffer(NULL, info.filter_spectrum_bytes);
    check(tunefft_enqueue_filter(plan, queue, filter, 0, spectrum, 0, NULL, NULL));

    /* Once for each image. */
    check(tunefft_enqueue_convolution(plan, queue, input, spectrum, output, NULL, 0, NULL, NULL));

    read_buffer(output, blurred, sizeof blurred);
    tunefft_plan_destroy(plan);
    clReleaseMemObject(spectrum);
    clReleaseMemObject(output);
    clReleaseMemObject(filter);
    clReleaseMemObject(input);
}

static void draw_checkerboards(void)
{
    for (int plane = 0; plane < PLANES; plane++) {
        const int square = 8 << plane;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                image[plane][y][x] = (float)((y / square + x / square) % 2);
            }
        }
    }
}

static void sample_gaussian(double sigma)
{
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            const double height = exp(-(x * x + y * y) / (2 * sigma * sigma));
            gaussian[RADIUS + y][RADIUS + x] = (float)(height / (2 * M_PI * sigma * sigma));
        }
    }
}

static double pixel_by_definition(int plane, int y, int x)
{
    double sum = 0;
    for (int i = 0; i < TAPS; i++) {
        for (int j = 0; j < TAPS; j++) {
            const int row = y + RADIUS - i;
            const int column = x + RADIUS - j;
            if (row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH) {
                sum += (double)image[plane][row][column] * gaussian[i][j];
            }
        }
    }
    return sum;
}

int main(void)
{
    draw_checkerboards();
    sample_gaussian(RADIUS / 3.0);

    open_device();
    blur_image();
    tunefft_context_destroy(context);

    comparison sums = {0};
    for (int plane = 0; plane < PLANES; plane++) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                compare(&sums, blurred[plane][y][x], pixel_by_definition(plane, y, x));
            }
        }
    }
    return verdict(&sums);
}
