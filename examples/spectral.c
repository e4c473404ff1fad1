/* A Poisson solve in free space, a sphere of plane waves and a step of Ewald's method. Each is
 * checked against a direct sum. */
#include <tunefft_host.h>

#include "common.h"
#include "spectral.cl.h"

enum { N = 32, BANDS = 16, EDGE = 8, WAVES = 7, GRID = 15 };

static comparison sums;

static tunefft_plan *plan;

/* Green's function, softened at the origin. */
static double green_at(int z, int y, int x)
{
    return 1 / (4 * M_PI * sqrt(z * z + y * y + x * x + 0.25));
}

static cl_mem transform_green(void)
{
    static float samples[2 * N][2 * N][2 * N];
    static float spectrum[2 * N][2 * N][N + 1][2];
    static float reals[2 * N * 2 * N * (N + 1)];
    for (int i = 0; i < 8 * N * N * N; i++) {
        const int z = i / (4 * N * N);
        const int y = i / (2 * N) % (2 * N);
        const int x = i % (2 * N);
        samples[z][y][x] = (float)green_at(N - abs(N - z), N - abs(N - y), N - abs(N - x));
    }
    const tunefft_problem grid = {sizeof grid, .kind = TUNEFFT_REAL, .rank = 3,
                                  .shape = {2 * N, 2 * N, 2 * N}};
    check(tunefft_transform(context, &grid, TUNEFFT_FORWARD, samples, spectrum, NULL));
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
        reals[i] = ((const float *)spectrum)[2 * i];
    }
    return new_buffer(reals, sizeof reals);
}

static void solve_poisson(void)
{
    static float values[N][N][N] = {[3][4][5] = 1, [30][20][10] = 2};
    cl_mem charge = new_buffer(values, sizeof values);
    cl_mem potential = new_buffer(NULL, sizeof values);
    cl_mem green = transform_green();

    tunefft_problem poisson = {sizeof poisson,
                               .kind = TUNEFFT_REAL,
                               .rank = 3,
                               .shape = {2 * N, 2 * N, 2 * N},
                               .signal_lengths = {N, N, N},
                               .factor = TUNEFFT_FACTOR_REAL};
    check(tunefft_plan_create(context, &poisson, NULL, &plan));

    /* `green` is the spectrum of Green's function: float[2 N][2 N][N + 1]. */
    tunefft_enqueue_options launch = {sizeof launch, .factor = green};
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, charge, potential, &launch, 0, NULL, NULL));

    read_buffer(potential, values, sizeof values);
    for (int i = 0; i < N; i++) {
        compare(&sums, values[i][i][i],
                green_at(i - 3, i - 4, i - 5) + 2 * green_at(i - 30, i - 20, i - 10));
    }
    tunefft_plan_destroy(plan);
    clReleaseMemObject(green);
    clReleaseMemObject(potential);
    clReleaseMemObject(charge);
}

static void expand_plane_waves(void)
{
    const tunefft_column sphere[] = {
        {{0, 0, -1}, 3}, {{0, 1, 0}, 1}, {{0, -1, 0}, 1}, {{1, 0, 0}, 1}, {{-1, 0, 0}, 1}};
    tunefft_problem bands = {sizeof bands,
                             .rank = 3,
                             .shape = {EDGE, EDGE, EDGE},
                             .batch = BANDS,
                             .directions = TUNEFFT_INVERSE,
                             .norm = TUNEFFT_NORM_FORWARD,
                             .columns = sphere,
                             .column_count = 5};

    static float coefficients[BANDS][WAVES][2];
    static float grids[BANDS][EDGE][EDGE][EDGE][2];
    for (int band = 0; band < BANDS; band++) {
        coefficients[band][band % 3][0] = 1; /* The wavenumber -1, 0 or 1 along the last axis. */
    }
    cl_mem input = new_buffer(coefficients, sizeof coefficients);
    cl_mem output = new_buffer(NULL, sizeof grids);
    check(tunefft_plan_create(context, &bands, NULL, &plan));
    check(tunefft_enqueue(plan, TUNEFFT_INVERSE, queue, input, output, NULL, 0, NULL, NULL));
    read_buffer(output, grids, sizeof grids);
    for (int band = 0; band < BANDS; band++) {
        compare(&sums, grids[band][2][5][1][1], sin(2 * M_PI * (band % 3 - 1) / EDGE));
    }
    tunefft_plan_destroy(plan);
    clReleaseMemObject(output);
    clReleaseMemObject(input);
}

/* The charge is a cosine of wavenumber 2, whose bin is 1/2. */
static void take_ewald_step(void)
{
    static float values[GRID][GRID][GRID];
    static float terms[GRID][GRID][GRID / 2 + 1];
    const double influence = exp(-0.1 * 4) / 4;
    for (int i = 0; i < GRID * GRID * GRID; i++) {
        ((float *)values)[i] = (float)cos(2 * M_PI * 2 * (i % GRID) / GRID);
    }
    cl_mem grid = new_buffer(values, sizeof values);
    cl_mem energies = new_buffer(NULL, sizeof terms);
    const tunefft_problem ewald = {sizeof ewald,
                                   .kind = TUNEFFT_REAL,
                                   .rank = 3,
                                   .shape = {GRID, GRID, GRID},
                                   .placement = TUNEFFT_IN_PLACE,
                                   .norm = TUNEFFT_NORM_FORWARD,
                                   .factor = TUNEFFT_FACTOR_FUNCTION};
    const tunefft_callback factor = {sizeof factor, .source = SPECTRAL_CL};
    const tunefft_plan_options options = {sizeof options, .factor = &factor};
    const tunefft_enqueue_options launch = {sizeof launch, .factor = energies, .scalars = {0.1}};
    check(tunefft_plan_create(context, &ewald, &options, &plan));
    check(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, grid, NULL, &launch, 0, NULL, NULL));
    read_buffer(grid, values, sizeof values);
    read_buffer(energies, terms, sizeof terms);
    compare(&sums, values[4][9][0], influence);
    compare(&sums, terms[0][0][2], influence / 2);
    tunefft_plan_destroy(plan);
    clReleaseMemObject(energies);
    clReleaseMemObject(grid);
}

int main(void)
{
    open_device();
    solve_poisson();
    expand_plane_waves();
    take_ewald_step();
    tunefft_context_destroy(context);
    return verdict(&sums);
}
