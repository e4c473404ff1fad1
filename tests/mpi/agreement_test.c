/* Distributed transforms agree with serial FFTW. Without an argument this runs the cases for its
 * number of ranks. With `full` it runs every case's problem on every grid of that many ranks. */
#include "against_fftw.h"

#include <inttypes.h>
#include <string.h>

typedef struct test_case {
    const char *problem;
    uint32_t grid[2]; /* Zero in the cases that only `full` runs. */
    tunefft_family family;
} test_case;

static const test_case cases[] = {
    {"r2c-f64-3x4x5-inplace", {1, 1}, TUNEFFT_FAMILY_ANY},
    {"r2c-f32-17x8-inplace", {2, 1}, TUNEFFT_FAMILY_ANY},
    {"c2c-f64-3x4x2", {1, 2}, TUNEFFT_FAMILY_ANY},
    {"c2c-f32-7x5x3", {3, 1}, TUNEFFT_FAMILY_GPU},
    {"r2c-f64-5x3x7", {2, 2}, TUNEFFT_FAMILY_ANY},
    {"c2c-f64-2x3", {4, 1}, TUNEFFT_FAMILY_ANY},           /* Empty shares on both sides. */
    {"c2c-f32-2x5x1-inplace", {3, 2}, TUNEFFT_FAMILY_ANY}, /* And at every stop. */
    {.problem = "c2c-f32-37x41"},
    {.problem = "r2c-f64-23x19x29"},
    {.problem = "r2c-f32-12x10x18-inplace"},
    {.problem = "r2c-f32-1x9x2"},
    {.problem = "r2c-f64-5x1-inplace"},
    {.problem = "c2c-f32-1x1x1"},
    {.problem = "c2c-f64-3x40000"}, /* Rows that the packing kernel divides. */
    {.problem = "c2c-f32-131072x6"},
};

static void expect_steps(const tunefft_mpi_plan *plan, const tunefft_mpi_plan_options *options)
{
    const uint32_t *grid = options->grid;
    const uint32_t exchanges = (uint32_t)(grid[0] > 1) + (uint32_t)(grid[1] > 1) +
                               (uint32_t)(world.size > 1 && !options->transposed);
    for (tunefft_direction way = TUNEFFT_FORWARD; way <= TUNEFFT_INVERSE; way++) {
        tunefft_mpi_plan_info info = {.struct_size = sizeof info};
        EXPECT_OK(tunefft_mpi_plan_get_info(plan, way, &info));
        EXPECT(info.grid[0] == grid[0] && info.grid[1] == grid[1]);
        uint32_t found = 0;
        for (uint32_t i = 0; i < info.step_count; i++) {
            tunefft_mpi_step_info step = {.struct_size = sizeof step};
            EXPECT_OK(tunefft_mpi_plan_get_step_info(plan, way, i, &step));
            uint64_t bytes[] = {step.sent_bytes, step.received_bytes};
            MPI_Allreduce(MPI_IN_PLACE, bytes, 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
            EXPECT(bytes[0] == bytes[1]);
            found += step.group_size > 1;
        }
        EXPECT(found == exchanges);
    }
}

/* Most variants share their kernels, which are what takes the time. */
static void run_case(const test_case *chosen, const uint64_t *chunk_bytes, unsigned chunk_sizes)
{
    static unsigned turn;
    tunefft_problem problem = problem_of(chosen->problem);
    for (unsigned variant = 0; variant < 2 * chunk_sizes; variant++, turn++) {
        const tunefft_mpi_plan_options options = {.struct_size = sizeof options,
                                                  .grid = {chosen->grid[0], chosen->grid[1]},
                                                  .transposed = variant % 2,
                                                  .chunk_bytes = chunk_bytes[variant / 2],
                                                  .family = chosen->family};
        problem.norm = (tunefft_norm)(turn % 5 % 4);
        problem.forward_scale = turn % 5 == 4 ? 0.25 : 0;
        problem.inverse_scale = turn % 5 == 4 ? -2 : 0;
        describe("%s on %ux%u, transposed %u, chunks of %" PRIu64 ", norm %u", chosen->problem,
                 options.grid[0], options.grid[1], options.transposed, options.chunk_bytes,
                 problem.norm);
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(
            tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
        expect_steps(plan, &options);
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){.with_offsets = true});
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){.timed = true});
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    }
}

static int run_on_all_grids(test_case chosen)
{
    const tunefft_problem problem = problem_of(chosen.problem);
    const uint32_t ranks = (uint32_t)world.size;
    uint64_t bytes = 0;
    EXPECT_OK(tunefft_problem_get_bytes(&problem, NULL, &bytes));
    const uint64_t chunk_bytes[] = {0, bytes / ranks / 2 + 1, bytes / ranks / 7 + 1};
    int count = 0;
    for (uint32_t width = 1; width <= (problem.rank == 3 ? ranks : 1); width++) {
        if (ranks % width == 0) {
            chosen.grid[0] = ranks / width;
            chosen.grid[1] = width;
            run_case(&chosen, chunk_bytes, 3);
            count++;
        }
    }
    return count;
}

int main(int argc, char **argv)
{
    /* Single slices, and chunks that divide few shares evenly. */
    static const uint64_t chunk_bytes[] = {1, 200};
    const bool full = argc > 1 && strcmp(argv[1], "full") == 0;
    world_open();
    int count = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (full) {
            count += run_on_all_grids(cases[i]);
        } else if (cases[i].grid[0] * cases[i].grid[1] == (uint32_t)world.size) {
            run_case(&cases[i], chunk_bytes, 2);
            count++;
        }
    }
    EXPECT(count > 0);
    world_close();
    return 0;
}
