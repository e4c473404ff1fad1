/* Keys, paths and the format of tuning.db. */
#include "fixture.h"

#include "base/paths.h"

#include <stdlib.h>

START_TEST(reading_creates_and_logs_nothing)
{
    ck_assert(!has_test_winner(3));
    ck_assert(!has_test_binary("source", 10));
    assert_export(HEAD);
    ck_assert(!file_exists(HOME_FOLDER));
    ck_assert_str_eq(logged_text(), "");
}
END_TEST

START_TEST(winner_is_found_and_replaced)
{
    ck_assert(save_test_winner(3));
    ck_assert(has_test_winner(3));
    tf_store *store = open_store(&test_device);
    tf_winner longest = {.time_ns = 5000000000, .depth = TF_SEARCH_EXHAUSTED};
    memset(longest.recipe, 'r', sizeof longest.recipe - 1);
    ck_assert(tf_store_save_winner(store, PROBLEM, 3, &longest));

    tf_winner found;
    ck_assert(tf_store_find_winner(store, PROBLEM, 3, &found));
    ck_assert_str_eq(found.recipe, longest.recipe);
    ck_assert_uint_eq(found.time_ns, longest.time_ns);
    ck_assert_int_eq(found.depth, longest.depth);
    ck_assert(!tf_store_find_winner(store, PROBLEM, 4, &found));
    ck_assert(!tf_store_find_winner(store, "c2c-f64-1024", 3, &found));
    tf_store_destroy(store);
}
END_TEST

static const tf_store_device other_devices[] = {{"Apex", "Rocket 9", "535.10", "acme", ""},
                                                {"Acme", "Rocket 10", "535.10", "acme", ""},
                                                {"Acme", "Rocket 9", "535.1", "acme", ""}};

START_TEST(rows_belong_to_one_device_and_driver)
{
    tf_store *own = open_store(&test_device);
    tf_store *other = open_store(&other_devices[_i]);
    ck_assert(save_test_winner(3));
    ck_assert(tf_store_save_limit(own, "local_bytes", 232448));
    ck_assert(tf_store_save_limit(other, "local_bytes", 65536));
    ck_assert(tf_store_save_trial(own, "pass", "r4", &(tf_trial_record){TUNEFFT_TRIAL_OK, 7}));

    tf_winner winner;
    tf_trial_record record;
    uint64_t limit = 0;
    ck_assert(!tf_store_find_winner(other, PROBLEM, 3, &winner));
    ck_assert(!tf_store_find_trial(other, "pass", "r4", &record));
    ck_assert(tf_store_find_limit(own, "local_bytes", &limit));
    ck_assert_uint_eq(limit, 232448);
    ck_assert(!tf_store_find_limit(own, "other_bytes", &limit));
    tf_store_destroy(own);
    tf_store_destroy(other);
}
END_TEST

START_TEST(row_of_a_product_hides_that_of_its_bare_name)
{
    ck_assert(save_test_winner(3) && save_test_winner(4));
    const tf_store_device product = {"Acme", "Rocket 9", "535.10", "acme", "Deluxe"};
    tf_store *store = open_store(&product);
    ck_assert(tf_store_save_winner(store, PROBLEM, 3, &(tf_winner){RECIPE, 7, TF_SEARCH_MEASURED}));
    tf_store_destroy(store);

    tf_winner winner;
    store = open_store(&product);
    ck_assert(tf_store_find_winner(store, PROBLEM, 3, &winner) && winner.time_ns == 7);
    ck_assert(tf_store_find_winner(store, PROBLEM, 4, &winner) && winner.time_ns == 1500);
    ck_assert(has_test_winner(3));
    tf_store_destroy(store);
}
END_TEST

START_TEST(a_trial_is_replaced_and_those_of_release_1_0_are_left_alone)
{
    tf_store *store = open_store(&test_device);
    tf_trial_record record = {TUNEFFT_TRIAL_OK, 7};
    ck_assert(tf_store_save_trial(store, "pass", "r4", &record));
    ck_assert(tf_store_save_trial(store, "pass", "r4",
                                  &(tf_trial_record){TUNEFFT_TRIAL_HUNG, 9, UINT32_MAX}));
    ck_assert(tf_store_find_trial(store, "pass", "r4", &record));
    ck_assert_int_eq(record.outcome, TUNEFFT_TRIAL_HUNG);
    ck_assert_uint_eq(record.time_ns, 9);
    ck_assert_uint_eq(record.fingerprint, UINT32_MAX);
    ck_assert(!tf_store_find_trial(store, "pass", "r8", &record));
    ck_assert(!tf_store_find_trial(store, "other pass", "r4", &record));

    run_sql(TUNING_FILE, "UPDATE trials SET library = 1000000");
    tf_store_refresh(store);
    ck_assert(!tf_store_find_trial(store, "pass", "r4", &record));
    ck_assert(tf_store_save_trial(store, "pass", "r4", &record));
    ck_assert_int_eq(run_sql(TUNING_FILE, "SELECT count(*) FROM trials"), 2);
    tf_store_destroy(store);
}
END_TEST

/* Users have files like this one, so this test must pass unchanged in every release. */
START_TEST(format_1_is_read_and_written)
{
    setenv("TUNEFFT_HOME", ".", 1);
    run_sql("tuning.db",
            "PRAGMA application_id = 1952867924; PRAGMA user_version = 1;"
            "CREATE TABLE devices (id INTEGER PRIMARY KEY, vendor, name, driver,"
            " UNIQUE (vendor, name, driver));"
            "CREATE TABLE winners (device, problem, batch_class, recipe, time_ns, depth,"
            " PRIMARY KEY (device, problem, batch_class));"
            "CREATE TABLE limits (device, name, value, PRIMARY KEY (device, name));"
            "CREATE TABLE trials (device, library, subject, candidate, outcome, time_ns,"
            " PRIMARY KEY (device, library, subject, candidate));"
            "INSERT INTO devices VALUES (1, 'Acme', 'Rocket 9', '535.10');"
            "INSERT INTO winners VALUES (1, '" PROBLEM "', 3, '" RECIPE "', 1500, 1);"
            "INSERT INTO limits VALUES (1, 'local_bytes', 232448);");
    assert_export(HEAD LIMIT_ROW "\n" WINNER_ROW "\n");
    ck_assert(save_test_winner(4));
    ck_assert(has_test_winner(3) && has_test_winner(4));
}
END_TEST

START_TEST(files_use_no_write_ahead_log)
{
    ck_assert(save_test_winner(3));
    save_test_binary("source", 10);
    const char *sql = "SELECT journal_mode = 'delete' FROM pragma_journal_mode";
    ck_assert_int_eq(run_sql(TUNING_FILE, sql), 1);
    ck_assert_int_eq(run_sql(KERNELS_FILE, sql), 1);
}
END_TEST

static const char *const path_variables[] = {"HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
                                             "TUNEFFT_HOME", "TUNEFFT_KERNEL_CACHE"};

static const struct {
    const char *values[TF_COUNT(path_variables)];
    const char *tuning;
    const char *kernels;
} path_cases[] = {
    {{"/h", "", "", "", ""}, "/h/.local/share/tunefft/tuning.db", "/h/.cache/tunefft/kernels.db"},
    {{"/h", "d", "c", "", ""}, "/h/.local/share/tunefft/tuning.db", "/h/.cache/tunefft/kernels.db"},
    {{"/h", "/d", "/c", "", ""}, "/d/tunefft/tuning.db", "/c/tunefft/kernels.db"},
    {{"/h", "/d", "/c", "/t", ""}, "/t/tuning.db", "/t/kernels.db"},
    {{"/h", "/d", "/c", "/t", "/k"}, "/t/tuning.db", "/k/kernels.db"},
    {{"", "", "", "", ""}, "", ""},
};

START_TEST(variables_choose_the_paths)
{
    for (int i = 0; i < TF_COUNT(path_variables); i++) {
        setenv(path_variables[i], path_cases[_i].values[i], 1);
    }
    char *tuning = NULL;
    char *kernels = NULL;
    ASSERT_OK(tf_tuning_path(&tuning));
    ASSERT_OK(tf_kernels_path(NULL, &kernels));
    ck_assert_str_eq(tuning, path_cases[_i].tuning);
    ck_assert_str_eq(kernels, path_cases[_i].kernels);
    free(tuning);
    free(kernels);
}
END_TEST

START_TEST(first_write_creates_the_folders)
{
    setenv("TUNEFFT_HOME", "a/b c/d?e/", 1);
    ck_assert(save_test_winner(3));
    ck_assert(file_exists("a/b c/d?e/tuning.db"));
}
END_TEST

void add_store_tests(TCase *tests)
{
    tcase_add_test(tests, reading_creates_and_logs_nothing);
    tcase_add_test(tests, winner_is_found_and_replaced);
    tcase_add_loop_test(tests, rows_belong_to_one_device_and_driver, 0, TF_COUNT(other_devices));
    tcase_add_test(tests, row_of_a_product_hides_that_of_its_bare_name);
    tcase_add_test(tests, a_trial_is_replaced_and_those_of_release_1_0_are_left_alone);
    tcase_add_test(tests, format_1_is_read_and_written);
    tcase_add_test(tests, files_use_no_write_ahead_log);
    tcase_add_loop_test(tests, variables_choose_the_paths, 0, TF_COUNT(path_cases));
    tcase_add_test(tests, first_write_creates_the_folders);
}
