/* The Taylor-Green vortex in a periodic cube, by the pseudo-spectral method.
 *
 * The state is the Fourier modes of a field q, whose part without divergence is the velocity u. The
 * rest of q takes up the pressure, which leaves of the Navier-Stokes equations
 *
 *     dq/dt = u x curl u + VISCOSITY Laplace(q).
 *
 * The product is taken on a grid with 3/2 as many points as there are modes, where it has no
 * aliases among them. Pruned transforms lead there and back, so the padding is never stored. All
 * other arithmetic is in their callbacks (vortex.cl), and the solver has no kernel of its own. */
#include <complex.h>

#include "common.h"
#include "vortex.cl.h"

#define MODES 15 /* The wavenumbers -7 to 7, and along the halved axis 0 to 7. */
#define GRID 24
#define VISCOSITY 0.01F
enum { POINTS = GRID * GRID * GRID, STEPS = 200, EARLY_STEP = 50 };

static const double dt = 0.01;
static const char source[] = DEFINITION(MODES) DEFINITION(GRID) DEFINITION(VISCOSITY) VORTEX_CL;

static tunefft_plan *to_grid;
static tunefft_plan *to_modes;
static cl_mem q;      /* Three components, as modes. */
static cl_mem slopes; /* A weighted sum of dq/dt over the stages of a step. */
static cl_mem fields; /* The three of the velocity and the three of the vorticity, on the grid. */

static tunefft_plan *new_plan(tunefft_direction direction, uint64_t components,
                              const tunefft_callback *load, const tunefft_callback *store)
{
    const tunefft_problem cube = {.struct_size = sizeof cube,
                                  .kind = TUNEFFT_REAL,
                                  .rank = 3,
                                  .shape = {GRID, GRID, GRID},
                                  .spectrum_lengths = {MODES, MODES, MODES / 2 + 1},
                                  .batch = components,
                                  .directions = direction,
                                  .norm = TUNEFFT_NORM_FORWARD};
    const tunefft_plan_options options = {sizeof options, .load = load, .store = store};
    tunefft_plan *plan = NULL;
    check(tunefft_plan_create(context, &cube, &options, &plan));
    return plan;
}

static void make_plans(void)
{
    tunefft_callback derive = {sizeof derive, source, "velocity_and_vorticity", .takes_element = 1};
    tunefft_callback multiply = {sizeof multiply, source, "cross_product"};
    tunefft_callback advance = {sizeof advance, source, "advance", .takes_element = 1};
    to_grid = new_plan(TUNEFFT_INVERSE, 6, &derive, NULL);
    to_modes = new_plan(TUNEFFT_FORWARD, 3, &multiply, &advance);
}

static void update_fields(void)
{
    check(tunefft_enqueue(to_grid, TUNEFFT_INVERSE, queue, q, fields, NULL, 0, NULL, NULL));
}

/* u = (sin x cos y cos z, -cos x sin y cos z, 0) */
static void start_vortex(void)
{
    static float complex modes[3][MODES][MODES][MODES / 2 + 1];
    slopes = new_buffer(modes, sizeof modes);
    for (int kx = -1; kx <= 1; kx += 2) {
        for (int ky = -1; ky <= 1; ky += 2) {
            const int i = (kx + MODES) % MODES;
            const int j = (ky + MODES) % MODES;
            modes[0][i][j][1] = -I * (float)kx / 8;
            modes[1][i][j][1] = I * (float)ky / 8;
        }
    }
    q = new_buffer(modes, sizeof modes);
    fields = new_buffer(NULL, sizeof(float[6][POINTS]));
    update_fields();
}

/* A Runge-Kutta step of third order, in the form that needs only one array beside the state. */
static void take_step(void)
{
    static const double kept[] = {0, -5.0 / 9, -153.0 / 128};
    static const double added[] = {1.0 / 3, 15.0 / 16, 8.0 / 15};
    for (int stage = 0; stage < 3; stage++) {
        const tunefft_enqueue_options launch = {sizeof launch, .store_data = slopes,
                                                .scalars = {kept[stage], added[stage] * dt}};
        check(tunefft_enqueue(to_modes, TUNEFFT_FORWARD, queue, fields, q, &launch, 0, NULL, NULL));
        update_fields();
    }
}

/* Half the mean square of the velocity, and of the vorticity. */
static void measure(double *energy, double *enstrophy)
{
    static float copy[2][3 * POINTS];
    read_buffer(fields, copy, sizeof copy);
    *energy = *enstrophy = 0;
    for (int i = 0; i < 3 * POINTS; i++) {
        *energy += pow(copy[0][i], 2) / (2 * POINTS);
        *enstrophy += pow(copy[1][i], 2) / (2 * POINTS);
    }
}

/* The energy starts at 1/8, and falls at the rate 2 VISCOSITY enstrophy. */
static int check_energy(const double *energy, const double *enstrophy)
{
    comparison sums = {0};
    double expected = 1.0 / 8;
    compare(&sums, energy[0], expected);
    for (int step = 2; step <= STEPS; step += 2) {
        const double simpson = enstrophy[step - 2] + 4 * enstrophy[step - 1] + enstrophy[step];
        expected -= 2 * VISCOSITY * simpson * dt / 3;
        compare(&sums, energy[step], expected);
    }
    printf("energy balance, ");
    return verdict(&sums);
}

/* That balance would also hold without the product, which stretches the vortices. So this compares
 * the enstrophy with its power series in time, to which stretching has by then added 2.5 %. */
static int check_stretching(const double *enstrophy)
{
    const double t = EARLY_STEP * dt;
    const double stretching =
        5.0 / 48 * pow(t, 2) - 5.0 / 3 * VISCOSITY * pow(t, 3) + 25.0 / 3168 * pow(t, 4);
    const double series = 3.0 / 8 * (exp(-6 * VISCOSITY * t) + stretching);
    printf("enstrophy at t = %.1f: %.5f, and by its series %.5f\n", t, enstrophy[EARLY_STEP],
           series);
    return fabs(enstrophy[EARLY_STEP] - series) < 1e-4 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(void)
{
    double energy[STEPS + 1];
    double enstrophy[STEPS + 1];

    open_device();
    make_plans();
    start_vortex();
    measure(&energy[0], &enstrophy[0]);
    for (int step = 1; step <= STEPS; step++) {
        take_step();
        measure(&energy[step], &enstrophy[step]);
    }
    clReleaseMemObject(fields);
    clReleaseMemObject(slopes);
    clReleaseMemObject(q);
    tunefft_plan_destroy(to_modes);
    tunefft_plan_destroy(to_grid);
    tunefft_context_destroy(context);

    printf("energy at t = %.1f: %.7f\n", STEPS * dt, energy[STEPS]);
    return check_energy(energy, enstrophy) || check_stretching(enstrophy);
}
