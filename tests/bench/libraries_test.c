/* The rows of the real libraries. */
#include "expect.h"
#include "job/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_sound_figures(const char *library)
{
    const csv_row found = find_row("c2c-f32-16-b100", library);
    expect_status("c2c-f32-16-b100", library, "ok");
    ck_assert_str_eq(found.fields[BATCH], "100");
    ck_assert_str_ne(found.fields[VERSION], "");
    ck_assert_str_ne(found.fields[DEVICE], "");
    const double median_us = figure(&found, MEDIAN_US);
    ck_assert_double_le(figure(&found, MIN_US), median_us);
    ck_assert_double_ge(figure(&found, MAX_US), median_us);
    const double gflops = 5 * 16 * 4 * 100 / (1e3 * median_us);
    ck_assert_double_eq_tol(figure(&found, GFLOPS), gflops, 1e-3 + 1e-2 * gflops);
    ck_assert_double_gt(figure(&found, ERROR), 1e-8);
    ck_assert_double_lt(figure(&found, ERROR), 1e-6);
    ck_assert_double_gt(figure(&found, PLAN_COLD_MS), 0);
    ck_assert_double_gt(figure(&found, PLAN_WARM_MS), 0);
}

START_TEST(real_libraries_fill_the_columns)
{
    static const char *const libraries[] = {"tunefft", "tunefft-model", "tunefft-staged", "clfft",
                                            "fftw"};
    write_file("rows.csv", "old\n");
    expect_exit(run_program("--rounds 3 --csv rows.csv --budget 0 c2c-f32-16-b100"), 0);
    const char header[] = "problem,batch,library,version,device,status,median_us,min_us,max_us,"
                          "gflops,rel_l2_error,plan_cold_ms,plan_warm_ms,rounds_us,recipe\n";
    ck_assert_mem_eq(file_text("rows.csv"), header, strlen(header));
    for (int i = 0; i < COUNT(libraries); i++) {
        expect_sound_figures(libraries[i]);
    }
    expect_status("c2c-f32-16-b100", "copy", "ok");
    expect_text("out", "c2c-f32-16-b100");
    ck_assert_ptr_null(strstr(file_text("err"), "is tuning"));
    ck_assert_int_eq(count_paths("tunefft-bench-*"), 0);
}
END_TEST

START_TEST(real_libraries_refuse)
{
    expect_exit(run_program(QUICK "--libs tunefft-staged,clfft,fftw c2c-f32-17-b3 "
                                  "c2c-f32-1024-b10000000000"),
                0);
    expect_status("c2c-f32-17-b3", "tunefft-staged", "unsupported");
    expect_status("c2c-f32-17-b3", "clfft", "unsupported");
    expect_status("c2c-f32-17-b3", "fftw", "ok");
    expect_status("c2c-f32-1024-b10000000000", "fftw", "unsupported");
}
END_TEST

START_TEST(a_problem_is_tuned_once)
{
    const char *arguments = QUICK "--libs tunefft --budget 0.1 c2c-f32-16-b100";
    expect_exit(run_program(arguments), 0);
    expect_text("err", "is tuning");
    expect_exit(run_program(arguments), 0);
    expect_text("err", "store: ");
    ck_assert_ptr_null(strstr(file_text("err"), "is tuning"));
}
END_TEST

#define STAGED "staged:16"

START_TEST(a_recipe_is_timed_beside_another_build)
{
    expect_exit(run_program("--rounds 9 --csv rows.csv --recipe " STAGED " --baseline " OTHER_BUILD
                            " c2c-f32-16-b100"),
                0);
    const csv_row ours = find_row("c2c-f32-16-b100", "tunefft");
    const csv_row other = find_row("c2c-f32-16-b100", "tunefft-baseline");
    expect_sound_figures("tunefft");
    expect_sound_figures("tunefft-baseline");
    ck_assert_str_eq(ours.fields[RECIPE], STAGED);
    ck_assert_ptr_nonnull(strstr(other.fields[RECIPE], "direct:16 ["));
    ck_assert_str_eq(other.fields[VERSION], "another");
    ck_assert_ptr_null(strstr(file_text("err"), "is tuning"));
    ck_assert_ptr_null(strstr(file_text("rows.csv"), "fftw"));
    /* Of nine rounds, one is the least, one the median and one the greatest. */
    for (column which = MEDIAN_US; which <= MAX_US; which++) {
        ck_assert_ptr_nonnull(strstr(ours.fields[ROUNDS_US], ours.fields[which]));
    }
}
END_TEST

START_TEST(a_file_that_is_not_the_library_fails_its_row)
{
    write_file("other.so", "text");
    expect_exit(run_program(QUICK "--libs copy --baseline other.so c2c-f32-16-b100"), 1);
    expect_status("c2c-f32-16-b100", "tunefft-baseline", "failed");
    expect_exit(run_program(QUICK "--libs copy --mkl " OTHER_BUILD " c2c-f32-16-b100"), 0);
    expect_status("c2c-f32-16-b100", "mkl", "failed");
    expect_text("err", "DftiCreateDescriptor");
    expect_exit(run_program(QUICK "--baseline missing.so c2c-f32-16-b100"), 2);
    expect_exit(run_program(QUICK "--libs tunefft-baseline c2c-f32-16-b100"), 2);
    expect_exit(run_program(QUICK "--libs fftw --recipe " STAGED " c2c-f32-16-b100"), 2);
}
END_TEST

#ifdef DROPIN_FOLDER
/* Only the real clFFT refuses 17, so the two rows also show which file each has loaded. */
START_TEST(one_program_runs_on_clfft_and_on_the_dropin)
{
    expect_exit(run_program(QUICK "--libs clfft,clfft-dropin c2c-f32-16-b100 c2c-f32-17-b3"), 0);
    expect_sound_figures("clfft");
    expect_sound_figures("clfft-dropin");
    expect_status("c2c-f32-17-b3", "clfft", "unsupported");
    expect_status("c2c-f32-17-b3", "clfft-dropin", "ok");
}
END_TEST

START_TEST(the_dropin_never_passes_for_clfft)
{
    static const char *const ways[][2] = {{"LD_LIBRARY_PATH", DROPIN_FOLDER},
                                          {"LD_PRELOAD", DROPIN_FOLDER "/libclFFT.so.2"}};
    setenv(ways[_i][0], ways[_i][1], 1);
    expect_exit(run_program(QUICK "--libs clfft c2c-f32-16-b100"), 0);
    expect_status("c2c-f32-16-b100", "clfft", "failed");
    expect_text("err", "is tunefft's drop-in");
}
END_TEST
#endif

/* clFFT shares no code with the reference, so it vouches for the layouts and the input. */
START_TEST(clfft_agrees_on_real_layouts)
{
    expect_exit(run_program(QUICK "--libs clfft c2r-f32-4x6-b3 r2c-f32-5-b3-inplace"), 0);
    expect_status("c2r-f32-4x6-b3", "clfft", "ok");
    expect_status("r2c-f32-5-b3-inplace", "clfft", "ok");
}
END_TEST

/* The problems are separated by spaces. */
static void expect_statuses(const char *problems, const char *library, const char *status)
{
    while (*problems) {
        char problem[SUITE_TEXT_BYTES];
        const size_t length = strcspn(problems, " ");
        snprintf(problem, sizeof problem, "%.*s", (int)length, problems);
        expect_status(problem, library, status);
        problems += length + (problems[length] == ' ');
    }
}

#define FUSED "conv-f32-8-b3 rconv-f64-6-b3 power-f32-8-b3 c2c-f16-8-b3 dct2-f32-8-b3"

/* tunefft and the reference share no code, so each vouches for the other. */
START_TEST(tunefft_runs_fused_work)
{
    expect_exit(run_program(QUICK "--libs tunefft-model " FUSED), 0);
    expect_statuses(FUSED, "tunefft-model", "ok");
}
END_TEST

#define MIXED "dct2.dst2-f32-8x6-b3 dct4.hc2r-f32-4x6-b3"

START_TEST(each_axis_has_its_own_kind)
{
    static const char *const calls[] = {QUICK "--libs tunefft-model,fftw " MIXED,
                                        QUICK "--libs tunefft-model,fftw --inverse " MIXED};
    expect_exit(run_program(calls[_i]), 0);
    expect_statuses(MIXED, "tunefft-model", "ok");
    expect_statuses(MIXED, "fftw", "ok");
}
END_TEST

START_TEST(a_peer_never_runs_another_transform)
{
    expect_exit(run_program(QUICK "--libs clfft " FUSED), 0);
    expect_statuses(FUSED, "clfft", "unsupported");
    expect_text("err", "not set up here for convolution");
}
END_TEST

#define MISPLACED "conv-f32-8-b3-inplace power-f16-8-b3"

START_TEST(a_pipeline_runs_only_forward_and_out_of_place)
{
    expect_exit(run_program(QUICK "--libs tunefft-model " MISPLACED), 0);
    expect_statuses(MISPLACED, "tunefft-model", "unsupported");
    expect_exit(run_program(QUICK "--libs tunefft-model --inverse rconv-f32-8-b3"), 0);
    expect_status("rconv-f32-8-b3", "tunefft-model", "unsupported");
}
END_TEST

void add_library_tests(TCase *tests)
{
    tcase_add_test(tests, real_libraries_fill_the_columns);
    tcase_add_test(tests, real_libraries_refuse);
    tcase_add_test(tests, a_problem_is_tuned_once);
    tcase_add_test(tests, a_recipe_is_timed_beside_another_build);
    tcase_add_test(tests, a_file_that_is_not_the_library_fails_its_row);
    tcase_add_test(tests, clfft_agrees_on_real_layouts);
#ifdef DROPIN_FOLDER
    tcase_add_test(tests, one_program_runs_on_clfft_and_on_the_dropin);
    tcase_add_loop_test(tests, the_dropin_never_passes_for_clfft, 0, 2);
#endif
    tcase_add_test(tests, tunefft_runs_fused_work);
    tcase_add_loop_test(tests, each_axis_has_its_own_kind, 0, 2);
    tcase_add_test(tests, a_peer_never_runs_another_transform);
    tcase_add_test(tests, a_pipeline_runs_only_forward_and_out_of_place);
}
