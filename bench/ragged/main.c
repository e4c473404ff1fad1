/* tunefft-ragged-bench: eight real fields on the rows of a weather model's reduced grid, as one
 * ragged plan and as a loop over cuFFT's plans. A field has two rows of each length 20, 24, ...,
 * 5136.
 *
 * tunefft gets one field after the other. cuFFT gets the layout that suits it best, with all rows
 * of one length together, so that each length takes one plan and one call. */
#include "child.h"
#include "host/timing.h"
#include "options.h"
#include "report.h"
#include "tunefft_cuda.h"
#include "tunefft_ragged.h"

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTHS = 1280, ROWS = 2 * LENGTHS, FIELDS = 8 };
enum { OURS, THEIRS };
enum { SIGNAL, SPECTRUM };

typedef struct grid {
    tunefft_precision precision;
    size_t scalar_bytes;
    uint64_t lengths[ROWS];
    uint64_t starts[2][ROWS + 1]; /* Of each row in its field, in scalars, on each side. */
    char *arrays[2][2];           /* By library and side: on the host, */
    char *on_device[2][2];        /* and the same on the device. */
    tunefft_plan *plan;
    tunefft_pointer_options options;
    cufftHandle plans[LENGTHS];
} grid;

static void require(bool holds, const char *what)
{
    if (!holds) {
        report_error("%s failed. %s", what, tunefft_last_error());
        exit(STATUS_FAILED);
    }
}

static size_t row_start(const grid *data, int library, int side, int field, int row)
{
    const uint64_t *starts = data->starts[side];
    const uint64_t scalars =
        library == OURS ? (uint64_t)field * starts[ROWS] + starts[row]
                        : FIELDS * starts[row] + (uint64_t)field * (starts[row + 1] - starts[row]);
    return scalars * data->scalar_bytes;
}

static char *row_at(const grid *data, int library, int side, int field, int row)
{
    return data->arrays[library][side] + row_start(data, library, side, field, row);
}

/* The signals go to the device, and the spectra come back. */
static void move_side(const grid *data, int side)
{
    for (int library = OURS; library <= THEIRS; library++) {
        char *places[] = {data->on_device[library][side], data->arrays[library][side]};
        require(!cudaMemcpy(places[side], places[!side], row_start(data, OURS, side, FIELDS, 0),
                            cudaMemcpyDefault),
                "Copying");
    }
}

static double scalar_at(const grid *data, const char *row, uint64_t index)
{
    return data->precision ? ((const double *)row)[index] : ((const float *)row)[index];
}

static void create_fields(grid *data)
{
    for (int row = 0; row < ROWS; row++) {
        data->lengths[row] = 20 + 4 * (uint64_t)(row / 2);
        data->starts[SIGNAL][row + 1] = data->starts[SIGNAL][row] + data->lengths[row];
        data->starts[SPECTRUM][row + 1] = data->starts[SPECTRUM][row] + data->lengths[row] + 2;
    }
    for (int i = 0; i < 4; i++) {
        const size_t bytes = row_start(data, OURS, i % 2, FIELDS, 0);
        data->arrays[i / 2][i % 2] = resize_array(NULL, bytes, 1);
        require(!cudaMalloc((void **)&data->on_device[i / 2][i % 2], bytes), "Allocating");
    }
    for (int i = 0; i < 2 * FIELDS * ROWS; i++) {
        char *row = row_at(data, i % 2, SIGNAL, i / 2 % FIELDS, i / 2 / FIELDS);
        uint32_t state = (uint32_t)i / 2;
        for (uint64_t k = 0; k < data->lengths[i / 2 / FIELDS]; k++) {
            state = state * 1664525U + 1013904223U;
            if (data->precision) {
                ((double *)row)[k] = state * 0x1p-31 - 1;
            } else {
                ((float *)row)[k] = (float)(state * 0x1p-31 - 1);
            }
        }
    }
}

/* Returns its seconds. */
static double plan_ours(tunefft_context *context, grid *data, uint64_t count,
                        const uint64_t *lengths)
{
    const tunefft_problem problem = {sizeof problem,  TUNEFFT_REAL,
                                     data->precision, .rank = 1,
                                     .batch = FIELDS, .directions = TUNEFFT_FORWARD};
    const tunefft_rows rows = {sizeof rows, count, lengths};
    tunefft_plan_destroy(data->plan);
    const double start = tf_seconds();
    require(!tunefft_plan_create_ragged(context, &problem, &rows, NULL, &data->plan), "Planning");
    return tf_seconds() - start;
}

static double plan_theirs(grid *data)
{
    const double start = tf_seconds();
    for (size_t i = 0; i < LENGTHS; i++) {
        require(!cufftPlan1d(&data->plans[i], (int)data->lengths[2 * i],
                             data->precision ? CUFFT_D2Z : CUFFT_R2C, 2 * FIELDS),
                "cuFFT's planning");
    }
    return tf_seconds() - start;
}

static bool run_ours(void *argument)
{
    const grid *data = argument;
    return !tunefft_cuda_enqueue(data->plan, TUNEFFT_FORWARD, NULL, data->on_device[OURS][SIGNAL],
                                 data->on_device[OURS][SPECTRUM], &data->options) &&
           !cudaDeviceSynchronize();
}

static bool run_theirs(void *argument)
{
    const grid *data = argument;
    bool ok = true;
    for (int i = 0; ok && i < LENGTHS; i++) {
        void *signal = data->on_device[THEIRS][SIGNAL] + row_start(data, THEIRS, SIGNAL, 0, 2 * i);
        void *spectrum =
            data->on_device[THEIRS][SPECTRUM] + row_start(data, THEIRS, SPECTRUM, 0, 2 * i);
        ok = !(data->precision ? cufftExecD2Z(data->plans[i], signal, spectrum)
                               : cufftExecR2C(data->plans[i], signal, spectrum));
    }
    return ok && !cudaDeviceSynchronize();
}

/* The largest relative L2 difference of any row, or NaN. */
static double find_difference(const grid *data)
{
    double worst = 0;
    for (int i = 0; i < FIELDS * ROWS && !isnan(worst); i++) {
        const char *ours = row_at(data, OURS, SPECTRUM, i % FIELDS, i / FIELDS);
        const char *theirs = row_at(data, THEIRS, SPECTRUM, i % FIELDS, i / FIELDS);
        double difference = 0;
        double norm = 0;
        for (uint64_t k = 0; k < data->lengths[i / FIELDS] + 2; k++) {
            difference += pow(scalar_at(data, ours, k) - scalar_at(data, theirs, k), 2);
            norm += pow(scalar_at(data, theirs, k), 2);
        }
        worst = difference / norm <= worst ? worst : difference / norm;
    }
    return sqrt(worst);
}

static void measure(tunefft_context *context, tunefft_precision precision)
{
    static grid data;
    data = (grid){precision, precision ? sizeof(double) : sizeof(float),
                  .options.struct_size = sizeof data.options};
    create_fields(&data);
    move_side(&data, SIGNAL);
    /* Other lengths load the general kernels. */
    plan_ours(context, &data, 2, (uint64_t[]){1000, 20014});
    const double planning[] = {plan_ours(context, &data, ROWS, data.lengths), plan_theirs(&data)};
    tunefft_plan_info info = {.struct_size = sizeof info};
    require(!tunefft_plan_get_info(data.plan, TUNEFFT_FORWARD, &info) &&
                !cudaMalloc(&data.options.scratch, info.scratch_bytes + 1),
            "Allocating scratch");
    const timing times[] = {time_calls(run_ours, &data), time_calls(run_theirs, &data)};
    move_side(&data, SPECTRUM);
    const double difference = find_difference(&data);
    require(times[OURS].median > 0 && times[THEIRS].median > 0, "A transform");
    require(difference < (precision ? 1e-14 : 1e-5), "The comparison of the results");
    printf(
        "%s: tunefft plans in %.2f s and runs in %.2f ms with %u launches; cuFFT plans in %.1f s "
        "and runs in %.2f ms; ratio %.1f; largest difference %.1e\n",
        precision ? "f64" : "f32", planning[OURS], 1e3 * times[OURS].median, info.pass_count,
        planning[THEIRS], 1e3 * times[THEIRS].median, times[THEIRS].median / times[OURS].median,
        difference);
    for (int i = 0; i < LENGTHS; i++) {
        cufftDestroy(data.plans[i]);
    }
    for (int i = 0; i < 4; i++) {
        free(data.arrays[i / 2][i % 2]);
        cudaFree(data.on_device[i / 2][i % 2]);
    }
    cudaFree(data.options.scratch);
    tunefft_plan_destroy(data.plan);
}

int main(int argc, char **argv)
{
    report_set_program("tunefft-ragged-bench");
    static const char *const precisions[] = {"f32", "f64", NULL};
    int precision = 0;
    if (argc != 2 || !option_choice("the precision", argv[1], precisions, &precision)) {
        return WRONG_CALL("usage: tunefft-ragged-bench f32|f64. It runs on CUDA's device 0.");
    }
    tunefft_context *context = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    require(!tunefft_cuda_context_create(0, NULL, &context) &&
                !tunefft_context_get_device_info(context, &device),
            "Opening the device");
    printf("%s, driver %s\n", device.name, device.driver);
    measure(context, (tunefft_precision)precision);
    tunefft_context_destroy(context);
    return STATUS_OK;
}
