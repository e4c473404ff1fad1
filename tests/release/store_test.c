/* A tuning.db that a release wrote opens whole, and its winners are found and still right.
 *
 * The build names the release and its STORE. That holds the release's shipped tables, and what
 * searches on PoCL found for the cases below, under the device name "Searched". Its export is the
 * file of the same name that ends in .tsv. */
#include "transforms/harness.h"
#include "tunefft_convolution.h"
#include "tunefft_tuning.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_BYTES = 1 << 18, PATH_BYTES = 4096 };

/* Between them they have every part of a key. */
static const struct {
    const char *problem;
    tunefft_plan_options options;
    tunefft_problem changes;
} cases[] = {
    {.problem = "c2c-f32-60-b8"},
    {.problem = "c2c-f32-60-b999"},
    {.problem = "r2c-f64-6x10-b3-inplace", .options = {.family = TUNEFFT_FAMILY_GPU}},
    {.problem = "c2r-f32-67-b8", .options = {.family = TUNEFFT_FAMILY_CPU}},
    {.problem = "c2c-f32-8-b8", .options = {.family = TUNEFFT_FAMILY_STAGED}},
    {.problem = "c2c-f32-8-b8", .options = {.max_scratch_bytes = TUNEFFT_NO_SCRATCH}},
    {.problem = "c2c-f32-8-b8",
     .changes = {.signal_strides = {-2}, .signal_format = TUNEFFT_PLANAR}},
    {.problem = "c2c-f16-8-b8"},
    {.problem = "dct2-f32-4x6-b8", .changes = {.axis_kinds = {TUNEFFT_DCT2, TUNEFFT_DST3}}},
#if MINOR_RELEASE >= 1
    {.problem = "c2c-f32-6x8-b8",
     .changes = {.signal_lengths = {0, 5},
                 .spectrum_lengths = {3},
                 .spectrum_parts = {TUNEFFT_PART_ENDS}}},
    {.problem = "r2c-f32-12-b8", .changes = {.factor = TUNEFFT_FACTOR_REAL}},
    {.problem = "c2c-f32-12-b8",
     .changes = {.factor = TUNEFFT_FACTOR_COMPLEX, .spectrum_lengths = {7}}},
    {.problem = "c2r-f32-6x8-b8", .changes = {.placement = TUNEFFT_OVERWRITE_INPUT}},
#endif
};

static const tunefft_convolution convolution = {.struct_size = sizeof convolution,
                                                .kind = TUNEFFT_REAL,
                                                .mode = TUNEFFT_MODE_FULL,
                                                .rank = 1,
                                                .shape = {12},
                                                .filter_shape = {5},
                                                .batch = 3,
                                                .filter_per_entry = 1};

static char exported[TEXT_BYTES];

static const char *path_in(const char *folder, const char *name)
{
    static char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static sqlite3 *open_database(const char *path)
{
    sqlite3 *database = NULL;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    return database;
}

static void run_sql(const char *path, char *sql)
{
    sqlite3 *database = open_database(path);
    ck_assert_msg(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(database));
    sqlite3_close(database);
    sqlite3_free(sql);
}

static const char *own_store(void)
{
    const char *home = getenv("TUNEFFT_HOME");
    ck_assert_msg(home != NULL, "this test replaces the store, so it needs a TUNEFFT_HOME");
    return path_in(home, "tuning.db");
}

static size_t read_file(const char *name, char *bytes)
{
    FILE *file = fopen(path_in(program_folder(), name), "rb");
    ck_assert_ptr_nonnull(file);
    const size_t count = fread(bytes, 1, TEXT_BYTES - 1, file);
    ck_assert(feof(file));
    fclose(file);
    return count;
}

static void install_old_store(void)
{
    static char bytes[TEXT_BYTES];
    read_file(STORE ".tsv", exported);
    const size_t count = read_file(STORE ".db", bytes);
    FILE *file = fopen(own_store(), "wb");
    ck_assert(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

static void assert_whole_export(void)
{
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    ck_assert_msg(strcmp(table, exported) == 0, "the export differs from " STORE ".tsv");
    free(table);
}

/* The searches' rows become this device's. */
static void adopt_searches(void)
{
    const tunefft_device_info device = shared_device();
    run_sql(
        own_store(),
        sqlite3_mprintf("DELETE FROM devices WHERE name != 'Searched';"
                        "UPDATE devices SET vendor = trim(%Q), name = trim(%Q), driver = trim(%Q)",
                        device.vendor, device.name, device.driver));
}

static void assert_from_old_store(tunefft_plan *plan, tunefft_direction direction)
{
    const tunefft_plan_info info = must_get_info(plan, direction);
    ck_assert_msg(info.origin == TUNEFFT_ORIGIN_STORE, "%s is not found", info.problem);
    ck_assert_msg(strstr(exported, info.recipe) != NULL, "%s is not stored", info.recipe);
    tunefft_plan_destroy(plan);
}

START_TEST(every_row_is_there)
{
    assert_whole_export();
}
END_TEST

/* An import checks each recipe against its problem. */
START_TEST(its_export_is_still_imported)
{
    ASSERT_OK(tunefft_store_clear());
    ASSERT_OK(tunefft_store_import(exported, strlen(exported), NULL));
    assert_whole_export();
}
END_TEST

static transform_case stored_case(int index)
{
    const tunefft_problem *changes = &cases[index].changes;
    transform_case test = case_from_text(cases[index].problem);
    test.options = cases[index].options;
    test.problem.directions = test.problem.directions ? test.problem.directions : TUNEFFT_FORWARD;
    test.problem.signal_strides[0] = changes->signal_strides[0];
    test.problem.signal_format = changes->signal_format;
    memcpy(test.problem.axis_kinds, changes->axis_kinds, sizeof changes->axis_kinds);
    test.problem.placement = changes->placement ? changes->placement : test.problem.placement;
    test.problem.factor = changes->factor;
    for (uint32_t axis = 0; axis < test.problem.rank; axis++) {
        test.problem.signal_lengths[axis] = changes->signal_lengths[axis];
        test.problem.spectrum_lengths[axis] = changes->spectrum_lengths[axis];
        test.problem.spectrum_parts[axis] = changes->spectrum_parts[axis];
    }
    return test;
}

START_TEST(a_winner_is_found_and_right)
{
    const transform_case test = stored_case(_i);
    adopt_searches();
    assert_from_old_store(must_plan(shared_context(), &test), test.problem.directions);
    assert_case(&test);
}
END_TEST

START_TEST(the_winner_of_a_convolution_is_found)
{
    tunefft_plan *plan = NULL;
    adopt_searches();
    ASSERT_OK(tunefft_plan_create_convolution(shared_context(), &convolution, NULL, &plan));
    assert_from_old_store(plan, TUNEFFT_FORWARD);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, install_old_store, NULL);
    tcase_add_test(tests, every_row_is_there);
    tcase_add_test(tests, its_export_is_still_imported);
    tcase_add_loop_test(tests, a_winner_is_found_and_right, 0, COUNT(cases));
    tcase_add_test(tests, the_winner_of_a_convolution_is_found);
}
