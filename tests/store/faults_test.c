/* What each fault does to the two files, and what is said of it. */
#include "faults.h"
#include "fixture.h"

#include "base/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

START_TEST(tuning_file_is_left_alone)
{
    const file_fault *fault = &faults[_i];
    ck_assert(save_test_winner(3));
    fault->inflict(TUNING_FILE);
    const uint64_t digest = file_digest(TUNING_FILE);

    ck_assert_int_eq(has_test_winner(3), fault->still_readable);
    ck_assert(!save_test_winner(4));
    ASSERT_CONTAINS(logged_text(), fault->message);
    tf_store *store = open_store(&test_device);
    ck_assert(!tf_store_save_limit(store, "local_bytes", 65536));
    ck_assert(!tf_store_save_trial(store, "pass", "r4", &(tf_trial_record){TUNEFFT_TRIAL_OK, 1}));
    tf_store_destroy(store);
    ck_assert_uint_eq(file_digest(TUNING_FILE), digest);
}
END_TEST

START_TEST(managing_the_store_names_the_fault)
{
    const file_fault *fault = &faults[_i];
    ck_assert(save_test_winner(3));
    fault->inflict(TUNING_FILE);
    const uint64_t digest = file_digest(TUNING_FILE);

    ck_assert_int_eq(import_text(HEAD LIMIT_ROW), TUNEFFT_ERROR_STORE);
    ASSERT_CONTAINS(tunefft_last_error(), fault->message);
    ck_assert_int_eq(tunefft_store_clear(), TUNEFFT_ERROR_STORE);
    ASSERT_CONTAINS(tunefft_last_error(), fault->message);
    if (fault->still_readable) {
        assert_export(HEAD WINNER_ROW "\n");
    } else {
        char *table = NULL;
        ck_assert_int_eq(tunefft_store_export(&table), TUNEFFT_ERROR_STORE);
        ASSERT_CONTAINS(tunefft_last_error(), fault->message);
        ck_assert_ptr_null(table);
    }
    ck_assert_uint_eq(file_digest(TUNING_FILE), digest);
}
END_TEST

START_TEST(kernel_cache_is_replaced_only_if_damaged)
{
    const file_fault *fault = &faults[_i];
    save_test_binary("old", 50000);
    /* Long unused, so that a hit tries to write. */
    run_sql(KERNELS_FILE, "UPDATE programs SET used_at = 0");
    fault->inflict(KERNELS_FILE);
    const uint64_t digest = file_digest(KERNELS_FILE);

    ck_assert_int_eq(has_test_binary("old", 50000), fault->still_readable);
    save_test_binary("new", 50000);
    ck_assert_int_eq(has_test_binary("new", 50000), fault->is_damage);
    ck_assert_int_eq(file_digest(KERNELS_FILE) != digest, fault->is_damage);
    ASSERT_CONTAINS(logged_text(), fault->message);
}
END_TEST

START_TEST(damage_in_another_table_stops_writes)
{
    ck_assert(save_test_winner(3));
    const int64_t offset = run_sql(TUNING_FILE, "SELECT (rootpage - 1) * page_size"
                                                " FROM sqlite_master, pragma_page_size"
                                                " WHERE name = 'trials'");
    overwrite(TUNING_FILE, (long)offset, "not a page", 10);
    const uint64_t digest = file_digest(TUNING_FILE);

    ck_assert(!save_test_winner(4));
    ck_assert_int_eq(import_text(HEAD LIMIT_ROW), TUNEFFT_ERROR_STORE);
    ck_assert_uint_eq(file_digest(TUNING_FILE), digest);
    assert_export(HEAD WINNER_ROW "\n");
}
END_TEST

static const char *const bad_edits[] = {
    "UPDATE winners SET depth = 3", "UPDATE winners SET depth = -1",
    "UPDATE winners SET time_ns = -1", "UPDATE winners SET recipe = hex(zeroblob(1024))",
    "DROP TABLE winners"};

START_TEST(edited_rows_are_not_trusted)
{
    ck_assert(save_test_winner(3));
    run_sql(TUNING_FILE, bad_edits[_i]);
    ck_assert(!has_test_winner(3));
    ASSERT_CONTAINS(logged_text(), "is damaged");
    char *table = NULL;
    ck_assert_int_eq(tunefft_store_export(&table), TUNEFFT_ERROR_STORE);
}
END_TEST

START_TEST(import_that_runs_out_of_room_adds_nothing)
{
    ck_assert(save_test_winner(3));
    tf_text text = {0};
    tf_text_add(&text, HEAD);
    for (int i = 0; i < 2000; i++) {
        tf_text_add(&text, "Device %d of " WINNER_ROW "\n", i);
    }
    char *table = NULL;
    ASSERT_OK(tf_text_finish(&text, &table));

    /* There is room for the journal and for some of the new pages. */
    const rlim_t room = 2 * (rlim_t)file_bytes(TUNING_FILE);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, before.rlim_max});
    const tunefft_status status = import_text(table);
    setrlimit(RLIMIT_FSIZE, &before);
    free(table);

    ck_assert_int_eq(status, TUNEFFT_ERROR_STORE);
    assert_export(HEAD WINNER_ROW "\n");
    ck_assert(save_test_winner(4));
}
END_TEST

void add_fault_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tuning_file_is_left_alone, 0, FAULT_COUNT);
    tcase_add_loop_test(tests, managing_the_store_names_the_fault, 0, FAULT_COUNT);
    tcase_add_loop_test(tests, kernel_cache_is_replaced_only_if_damaged, 0, FAULT_COUNT);
    tcase_add_test(tests, damage_in_another_table_stops_writes);
    tcase_add_loop_test(tests, edited_rows_are_not_trusted, 0, TF_COUNT(bad_edits));
    tcase_add_test(tests, import_that_runs_out_of_room_adds_nothing);
}
