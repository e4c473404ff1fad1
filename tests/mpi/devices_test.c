/* Ranks take turns among the devices of a kind, and one rank of each kind tunes. It takes 3 ranks,
 * and PoCL with two `pthread` devices and a `basic` one. */
#include "against_fftw.h"

#include "tunefft_tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77 };

/* The indices of the devices. Later versions of PoCL call them `cpu` and `cpu-minimal`. */
static uint32_t twins[2];
static uint32_t loner;
static char twins_name[256];

static bool find_devices(void)
{
    tunefft_device_info infos[3];
    uint32_t indices[3] = {0};
    uint32_t count = 0;
    uint32_t found = 0;
    EXPECT_OK(tunefft_device_count(&count));
    for (uint32_t i = 0; i < count && found < 3; i++) {
        infos[found].struct_size = sizeof *infos;
        EXPECT_OK(tunefft_device_get_info(i, &infos[found]));
        indices[found] = i;
        found += strcmp(infos[found].platform, "Portable Computing Language") == 0;
    }
    if (found < 3) {
        return false;
    }
    const bool loner_is_first = strcmp(infos[0].name, infos[1].name) != 0;
    loner = indices[loner_is_first ? 0 : 2];
    twins[0] = indices[loner_is_first];
    twins[1] = indices[loner_is_first + 1];
    memcpy(twins_name, infos[1].name, sizeof twins_name);
    return true;
}

/* The last rank names the device `pinned` by its index, unless that is NULL. */
static tunefft_context *open_device(const uint32_t *pinned)
{
    char index[16] = "";
    const bool pins = pinned && world.rank == 2;
    snprintf(index, sizeof index, "%u", pins ? *pinned : 0);
    const tunefft_context_options options = {sizeof options,
                                             .device_selector = pins ? index : twins_name};
    tunefft_context *context = NULL;
    EXPECT_OK(tunefft_mpi_context_create(MPI_COMM_WORLD, &options, &context));

    tunefft_device_info actual = {.struct_size = sizeof actual};
    tunefft_device_info expected = {.struct_size = sizeof expected};
    EXPECT_OK(tunefft_context_get_device_info(context, &actual));
    EXPECT_OK(tunefft_device_get_info(pins ? *pinned : twins[world.rank % 2], &expected));
    EXPECT(actual.device == expected.device);
    return context;
}

static void test_missing_device(int culprit)
{
    const tunefft_context_options options = {
        sizeof options, .device_selector = world.rank == culprit ? "no such device" : NULL};
    tunefft_context *context = world.context;
    EXPECT_SHARED(tunefft_mpi_context_create(MPI_COMM_WORLD, &options, &context),
                  TUNEFFT_ERROR_NO_DEVICE, culprit, "no such device");
    EXPECT(!context);
}

static void expect_recipes(const tunefft_mpi_plan *plan, int leader)
{
    for (uint32_t i = 0; i < 2; i++) {
        tunefft_mpi_step_info step = {.struct_size = sizeof step};
        tunefft_plan_info info = {.struct_size = sizeof info};
        EXPECT_OK(tunefft_mpi_plan_get_step_info(plan, TUNEFFT_FORWARD, i, &step));
        EXPECT_OK(tunefft_plan_get_info(step.local_plan, TUNEFFT_FORWARD, &info));
        EXPECT(step.recipe_rank == leader);
        EXPECT(info.origin ==
               (world.rank == leader ? TUNEFFT_ORIGIN_STORE : TUNEFFT_ORIGIN_CALLER));
        char first[2048];
        snprintf(first, sizeof first, "%s", info.recipe);
        MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
        EXPECT(leader != 0 || strcmp(first, info.recipe) == 0);
    }
}

/* Ranks 0 and 1 have one kind of device, and shares of different sizes. Rank 2 has another kind. */
static void test_shared_tuning(void)
{
    const int leader = world.rank == 2 ? 2 : 0;
    tunefft_problem problem = problem_of("c2c-f32-4x4x2");
    problem.directions = TUNEFFT_FORWARD;
    tunefft_context_destroy(world.context);
    world.context = open_device(&loner);
    EXPECT_OK(tunefft_context_get_opencl(world.context, &world.opencl, NULL, &world.queue));

    /* The second plan times nothing, and must still spread the leader's stored recipes. */
    const tunefft_effort efforts[] = {TUNEFFT_MEASURE, TUNEFFT_ESTIMATE};
    for (int i = 0; i < 2; i++) {
        const tunefft_mpi_plan_options options = {sizeof options, .effort = efforts[i],
                                                  .budget_seconds = 0.01};
        tunefft_mpi_plan *plan = NULL;
        describe("effort %u", efforts[i]);
        EXPECT_OK(
            tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
        expect_recipes(plan, leader);
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    }
    char *table = NULL;
    EXPECT_OK(tunefft_store_export(&table));
    EXPECT((strstr(table, "c2c-f32") != NULL) == (world.rank == leader));
    free(table);
}

/* Each rank gets an empty store of its own, as on nodes that share no files. */
static void use_own_store(void)
{
    const char *common = getenv("TUNEFFT_HOME");
    char home[4096];
    EXPECT(common);
    snprintf(home, sizeof home, "%s/rank-%d", common, world.rank);
    EXPECT(setenv("TUNEFFT_HOME", home, 1) == 0);
    EXPECT_OK(tunefft_store_clear());
}

int main(void)
{
    world_open();
    EXPECT(world.size == 3);
    const bool has_devices = find_devices();
    if (has_devices) {
        use_own_store();
        tunefft_context_destroy(open_device(NULL));
        tunefft_context_destroy(open_device(&twins[1]));
        test_missing_device(0);
        test_missing_device(2);
        test_shared_tuning();
    }
    world_close();
    return has_devices ? 0 : SKIPPED;
}
