/* Export, import and clear, through the public interface. */
#include "fixture.h"

#include <stdio.h>

START_TEST(import_replaces_rows_of_the_same_key)
{
    ASSERT_OK(import_text(HEAD DEVICE_CELLS PROBLEM "\t3\t" RECIPE "\t9\tinterrupted"));
    ck_assert(save_test_winner(4));
    static const char table[] = HEAD WINNER_ROW "\r\n\r\n" LIMIT_ROW "\r\n";
    uint64_t row_count = 0;
    ASSERT_OK(tunefft_store_import(table, sizeof table - 1, &row_count));
    ck_assert_uint_eq(row_count, 2);
    ck_assert(has_test_winner(3) && has_test_winner(4));

    tf_store *store = open_store(&test_device);
    uint64_t limit = 0;
    ck_assert(tf_store_find_limit(store, "local_bytes", &limit));
    ck_assert_uint_eq(limit, 232448);
    tf_store_destroy(store);
}
END_TEST

START_TEST(export_is_sorted_and_leaves_out_trials)
{
    const tf_winner winner = {"r", 1, TF_SEARCH_EXHAUSTED};
    tf_store *other = open_store(&(tf_store_device){"Zeta", "Z", "v1", "zeta", ""});
    tf_store *own = open_store(&test_device);
    ck_assert(tf_store_save_winner(other, "c2c-f32-8", 0, &winner));
    ck_assert(tf_store_save_winner(own, "c2c-f64-8", 0, &winner));
    ck_assert(tf_store_save_winner(own, "c2c-f32-128", 10, &winner));
    ck_assert(tf_store_save_winner(own, "c2c-f32-128", 9, &winner));
    ck_assert(tf_store_save_winner(own, "c2c-f32-64", 0, &winner));
    ck_assert(tf_store_save_limit(own, "local_bytes", 232448));
    ck_assert(tf_store_save_trial(own, "pass", "r4", &(tf_trial_record){TUNEFFT_TRIAL_OK, 7}));
    tf_store_destroy(own);
    tf_store_destroy(other);
    assert_export(HEAD "Acme\tRocket 9\t'535.10\tlocal_bytes\t\t232448\t\tprobed\n"
                       "Acme\tRocket 9\t'535.10\tc2c-f32-64\t0\tr\t1\texhausted\n"
                       "Acme\tRocket 9\t'535.10\tc2c-f32-128\t9\tr\t1\texhausted\n"
                       "Acme\tRocket 9\t'535.10\tc2c-f32-128\t10\tr\t1\texhausted\n"
                       "Acme\tRocket 9\t'535.10\tc2c-f64-8\t0\tr\t1\texhausted\n"
                       "Zeta\tZ\tv1\tc2c-f32-8\t0\tr\t1\texhausted\n");
}
END_TEST

static const struct {
    const char *name;
    const char *cell;
} awkward_names[] = {
    {"=1+1", "'=1+1"},
    {"-2", "'-2"},
    {"@SUM(A1)", "'@SUM(A1)"},
    {"#1", "'#1"},
    {"'s", "''s"},
    {"", "'"},
    {"  Intel(R) Xeon(R)  ", "Intel(R) Xeon(R)"},
    {"Advanced Micro Devices, Inc.", "\"Advanced Micro Devices, Inc.\""},
    {"\"Big\" 19\"", "\"'\"\"Big\"\" 19\"\"\""},
    {"x'); DROP TABLE winners; --", "\"x'); DROP TABLE winners; --\""},
    {"Radeon\xe2\x84\xa2 %s\\n", "Radeon\xe2\x84\xa2 %s\\n"},
};

START_TEST(names_stay_text_and_survive_a_round_trip)
{
    const char *name = awkward_names[_i].name;
    const char *cell = awkward_names[_i].cell;
    char expected[512];
    snprintf(expected, sizeof expected,
             HEAD "%s\t%s\t%s\t" PROBLEM "\t3\t" RECIPE "\t1500\tmeasured\n", cell, cell, cell);
    tf_store *store = open_store(&(tf_store_device){name, name, name, "none", ""});
    ck_assert(tf_store_save_winner(store, PROBLEM, 3, &test_winner));
    assert_export(expected);

    ASSERT_OK(tunefft_store_clear());
    ASSERT_OK(import_text(expected));
    tf_winner winner;
    ck_assert(tf_store_find_winner(store, PROBLEM, 3, &winner));
    tf_store_destroy(store);
}
END_TEST

#define DETOUR_RECIPE "direct:12 [cpu r12 v1 t1] [cpu r1 v1 t1]"

/* In place, these need a second pass only from a batch of 2, and of 15. */
static const char *const rows_of_larger_batches[] = {
    "c2c-f32-12-inplace@12:1:1/b:12:13\t0\t" DETOUR_RECIPE,
    "c2r-f32-2x12-inplace@2:104:208/12:1:1/b:7:14\t0\t"
    "direct:2x12 [cpu r1 v1 t1] [cpu r2.6 v1 t1]",
};

START_TEST(a_recipe_may_need_a_larger_batch_than_one)
{
    char table[512];
    snprintf(table, sizeof table, HEAD DEVICE_CELLS "%s\t1\tmeasured\n",
             rows_of_larger_batches[_i]);
    ASSERT_OK(import_text(table));
    assert_export(table);
}
END_TEST

static const char *const misspelt_keys[] = {"c2c-f32-01024", "c2c-f32-1x1024~gpu",
                                            "c2c-f32-1024@1024:1:1/b:1024:1024"};

START_TEST(a_key_that_would_never_be_found_is_refused)
{
    char table[512];
    snprintf(table, sizeof table, HEAD DEVICE_CELLS "%s\t3\t" RECIPE "\t1\tmeasured",
             misspelt_keys[_i]);
    ck_assert_int_eq(import_text(table), TUNEFFT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(tunefft_last_error(), "has the canonical form \"" PROBLEM "\"");
}
END_TEST

static const char *const bad_rows[] = {
    DEVICE_CELLS PROBLEM "\t3\t" RECIPE "\tsoon\tmeasured",
    DEVICE_CELLS PROBLEM "\t3\t\t1\tmeasured",
    DEVICE_CELLS PROBLEM "\t3\t" RECIPE " } kernel void k() {\t1\tmeasured",
    DEVICE_CELLS PROBLEM "\t3\tdirect:1024 [gpu r32.16 w128 t4 pad powers]\t1\tmeasured",
    DEVICE_CELLS "c2c-f32-512\t3\t" RECIPE "\t1\tmeasured",
    DEVICE_CELLS "nonsense\t3\t" RECIPE "\t1\tmeasured",
    DEVICE_CELLS "c2c-f32-12-inplace\t0\t" DETOUR_RECIPE "\t1\tmeasured",
};

START_TEST(one_bad_row_adds_nothing)
{
    char table[512];
    snprintf(table, sizeof table, HEAD LIMIT_ROW "\n\n%s\n" LIMIT_ROW "\n", bad_rows[_i]);
    uint64_t row_count = 1;
    ck_assert_int_eq(tunefft_store_import(table, strlen(table), &row_count),
                     TUNEFFT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(tunefft_last_error(), "line 5: ");
    ck_assert_uint_eq(row_count, 0);
    ck_assert(!file_exists(HOME_FOLDER));
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    /* The length alone must decide: reading that much would crash. */
    ck_assert_int_eq(tunefft_store_import(HEAD, TUNEFFT_MAX_IMPORT_BYTES + 1, NULL),
                     TUNEFFT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(tunefft_last_error(), "64 MiB");
    ck_assert_int_eq(tunefft_store_import(NULL, 1, NULL), TUNEFFT_ERROR_ARGUMENT);
    ck_assert_int_eq(tunefft_store_export(NULL), TUNEFFT_ERROR_ARGUMENT);
}
END_TEST

START_TEST(clear_forgets_trials_and_keeps_binaries)
{
    tf_store *store = open_store(&test_device);
    tf_trial_record record = {TUNEFFT_TRIAL_WRONG, 0};
    ASSERT_OK(import_text(HEAD WINNER_ROW "\n" LIMIT_ROW));
    ck_assert(tf_store_save_trial(store, "pass", "r4", &record));
    save_test_binary("source", 10);

    ASSERT_OK(tunefft_store_clear());
    assert_export(HEAD);
    ck_assert(save_test_winner(3));
    assert_export(HEAD WINNER_ROW "\n");
    tf_store_refresh(store);
    ck_assert(!tf_store_find_trial(store, "pass", "r4", &record));
    ck_assert(has_test_binary("source", 10));
    tf_store_destroy(store);
}
END_TEST

void add_transfer_tests(TCase *tests)
{
    tcase_add_test(tests, import_replaces_rows_of_the_same_key);
    tcase_add_test(tests, export_is_sorted_and_leaves_out_trials);
    tcase_add_loop_test(tests, names_stay_text_and_survive_a_round_trip, 0,
                        TF_COUNT(awkward_names));
    tcase_add_loop_test(tests, a_recipe_may_need_a_larger_batch_than_one, 0,
                        TF_COUNT(rows_of_larger_batches));
    tcase_add_loop_test(tests, a_key_that_would_never_be_found_is_refused, 0,
                        TF_COUNT(misspelt_keys));
    tcase_add_loop_test(tests, one_bad_row_adds_nothing, 0, TF_COUNT(bad_rows));
    tcase_add_test(tests, wrong_arguments_are_refused);
    tcase_add_test(tests, clear_forgets_trials_and_keeps_binaries);
}
