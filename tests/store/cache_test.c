/* kernels.db gives back the right binary or none, and stays within its size. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(binary_is_found_and_replaced)
{
    save_test_binary("one", 100000);
    save_test_binary("two", 7);
    ck_assert(has_test_binary("one", 100000));
    ck_assert(!has_test_binary("three", 7));
    save_test_binary("one", 500);
    ck_assert(has_test_binary("one", 500));
    ck_assert(has_test_binary("two", 7));
    ck_assert(!file_exists(TUNING_FILE));
}
END_TEST

START_TEST(compilers_do_not_share_binaries)
{
    tf_binary_cache cache = open_cache("newer compiler", NULL);
    tf_binary_cache_save(&cache, "source", (const unsigned char *)"other", 5);
    tf_binary_cache_close(&cache);
    ck_assert(!has_test_binary("source", 100));
    save_test_binary("source", 100);
    ck_assert_int_eq(run_sql(KERNELS_FILE, "SELECT count(*) FROM programs"), 2);
}
END_TEST

START_TEST(callers_folder_comes_first)
{
    tf_binary_cache cache = open_cache("compiler", "mine");
    tf_binary_cache_save(&cache, "source", (const unsigned char *)"other", 5);
    tf_binary_cache_close(&cache);
    ck_assert(file_exists("mine/kernels.db"));
    ck_assert(!file_exists(KERNELS_FILE));
}
END_TEST

/* The first two leave a row with the right hash and another key, as a collision would. */
static const char *const changes[] = {
    "UPDATE programs SET source = 'another'",
    "UPDATE programs SET compiler = 'another'",
    "UPDATE programs SET binary = zeroblob(length(binary))",
    "UPDATE programs SET binary = substr(binary, 1, length(binary) - 1)",
    "UPDATE programs SET binary = x''",
};

START_TEST(changed_row_is_a_miss)
{
    save_test_binary("source", 1000);
    run_sql(KERNELS_FILE, changes[_i]);
    ck_assert(!has_test_binary("source", 1000));
    save_test_binary("source", 1000);
    ck_assert(has_test_binary("source", 1000));
}
END_TEST

START_TEST(damaged_byte_never_gives_a_wrong_binary)
{
    int misses = 0;
    for (long offset = 0; offset < 32768; offset += 331) {
        remove(KERNELS_FILE);
        save_test_binary("source", 30000);
        overwrite(KERNELS_FILE, offset, "\x5a", 1);
        misses += !has_test_binary("source", 30000);
    }
    ck_assert_int_gt(misses, 0);
}
END_TEST

START_TEST(least_recently_used_goes_first)
{
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "1", 1);
    save_test_binary("first", 300000);
    save_test_binary("second", 300000);
    save_test_binary("third", 300000);
    run_sql(KERNELS_FILE, "UPDATE programs SET used_at = used_at - 3600");
    ck_assert(has_test_binary("first", 300000));

    save_test_binary("fourth", 300000);
    ck_assert(!has_test_binary("second", 300000));
    ck_assert(has_test_binary("first", 300000));
    ck_assert(has_test_binary("third", 300000));
    ck_assert(has_test_binary("fourth", 300000));
}
END_TEST

START_TEST(file_stays_within_its_limit)
{
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "1", 1);
    char source[32];
    for (int i = 0; i < 50; i++) {
        snprintf(source, sizeof source, "source %d", i);
        save_test_binary(source, 100000);
    }
    save_test_binary("too large", 1U << 20U);
    ck_assert(!has_test_binary("too large", 1U << 20U));
    ck_assert(has_test_binary(source, 100000));
    ck_assert_int_lt(file_bytes(KERNELS_FILE), 1100000);
}
END_TEST

START_TEST(limit_may_be_zero_but_not_a_word)
{
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "0", 1);
    save_test_binary("source", 10);
    ck_assert(!file_exists(KERNELS_FILE));
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "0.5G", 1);
    save_test_binary("source", 10);
    ck_assert(has_test_binary("source", 10));
    ASSERT_CONTAINS(logged_text(), "TUNEFFT_KERNEL_CACHE_MIB");
}
END_TEST

START_TEST(hit_on_a_recent_binary_writes_nothing)
{
    save_test_binary("source", 1000);
    run_sql(KERNELS_FILE, "UPDATE programs SET used_at = used_at - 5");
    const uint64_t digest = file_digest(KERNELS_FILE);
    ck_assert(has_test_binary("source", 1000));
    ck_assert_uint_eq(file_digest(KERNELS_FILE), digest);
}
END_TEST

void add_cache_tests(TCase *tests)
{
    tcase_add_test(tests, binary_is_found_and_replaced);
    tcase_add_test(tests, compilers_do_not_share_binaries);
    tcase_add_test(tests, callers_folder_comes_first);
    tcase_add_loop_test(tests, changed_row_is_a_miss, 0, TF_COUNT(changes));
    tcase_add_test(tests, damaged_byte_never_gives_a_wrong_binary);
    tcase_add_test(tests, least_recently_used_goes_first);
    tcase_add_test(tests, file_stays_within_its_limit);
    tcase_add_test(tests, limit_may_be_zero_but_not_a_word);
    tcase_add_test(tests, hit_on_a_recent_binary_writes_nothing);
}
