/* Faults around tuning.db and kernels.db, with SQLite's own allocations among them. */
#include "faults/sweep.h"
#include "tunefft_tuning.h"

#include <stdio.h>
#include <stdlib.h>

#define HEAD                                                                                       \
    "# tunefft tuning table version 1\n"                                                           \
    "vendor\tdevice\tdriver\tsubject\tbatch_class\tvalue\ttime_ns\tbasis\n"
#define RECIPE "direct:4 [gpu r4 w4 t4]"

static const char rows[] = HEAD "Acme\tRocket\tv1\tlocal_bytes\t\t65536\t\tprobed\n"
                                "Acme\tRocket\tv1\tc2c-f32-4\t0\t" RECIPE "\t1000\tmeasured\n";

static bool store_holds(const char *expected)
{
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    const bool is_equal = strcmp(table, expected) == 0;
    free(table);
    return is_equal;
}

static void fill_store(void)
{
    ASSERT_OK(tunefft_store_import(rows, strlen(rows), NULL));
}

static bool import(tunefft_context *context)
{
    (void)context;
    uint64_t count = 0;
    const bool is_done = EXPOSED(tunefft_store_import(rows, strlen(rows), &count));
    ASSERT_IN_ROUND(is_done ? count == 2 && store_holds(rows) : count == 0 && store_holds(HEAD));
    return is_done;
}

static bool export(tunefft_context *context)
{
    (void)context;
    char *table = NULL;
    const bool is_done = EXPOSED(tunefft_store_export(&table));
    ASSERT_IN_ROUND(is_done ? strcmp(table, rows) == 0 : table == NULL);
    free(table);
    return is_done;
}

static bool clear(tunefft_context *context)
{
    (void)context;
    const bool is_done = EXPOSED(tunefft_store_clear());
    ASSERT_IN_ROUND(store_holds(is_done ? HEAD : rows));
    return is_done;
}

static transform_case small_case(void)
{
    transform_case test = case_from_text("c2c-f32-4");
    test.problem.directions = TUNEFFT_FORWARD;
    return test;
}

static void store_winner(void)
{
    const tunefft_device_info device = shared_device();
    char table[2048];
    snprintf(table, sizeof table, HEAD "%s\t%s\t%s\tc2c-f32-4\t0\t" RECIPE "\t1000\tmeasured\n",
             device.vendor, device.name, device.driver);
    ASSERT_OK(tunefft_store_import(table, strlen(table), NULL));
}

static bool stored_winner(tunefft_context *context)
{
    const transform_case test = small_case();
    const bool has_run = attempt_case(context, &test);
    if (!present_fault().calls) {
        tunefft_plan *plan = must_plan(context, &test);
        ASSERT_IN_ROUND(must_get_info(plan, TUNEFFT_FORWARD).origin == TUNEFFT_ORIGIN_STORE);
        tunefft_plan_destroy(plan);
    }
    return has_run;
}

/* Planning saves a binary, and loads it again. */
static bool cached_kernel(tunefft_context *context)
{
    transform_case test = small_case();
    test.options.recipe = RECIPE;
    return attempt_case(context, &test);
}

static const scenario scenarios[] = {
    {"import", import, NULL, true},
    {"export", export, fill_store, true},
    {"clear", clear, fill_store, true},
    {"stored winner", stored_winner, store_winner, true},
};

START_TEST(each_call_may_fail)
{
    sweep(&scenarios[_i]);
}
END_TEST

START_TEST(each_call_of_the_kernel_cache_may_fail)
{
    shared_context();
    driver.hides_platform = true;
    sweep(&(scenario){"cached kernel", cached_kernel, NULL, true});
    driver.hides_platform = false;
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_call_may_fail, 0, COUNT(scenarios));
    tcase_add_test(tests, each_call_of_the_kernel_cache_may_fail);
}
