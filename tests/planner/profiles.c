/* The profiles, and what makes a plan valid. */
#include "profiles.h"

#include "base/numbers.h"
#include "plan/model/candidates.h"

#include <check.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define KIB 1024U
#define MIB ((uint64_t)1 << 20U)
#define GIB ((uint64_t)1 << 30U)

/* Check records every assertion that passes, which would take longer than the planning. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

const profile profiles[PROFILE_COUNT] = {
    [NVIDIA] = {"NVIDIA",
                {.has_f64 = true,
                 .max_work_items = 1024,
                 .local_bytes = 227 * KIB,
                 .max_buffer_bytes = 20 * GIB,
                 .memory_bytes = 80 * GIB,
                 .groups_may_wait = true,
                 .has_ptx = true,
                 .units = 132,
                 .megahertz = 1980,
                 .warp_size = 32,
                 .vector_bytes = 16,
                 .unit_registers = 65536,
                 .unit_local_bytes = 228 * KIB,
                 .f64_slowdown = 2,
                 .chain_cache_bytes = 50 * MIB,
                 .unit_bytes_per_cycle = 14}},
    [AMD] = {"AMD Instinct MI210",
             {.has_f64 = true,
              .max_work_items = 1024,
              .local_bytes = 64 * KIB,
              .grants_all_local = true,
              .constant_bytes = 54 * GIB,
              .max_buffer_bytes = 54 * GIB,
              .memory_bytes = 64 * GIB,
              .units = 104,
              .megahertz = 1700,
              .warp_size = 64,
              .vector_bytes = 16,
              .unit_registers = 65536,
              .unit_local_bytes = 64 * KIB,
              .f64_slowdown = 2,
              .avoids_spills = true,
              .unit_bytes_per_cycle = 8}},
    [RADEON] = {"AMD Radeon RX 6800",
                {.has_f64 = true,
                 .max_work_items = 1024,
                 .local_bytes = 64 * KIB,
                 .grants_all_local = true,
                 .constant_bytes = 13 * GIB,
                 .max_buffer_bytes = 13 * GIB,
                 .memory_bytes = 16 * GIB,
                 .units = 30,
                 .megahertz = 2475,
                 .warp_size = 32,
                 .vector_bytes = 16,
                 .unit_registers = 65536,
                 .unit_local_bytes = 64 * KIB,
                 .f64_slowdown = 16,
                 .avoids_spills = true,
                 .unit_bytes_per_cycle = 8}},
    [INTEL] = {"Intel without fp64",
               {.has_f64 = false,
                .max_work_items = 512,
                .local_bytes = 64 * KIB,
                .max_buffer_bytes = 4 * GIB,
                .memory_bytes = 12 * GIB,
                .units = 6,
                .megahertz = 1300,
                .warp_size = 16,
                .vector_bytes = 16,
                .unit_registers = 32768,
                .unit_local_bytes = 64 * KIB,
                .f64_slowdown = 4,
                .unit_bytes_per_cycle = 8}},
    [SMALL] = {"16 KiB and 32 work-items",
               {.has_f64 = true,
                .max_work_items = 32,
                .local_bytes = 16 * KIB,
                .max_buffer_bytes = 256 * MIB,
                .memory_bytes = 1 * GIB,
                .units = 4,
                .megahertz = 800,
                .warp_size = 32,
                .vector_bytes = 16,
                .unit_registers = 65536,
                .unit_local_bytes = 16 * KIB,
                .f64_slowdown = 4,
                .unit_bytes_per_cycle = 8}},
};

tf_request request_for(const profile *device, const char *problem)
{
    tf_request request = {.facts = device->facts, .max_scratch_bytes = TF_TOO_LARGE};
    tunefft_problem user;
    REQUIRE(tf_problem_parse(problem, &user) == TUNEFFT_OK, "%s", tunefft_last_error());
    const tunefft_direction direction =
        user.directions == TUNEFFT_INVERSE ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    REQUIRE(tf_problem_from_user(&user, direction, &request.problem) == TUNEFFT_OK, "%s: %s",
            problem, tunefft_last_error());
    return request;
}

/* Returns the limit that the pass breaks, or NULL. */
static const char *broken_limit(const tf_pass *pass, const tf_facts *facts)
{
    const uint64_t local_bytes = (uint64_t)pass->tile_cells * tf_pass_cell_bytes(pass);
    const uint64_t table_bytes = 2 * pass->table_length * tf_scalar_bytes(pass->shape.precision);
    if (pass->kernel.work_items < 1 || pass->kernel.work_items > facts->max_work_items) {
        return "work-items";
    }
    if (local_bytes > tf_usable_local_bytes(facts)) {
        return "local memory";
    }
    return table_bytes > facts->max_buffer_bytes ? "the size of a buffer" : NULL;
}

static void check_round_trip(const tf_recipe *recipe, const char *text, const char *label)
{
    tf_recipe parsed;
    char *again = NULL;
    REQUIRE(tf_recipe_parse(text, &parsed) == TUNEFFT_OK &&
                tf_recipe_to_text(&parsed, &again) == TUNEFFT_OK,
            "%s: %s", label, tunefft_last_error());
    const bool same = strcmp(again, text) == 0 && tf_recipe_equals(&parsed, recipe);
    free(again);
    REQUIRE(same, "%s: \"%s\" is read back as another recipe", label, text);
}

char *must_plan_validly(const tf_request *request, const char *label)
{
    tf_ranked_recipe best;
    tf_schedule schedule;
    int count = 0;
    char *text = NULL;
    REQUIRE(tf_check_request(request) == TUNEFFT_OK &&
                tf_rank_recipes(request, TF_BREADTH_MODEL, &best, 1, &count) == TUNEFFT_OK &&
                tf_recipe_to_text(&best.recipe, &text) == TUNEFFT_OK,
            "%s: %s", label, tunefft_last_error());
    REQUIRE(tf_plan(request, &best.recipe, &schedule) == TUNEFFT_OK, "%s: %s: %s", label, text,
            tunefft_last_error());

    REQUIRE(schedule.pass_count >= 1 && schedule.slice >= 1 &&
                schedule.slice <= tf_problem_batch(&request->problem),
            "%s: %s has %d passes over slices of %" PRIu64, label, text, schedule.pass_count,
            schedule.slice);
    REQUIRE(schedule.scratch_bytes <= request->max_scratch_bytes &&
                schedule.scratch_bytes <= tf_scratch_limit(request),
            "%s: %s takes %" PRIu64 " bytes of scratch", label, text, schedule.scratch_bytes);
    for (int i = 0; i < schedule.pass_count; i++) {
        const char *limit = broken_limit(&schedule.passes[i], &request->facts);
        REQUIRE(!limit, "%s: pass %d of %s breaks the limit on %s", label, i, text, limit);
    }
    tf_schedule_free(&schedule);
    check_round_trip(&best.recipe, text, label);
    return text;
}
