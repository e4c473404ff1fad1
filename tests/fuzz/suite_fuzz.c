/* A suite file, written under TUNEFFT_HOME. Each of its problems means the same as an argument, and
 * has a batch to be run with. */
#include "fuzz.h"
#include "suite.h"

static void check_entry(suite_entry *entry)
{
    char *arguments[] = {entry->text};
    suite alone;
    REQUIRE(suite_load_for_benchmark(NULL, arguments, 1, &alone) == STATUS_OK);
    const tunefft_problem *problem = &alone.entries->problem;
    REQUIRE(alone.entries->pipeline == entry->pipeline && problem->kind == entry->problem.kind);
    REQUIRE(problem->batch == entry->problem.batch);
    REQUIRE(memcmp(problem->shape, entry->problem.shape, sizeof problem->shape) == 0);
    suite_release(&alone);

    const tunefft_problem filled = suite_fill_working_set(&entry->problem, CL_DEVICE_TYPE_GPU);
    REQUIRE(filled.batch > 0 && tunefft_problem_get_bytes(&filled, NULL, NULL) == TUNEFFT_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    const char *home = getenv("TUNEFFT_HOME");
    REQUIRE(home);
    char path[4096];
    snprintf(path, sizeof path, "%s/suite.txt", home);
    remove(path); /* Some file systems flush a file that was truncated. */
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);

    suite problems;
    if (suite_load_for_benchmark(path, NULL, 0, &problems) == STATUS_OK) {
        REQUIRE(problems.count > 0);
        for (size_t i = 0; i < problems.count; i++) {
            check_entry(&problems.entries[i]);
        }
        suite_release(&problems);
    }
    return 0;
}
