/* Examples for docs/guides/layouts.md. Each one checks its result against the definition of the
 * transform, indexing its arrays in plain C. */
#include <math.h>
#include <stdio.h>

#include "layouts_check.h"

static tunefft_context *context;
static cl_context opencl;
static cl_command_queue queue;

static void forward(const tunefft_problem *problem, cl_mem input, cl_mem output,
                    const tunefft_enqueue_options *launch)
{
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create(context, problem, NULL, &plan));
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, input, output, launch, 0, NULL, NULL));
    check(tunefft_plan_destroy(plan));
}

static void packed_batch(void)
{
    float complex x[3][8];
    float complex y[3][8];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* float complex x[3][8] */
    tunefft_problem rows = {sizeof rows, .rank = 1, .shape = {8}, .batch = 3};
    forward(&rows, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 8; k++) {
            expect_near(y[row][k], complex_bin(x[row], 1, 8, k), __func__);
        }
    }
}

static void strided_axis(void)
{
    float complex x[8][3];
    float complex y[8][3];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* float complex x[8][3] */
    tunefft_problem columns = {sizeof columns, .rank = 2, .shape = {8, 3}, .axes = 1 << 0};
    forward(&columns, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int column = 0; column < 3; column++) {
        for (int k = 0; k < 8; k++) {
            expect_near(y[k][column], complex_bin(&x[0][column], 3, 8, k), __func__);
        }
    }
}

static void batch_as_fastest_axis(void)
{
    float complex x[8][3];
    float complex y[3][8];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* From float complex x[8][3] to y[3][8] */
    tunefft_problem channels = {sizeof channels, .rank = 1, .shape = {8}, .batch = 3};
    channels.signal_strides[0] = 3;
    channels.signal_distance = 1;
    forward(&channels, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int channel = 0; channel < 3; channel++) {
        for (int k = 0; k < 8; k++) {
            expect_near(y[channel][k], complex_bin(&x[0][channel], 3, 8, k), __func__);
        }
    }
}

/* Bin (k, l) of `rows` rows of `length` values each, whose starts are `pitch` apart. */
static double complex bin_2d(const float complex *x, int pitch, int rows, int length, int k, int l)
{
    float complex row_bins[8];
    for (int row = 0; row < rows; row++) {
        row_bins[row] = (float complex)complex_bin(x + row * pitch, 1, length, l);
    }
    return complex_bin(row_bins, 1, rows, k);
}

static void sub_array(void)
{
    float complex x[4][10];
    float complex y[4][10];
    cl_mem data = noise(opencl, x, sizeof x);

    /* Rows 1 and 2, columns 3 to 6, of float complex x[4][10] */
    tunefft_problem tile = {sizeof tile,
                            .rank = 2,
                            .shape = {2, 4},
                            .placement = TUNEFFT_IN_PLACE,
                            .signal_strides = {10, 1},
                            .spectrum_strides = {10, 1}};
    tunefft_enqueue_options corner = {sizeof corner, .input_offset = 1 * 10 + 3};
    forward(&tile, data, data, &corner);

    take(queue, data, y, sizeof y);
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 10; j++) {
            const bool inside = i >= 1 && i <= 2 && j >= 3 && j <= 6;
            expect_near(y[i][j], inside ? bin_2d(&x[1][3], 10, 2, 4, i - 1, j - 3) : x[i][j],
                        __func__);
        }
    }
}

static void subset_of_axes(void)
{
    float complex x[4][3][8];
    float complex y[4][3][8];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* float complex x[4][3][8], as numpy.fft.fftn(x, axes=(0, 2)) */
    tunefft_problem outer = {sizeof outer, .rank = 3, .shape = {4, 3, 8}};
    outer.axes = 1 << 0 | 1 << 2;
    forward(&outer, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int k = 0; k < 4; k++) {
        for (int j = 0; j < 3; j++) {
            for (int l = 0; l < 8; l++) {
                expect_near(y[k][j][l], bin_2d(x[0][j], 3 * 8, 4, 8, k, l), __func__);
            }
        }
    }
}

static void planar(void)
{
    float x[2][8];
    float complex y[8];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* From float x[2][8], the real parts first, to float complex y[8] */
    tunefft_problem split = {sizeof split, .rank = 1, .shape = {8}};
    split.signal_format = TUNEFFT_PLANAR;
    tunefft_enqueue_options planes = {sizeof planes, .input_imag = input, .input_imag_offset = 8};
    forward(&split, input, output, &planes);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int k = 0; k < 8; k++) {
        expect_near(y[k], real_bin(x[0], 8, k) + I * real_bin(x[1], 8, k), __func__);
    }
}

static void real_out_of_place(void)
{
    float x[3][8];
    float complex y[3][5];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    /* From float x[3][8] to float complex y[3][5] */
    tunefft_problem real = {sizeof real, .kind = TUNEFFT_REAL, .rank = 1, .shape = {8}, .batch = 3};
    forward(&real, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 5; k++) {
            expect_near(y[row][k], real_bin(x[row], 8, k), __func__);
        }
    }
}

static void real_in_place(void)
{
    float x[3][10];
    float complex y[3][5];
    cl_mem data = noise(opencl, x, sizeof x);

    /* float x[3][10], with 8 samples in each row, becomes float complex y[3][5] */
    tunefft_problem real = {sizeof real, .kind = TUNEFFT_REAL, .rank = 1, .shape = {8}, .batch = 3};
    real.placement = TUNEFFT_IN_PLACE;
    forward(&real, data, data, NULL);

    take(queue, data, y, sizeof y);
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 5; k++) {
            expect_near(y[row][k], real_bin(x[row], 8, k), __func__);
        }
    }
}

static void normalisation(void)
{
    float complex x[8];
    float complex y[8];
    cl_mem input = noise(opencl, x, sizeof x);
    cl_mem output = noise(opencl, y, sizeof y);

    tunefft_problem unitary = {sizeof unitary, .rank = 1, .shape = {8}, .norm = TUNEFFT_NORM_ORTHO};
    forward(&unitary, input, output, NULL);

    take(queue, input, x, sizeof x);
    take(queue, output, y, sizeof y);
    for (int k = 0; k < 8; k++) {
        expect_near(y[k], complex_bin(x, 1, 8, k) / sqrt(8), __func__);
    }
}

static void scratch(void)
{
    enum { LENGTH = 131072 };
    static float complex x[3][LENGTH];
    static float complex y[3][LENGTH];
    cl_mem data = noise(opencl, x, sizeof x);

    /* float complex x[3][131072], which is 3 MiB, with at most 1 MiB of scratch */
    tunefft_problem rows = {sizeof rows, .rank = 1, .shape = {131072}, .batch = 3};
    rows.placement = TUNEFFT_IN_PLACE;
    tunefft_plan_options capped = {sizeof capped, .max_scratch_bytes = 1 << 20};
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create(context, &rows, &capped, &plan));

    tunefft_plan_info info = {.struct_size = sizeof info};
    check(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info));
    tunefft_enqueue_options launch = {.struct_size = sizeof launch};
    if (info.scratch_bytes > 0) {
        launch.scratch = clCreateBuffer(opencl, CL_MEM_READ_WRITE, info.scratch_bytes, NULL, NULL);
    }
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, data, data, &launch, 0, NULL, NULL));

    take(queue, data, y, sizeof y);
    expect(info.scratch_bytes <= capped.max_scratch_bytes, __func__);
    for (int row = 0; row < 3; row++) {
        expect_near(y[row][77], complex_bin(x[row], 1, LENGTH, 77), __func__);
    }
    if (launch.scratch != NULL) {
        clReleaseMemObject(launch.scratch);
    }
    check(tunefft_plan_destroy(plan));
}

int main(void)
{
    check(tunefft_context_create(NULL, &context));
    check(tunefft_context_get_opencl(context, &opencl, NULL, &queue));
    packed_batch();
    strided_axis();
    batch_as_fastest_axis();
    sub_array();
    subset_of_axes();
    planar();
    real_out_of_place();
    real_in_place();
    normalisation();
    scratch();
    check(tunefft_context_destroy(context));
    puts("Every layout gave the right result.");
}
