/* Look-ups in shipped tables, and the tables themselves. */
#include "fixture.h"

#include "tuner/store/shipped.h"

static const char table[] = HEAD LIMIT_ROW "\n" WINNER_ROW "\n";

START_TEST(family_is_the_whole_file_name)
{
    const tf_embedded_file tables[] = {{"acme-2.tsv", HEAD}, {"acme.tsv", table}, {0}};
    ck_assert_ptr_eq(tf_shipped_table(tables, "acme"), table);
    ck_assert_ptr_null(tf_shipped_table(tables, "ac"));
    ck_assert_ptr_null(tf_shipped_table(tables, ""));
}
END_TEST

START_TEST(a_row_of_another_interface_counts_only_there)
{
    static const char both[] =
        HEAD "Acme\tCard (CUDA)\t1\t" PROBLEM "\t3\tstaged:1024\t1\tmeasured\n" WINNER_ROW "\n";
    tf_winner winner;
    ck_assert(tf_shipped_table_winner(both, "CUDA", PROBLEM, 3, &winner));
    ck_assert_str_eq(winner.recipe, "staged:1024");
    ck_assert(!winner.is_borrowed);
    ck_assert(tf_shipped_table_winner(both, "HIP", PROBLEM, 3, &winner));
    ck_assert(winner.is_borrowed);
    ck_assert_str_eq(winner.recipe, RECIPE);
    ck_assert(tf_shipped_table_winner(both, NULL, PROBLEM, 3, &winner));
    ck_assert_str_eq(winner.recipe, RECIPE);
}
END_TEST

START_TEST(rows_match_by_subject_and_batch_class)
{
    tf_winner winner;
    ck_assert(tf_shipped_table_winner(table, NULL, PROBLEM, 3, &winner));
    ck_assert_str_eq(winner.recipe, RECIPE);
    ck_assert_uint_eq(winner.time_ns, 1500);
    ck_assert_int_eq(winner.depth, TF_SEARCH_MEASURED);
    ck_assert(!tf_shipped_table_winner(table, NULL, PROBLEM, 4, &winner));
    ck_assert(!tf_shipped_table_winner(table, NULL, "c2c-f32-10", 3, &winner));
    ck_assert(!tf_shipped_table_winner(table, NULL, "local_bytes", 0, &winner));

    uint64_t limit = 0;
    ck_assert(tf_shipped_table_limit(table, "local_bytes", NULL, &limit));
    ck_assert_uint_eq(limit, 232448);
    ck_assert(!tf_shipped_table_limit(table, PROBLEM, NULL, &limit));
    ck_assert(tf_shipped_table_limit(table, "local_bytes", "535.99.1", &limit));
    ck_assert(!tf_shipped_table_limit(table, "local_bytes", "5350.10", &limit));
    ck_assert(!tf_shipped_table_limit(table, "local_bytes", "53", &limit));
}
END_TEST

START_TEST(family_without_a_table_finds_nothing)
{
    tf_store *store = open_store(&test_device);
    tf_winner winner;
    uint64_t limit = 0;
    ck_assert(!tf_shipped_find_winner(store, PROBLEM, 3, &winner));
    ck_assert(!tf_shipped_find_limit(store, "local_bytes", NULL, &limit));
    tf_store_destroy(store);
}
END_TEST

/* Look-ups see only the interface in a device's name, so rows of two cards would hide each other.
 */
static void assert_valid_without_duplicates(const tf_embedded_file *file)
{
    uint64_t row_count = 0;
    ASSERT_OK(tunefft_store_clear());
    ck_assert_msg(tunefft_store_import(file->text, strlen(file->text), &row_count) == TUNEFFT_OK,
                  "%s: %s", file->name, tunefft_last_error());
    const int64_t key_count =
        run_sql(TUNING_FILE, "SELECT count(*) FROM (SELECT problem, batch_class,"
                             " name LIKE '%(CUDA)', name LIKE '%(HIP)'"
                             " FROM winners JOIN devices ON id = device"
                             " UNION SELECT name, 0, 0, 0 FROM limits)");
    ck_assert_msg((uint64_t)key_count == row_count, "%s repeats a key", file->name);
}

START_TEST(every_shipped_table_is_valid)
{
    assert_valid_without_duplicates(&(tf_embedded_file){"the sample", table});
    for (const tf_embedded_file *file = tf_shipped_tables; file->name; file++) {
        assert_valid_without_duplicates(file);
    }
}
END_TEST

void add_shipped_tests(TCase *tests)
{
    tcase_add_test(tests, family_is_the_whole_file_name);
    tcase_add_test(tests, a_row_of_another_interface_counts_only_there);
    tcase_add_test(tests, rows_match_by_subject_and_batch_class);
    tcase_add_test(tests, family_without_a_table_finds_nothing);
    tcase_add_test(tests, every_shipped_table_is_valid);
}
