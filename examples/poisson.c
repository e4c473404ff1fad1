/* Solves -Laplace(u) = f in the unit cube, with u = 0 on its faces, by the 7-point stencil.
 *
 * The sines of a DST-I are the stencil's eigenvectors. So the solver transforms f, divides each
 * mode by its eigenvalue while storing it (poisson.cl), and transforms back. */
#include "common.h"
#include "poisson.cl.h"

#define POINTS 63 /* Along each axis, not counting the two on the faces. */

static const double spacing = 1.0 / (POINTS + 1);
static const char source[] = DEFINITION(POINTS) POISSON_CL;

static float field[POINTS][POINTS][POINTS]; /* First f, then u. */

/* Those of minus the second difference along one axis. */
static cl_mem new_eigenvalues(void)
{
    float eigenvalues[POINTS];
    for (int k = 0; k < POINTS; k++) {
        eigenvalues[k] = (float)pow(2 / spacing * sin(M_PI / 2 * (k + 1) * spacing), 2);
    }
    return new_buffer(eigenvalues, sizeof eigenvalues);
}

static void solve(void)
{
    cl_mem data = new_buffer(field, sizeof field);
    cl_mem eigenvalues = new_eigenvalues();

    tunefft_problem sines = {sizeof sines, .kind = TUNEFFT_DST1, .rank = 3,
                             .shape = {POINTS, POINTS, POINTS}, .placement = TUNEFFT_IN_PLACE};
    tunefft_callback divide = {sizeof divide, .source = source, .name = "divide",
                               .element_bytes = sizeof(float)};
    tunefft_plan_options dividing = {sizeof dividing, .store = &divide};
    tunefft_plan *forward = NULL;
    tunefft_plan *inverse = NULL;
    sines.directions = TUNEFFT_FORWARD;
    check(tunefft_plan_create(context, &sines, &dividing, &forward));
    sines.directions = TUNEFFT_INVERSE;
    check(tunefft_plan_create(context, &sines, NULL, &inverse));

    tunefft_enqueue_options launch = {sizeof launch, .store_data = eigenvalues};
    check(tunefft_enqueue(forward, TUNEFFT_FORWARD, queue, data, data, &launch, 0, NULL, NULL));
    check(tunefft_enqueue(inverse, TUNEFFT_INVERSE, queue, data, data, NULL, 0, NULL, NULL));

    read_buffer(data, field, sizeof field);
    tunefft_plan_destroy(inverse);
    tunefft_plan_destroy(forward);
    clReleaseMemObject(eigenvalues);
    clReleaseMemObject(data);
}

typedef struct known_point {
    double u;
    double f;
} known_point;

/* u = p(x) p(y) p(z) with p(t) = t - t^3. Second differences of a cubic are exact, so the solver
 * must find this u up to rounding. */
static known_point known_solution(int i, int j, int k)
{
    const double x = (i + 1) * spacing;
    const double y = (j + 1) * spacing;
    const double z = (k + 1) * spacing;
    const double u = (x - x * x * x) * (y - y * y * y) * (z - z * z * z);
    return (known_point){u, 6 * u * (1 / (1 - x * x) + 1 / (1 - y * y) + 1 / (1 - z * z))};
}

int main(void)
{
    for (int i = 0; i < POINTS; i++) {
        for (int j = 0; j < POINTS; j++) {
            for (int k = 0; k < POINTS; k++) {
                field[i][j][k] = (float)known_solution(i, j, k).f;
            }
        }
    }

    open_device();
    solve();
    tunefft_context_destroy(context);

    comparison sums = {0};
    for (int i = 0; i < POINTS; i++) {
        for (int j = 0; j < POINTS; j++) {
            for (int k = 0; k < POINTS; k++) {
                compare(&sums, field[i][j][k], known_solution(i, j, k).u);
            }
        }
    }
    return verdict(&sums);
}
