/* clFFT's variables and its debug flag. */
#include "fixture.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

static size_t bytes_in(const char *pattern)
{
    glob_t found;
    size_t bytes = 0;
    if (glob(pattern, 0, NULL, &found) != 0) {
        return 0;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat facts;
        MUST(stat(found.gl_pathv[i], &facts));
        bytes += (size_t)facts.st_size;
    }
    globfree(&found);
    return bytes;
}

START_TEST(kernels_are_dumped_on_request)
{
    clfftSetupData setup;
    MUST(clfftInitSetupData(&setup));
    MUST(clfftSetup(&setup));
    MUST(bake(new_plan(SHORT_LENGTH)));
    ck_assert_uint_eq(bytes_in("*"), 0);
    setup.debugFlags = CLFFT_DUMP_PROGRAMS;
    MUST(clfftSetup(&setup));
    MUST(bake(new_plan(SHORT_LENGTH)));
    ck_assert_uint_gt(bytes_in("clfft.kernel.*.cl"), 1000);
}
END_TEST

START_TEST(the_cache_path_holds_the_kernels)
{
    driver.hides_platform = true;
    setenv("CLFFT_CACHE_PATH", "cache", 1);
    assert_transforms(new_plan(SHORT_LENGTH), SHORT_LENGTH, 1);
    ck_assert_uint_gt(bytes_in("cache/kernels.db"), 0);
}
END_TEST

START_TEST(scratch_is_avoided_on_request_where_it_can_be)
{
    const size_t lengths[] = {LONG_LENGTH, 3 * LONG_LENGTH};
    setenv("CLFFT_REQUEST_LIB_NOMEMALLOC", "1", 1);
    const clfftPlanHandle plan = new_plan(lengths[_i]);
    size_t bytes = 0;
    assert_transforms(plan, lengths[_i], 1);
    MUST(clfftGetTmpBufSize(plan, &bytes));
    ck_assert_int_eq(bytes > 0, _i);
}
END_TEST

void add_environment_tests(TCase *tests)
{
    tcase_add_test(tests, kernels_are_dumped_on_request);
    tcase_add_test(tests, the_cache_path_holds_the_kernels);
    tcase_add_loop_test(tests, scratch_is_avoided_on_request_where_it_can_be, 0, 2);
}
