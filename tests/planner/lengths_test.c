/* Every length has a valid plan on every profile. No device is opened.
 *
 * A full run takes all lengths, and any other run the short ones and a seeded sample of the rest.
 */
#include "base/numbers.h"
#include "profiles.h"
#include "support/random.h"
#include "support/runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 100000, LONGEST_SHORT = 2048, SAMPLE_SIZE = 300, LABEL_BYTES = 128 };

static bool is_full_run(void)
{
    const char *full = getenv("TUNEFFT_TEST_FULL");
    return full != NULL && strcmp(full, "0") != 0;
}

static void plan_problem(const profile *device, const char *problem, uint64_t max_scratch_bytes)
{
    char label[2 * LABEL_BYTES];
    snprintf(label, sizeof label, "%s on %s", problem, device->name);
    tf_request request = request_for(device, problem);
    request.max_scratch_bytes = max_scratch_bytes;
    free(must_plan_validly(&request, label));
}

/* Plans the plain complex transform and, if asked, one of another kind, precision or placement. */
static void plan_length(const profile *device, uint64_t length, bool with_variant)
{
    static const char *const kinds[] = {"c2c", "r2c", "c2r"};
    char problem[LABEL_BYTES];
    snprintf(problem, sizeof problem, "c2c-f32-%" PRIu64 "-b64", length);
    plan_problem(device, problem, TF_TOO_LARGE);
    if (with_variant) {
        random_stream stream = {length};
        const char *kind = kinds[random_between(&stream, 0, 2)];
        const bool is_f64 = random_chance(&stream, 50) && device->facts.has_f64;
        const uint64_t batch = random_between(&stream, 1, 100);
        snprintf(problem, sizeof problem, "%s-%s-%" PRIu64 "-b%" PRIu64 "%s", kind,
                 is_f64 ? "f64" : "f32", length, batch,
                 random_chance(&stream, 50) ? "-inplace" : "");
        plan_problem(device, problem, TF_TOO_LARGE);
    }
}

START_TEST(every_length_has_a_valid_plan)
{
    const bool is_full = is_full_run();
    for (uint64_t length = 1; length <= (is_full ? LONGEST : LONGEST_SHORT); length++) {
        plan_length(&profiles[_i], length, is_full || length <= 128 || length % 5 == 0);
    }
}
END_TEST

START_TEST(long_lengths_have_valid_plans)
{
    /* The ends of the range, its largest prime and power of two, and a square of a prime. */
    static const uint64_t edges[] = {LONGEST_SHORT + 1, 65536, 65537, 97969, 99991, LONGEST};
    for (int i = 0; i < TF_COUNT(edges); i++) {
        plan_length(&profiles[_i], edges[i], true);
    }
    random_stream stream = {(uint64_t)_i};
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        plan_length(&profiles[_i], random_between(&stream, LONGEST_SHORT + 1, LONGEST), true);
    }
}
END_TEST

START_TEST(plans_keep_to_a_limit_on_scratch)
{
    plan_problem(&profiles[_i], "c2c-f32-65536-b64-inplace", 0);
    plan_problem(&profiles[_i], "c2c-f32-100000-b64-inplace", 2000000);
    plan_problem(&profiles[_i], "c2c-f32-99991-b64", 8000000);
}
END_TEST

/* A CPU has other limits for each family: its caches for one, and its stack for the other. */
START_TEST(a_cpu_has_valid_plans_of_both_families)
{
    const profile cpu = {"CPU",
                         {TWO_CORE_CPU, .max_work_items = 4096, .local_bytes = 2 << 20,
                          .vector_bytes = 64, .unit_registers = 32, .unit_local_bytes = 2 << 20,
                          .f64_slowdown = 2}};
    const uint64_t step = is_full_run() ? 7 : 61;
    for (uint64_t length = 1; length <= LONGEST; length += 1 + step * length / 4096) {
        char problem[LABEL_BYTES];
        snprintf(problem, sizeof problem, "%s-f64-%" PRIu64 "-b3", length % 3 ? "c2c" : "r2c",
                 length);
        tf_request request = request_for(&cpu, problem);
        request.family = _i == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
        free(must_plan_validly(&request, problem));
    }
}
END_TEST

START_TEST(f64_is_refused_without_fp64)
{
    const tf_request request = request_for(&profiles[INTEL], "c2c-f64-64");
    ck_assert_int_eq(tf_check_request(&request), TUNEFFT_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(tunefft_last_error(), "fp64"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_length_has_a_valid_plan, 0, PROFILE_COUNT);
    tcase_add_loop_test(tests, long_lengths_have_valid_plans, 0, PROFILE_COUNT);
    tcase_add_loop_test(tests, plans_keep_to_a_limit_on_scratch, 0, PROFILE_COUNT);
    tcase_add_loop_test(tests, a_cpu_has_valid_plans_of_both_families, 0, 2);
    tcase_add_test(tests, f64_is_refused_without_fp64);
}
