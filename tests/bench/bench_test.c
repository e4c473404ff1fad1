/* tunefft-bench as its user sees it: exit statuses, the CSV file, and libraries that misbehave. */
#include "bench_run.h"
#include "machine.h"
#include "reference.h"
#include "support/runner.h"
#include "sweep.h"

#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define QUICK "--rounds 1 --csv rows.csv "

static void expect_status(const char *problem, const char *library, const char *status)
{
    const csv_row found = find_row(problem, library);
    ck_assert_msg(strcmp(found.fields[STATUS], status) == 0, "%s on %s is %s, not %s:\n%.2000s",
                  library, problem, found.fields[STATUS], status, file_text("err"));
    /* Only a right answer has a time. */
    ck_assert_int_eq(*found.fields[MEDIAN_US] != '\0', strcmp(status, "ok") == 0);
}

static void expect_exit(int status, int expected)
{
    ck_assert_msg(status == expected, "exit status %d, not %d:\n%.2000s", status, expected,
                  file_text("err"));
}

static void expect_text(const char *path, const char *part)
{
    const char *text = file_text(path);
    ck_assert_msg(strstr(text, part), "%s lacks '%s':\n%.2000s", path, part, text);
}

static const struct {
    const char *arguments;
    const char *message;
} wrong_calls[] = {
    {"", "--suite"},
    {"--suite cpu c2c-f32-8", "--suite"},
    {"c2c-f33-8", "f33"},
    {"--libs fftw,kissfft c2c-f32-8", "kissfft"},
    {"--libs fftw, c2c-f32-8", "--libs"},
    {"--libs fftw,fftw c2c-f32-8", "twice"},
    {"--budget -1 c2c-f32-8", "--budget"},
    {"--budget nan c2c-f32-8", "--budget"},
    {"--budget= c2c-f32-8", "--budget"},
    {"--rounds 0 c2c-f32-8", "--rounds"},
    {"--timeout 0 c2c-f32-8", "--timeout"},
    {"--fast c2c-f32-8", "--fast"},
    {"c2c-f32-8 --csv", "csv"},
    {"--sweep 2:4 c2c-f32-8", "give one of"},
    {"--sweep 2:4 --suite cpu", "give one of"},
    {"--sweep 64", "a range of lengths"},
    {"--sweep 2:", "a range of lengths"},
    {"--sweep 2:4.5", "a range of lengths"},
    {"--sweep 2:99999999999999999999", "a range of lengths"},
    {"--sweep 0:4", "1 <= FROM <= TO"},
    {"--sweep 8:4", "1 <= FROM <= TO"},
    {"--sweep 2:4:0", "step"},
    {"--sweep 2:4:x1", "factor"},
    {"--sweep 1:4097", "at most 4096 lengths, not 4097"},
    {"--sweep c2c-f33-2:4", "f33"},
};

START_TEST(a_wrong_call_exits_with_2)
{
    expect_exit(run_program(wrong_calls[_i].arguments), 2);
    expect_text("err", wrong_calls[_i].message);
    ck_assert_str_eq(file_text("out"), "");
}
END_TEST

START_TEST(help_lists_the_libraries)
{
    expect_exit(run_program("--help"), 0);
    expect_text("out", "tunefft tunefft-model tunefft-staged clfft fftw");
}
END_TEST

START_TEST(a_failure_to_start_exits_with_1_and_keeps_old_rows)
{
    write_file("rows.csv", "old");
    expect_exit(run_program(QUICK "--device no-such-device c2c-f32-8"), 1);
    expect_text("err", "no-such-device");
    ck_assert_str_eq(file_text("rows.csv"), "old");
    expect_exit(run_program("--csv rows.csv/below c2c-f32-8"), 1);
    expect_text("err", "cannot write rows.csv/below");
}
END_TEST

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
                          "gflops,rel_l2_error,plan_cold_ms,plan_warm_ms\n";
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
    setenv("LD_LIBRARY_PATH", DROPIN_FOLDER, 1);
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

static uint64_t batch_on_a_gpu(const suite *problems, const char *text)
{
    size_t i = 0;
    while (i < problems->count && strcmp(problems->entries[i].text, text) != 0) {
        i++;
    }
    ck_assert_msg(i < problems->count, "the suite lacks %s", text);
    return job_create(&problems->entries[i], CL_DEVICE_TYPE_GPU, false, false).problem.batch;
}

START_TEST(the_fusion_suite_compares_equal_batches)
{
    static const char *const pairs[][2] = {{"power-f32-1024", "c2c-f32-1024"},
                                           {"c2c-f16-1024", "c2c-f32-1024"},
                                           {"dct2-f32-1024", "r2c-f32-1024"}};
    suite problems;
    /* The tunefft command would take a pipeline for its plain transform. */
    ck_assert_int_eq(suite_load("fusion", NULL, 0, &problems), STATUS_FAILED);
    ck_assert_int_eq(suite_load_with_pipelines("fusion", NULL, 0, &problems), STATUS_OK);
    for (int i = 0; i < COUNT(pairs); i++) {
        ck_assert_uint_eq(batch_on_a_gpu(&problems, pairs[i][0]),
                          batch_on_a_gpu(&problems, pairs[i][1]));
    }
    suite_release(&problems);
}
END_TEST

static const char *const kinds[] = {
    "c2c-f32-1024-b2-inplace",     "c2c-f64-1024-b2-inplace", "r2c-f32-3x5x7-b2-inplace",
    "c2r-f64-6x10-b3-inplace",     "c2r-f32-16x16-b2",        "r2c-f64-2x3x2x3x4-b2",
    "dct2-f32-4x4x4x4-b2-inplace", "hc2r-f32-64-b2",
};

START_TEST(repeated_launches_never_overflow)
{
    char arguments[256];
    snprintf(arguments, sizeof arguments, QUICK "--libs watches %s", kinds[_i]);
    expect_exit(run_with_faults(arguments), 0);
    expect_status(kinds[_i], "watches", "ok");
}
END_TEST

/* The batch is large enough that only a sample of it is checked. */
START_TEST(a_faulty_peer_costs_only_its_row)
{
    static const char *const expected[][2] = {
        {"crashes", "failed"}, {"hangs", "failed"},        {"errs", "wrong"},
        {"idles", "wrong"},    {"refuses", "unsupported"}, {"fftw", "ok"},
    };
    expect_exit(run_with_faults(QUICK "--libs crashes,hangs,errs,idles,refuses,fftw --timeout 5 "
                                      "--fftw-limit 0.01 c2c-f32-8-b100000 c2c-f32-16-b4"),
                0);
    for (int i = 0; i < COUNT(expected); i++) {
        expect_status("c2c-f32-8-b100000", expected[i][0], expected[i][1]);
        expect_status("c2c-f32-16-b4", expected[i][0], "ok");
    }
    expect_text("err", "crashed while planning");
    expect_text("err", "no answer within 5 s while being timed");
}
END_TEST

START_TEST(a_wrong_row_of_ours_fails_the_run)
{
    expect_exit(run_with_faults(QUICK "--libs ours-errs c2c-f32-8-b4 c2c-f32-16-b4"), 1);
    expect_status("c2c-f32-8-b4", "ours-errs", "wrong");
    expect_status("c2c-f32-16-b4", "ours-errs", "ok");
}
END_TEST

START_TEST(an_interrupt_keeps_finished_rows)
{
    expect_exit(run_with_faults(QUICK "--libs interrupts c2c-f32-16-b4 c2c-f32-8-b4"), -SIGINT);
    expect_status("c2c-f32-16-b4", "interrupts", "ok");
    ck_assert_ptr_null(strstr(file_text("rows.csv"), "c2c-f32-8"));
    ck_assert_int_eq(count_paths("tunefft-bench-*"), 0);
}
END_TEST

START_TEST(outside_text_stays_text)
{
    expect_exit(run_with_faults(QUICK "--libs chatters c2c-f32-16-b4"), 0);
    const csv_row found = find_row("c2c-f32-16-b4", "chatters");
    ck_assert_str_eq(found.fields[VERSION], "'=1+1");
    expect_text("err", "chatter of a library");
    ck_assert_ptr_null(strstr(file_text("out"), "chatter of a library"));
}
END_TEST

START_TEST(each_variant_of_a_suite_has_its_own_file)
{
    write_file("mine.txt", "r2c-f32-16-b4\n");
    expect_exit(run_with_faults("--rounds 1 --libs fftw --suite mine.txt"), 0);
    expect_exit(run_with_faults("--rounds 1 --libs fftw --suite mine.txt --inverse"), 0);
    expect_exit(run_with_faults("--rounds 1 --libs fftw --suite mine.txt --in-place"), 0);
    expect_text("out", "r2c-f32-16-b4-inplace");
    ck_assert_int_eq(count_paths("results/*/mine.csv"), 1);
    ck_assert_int_eq(count_paths("results/*/mine-inverse.csv"), 1);
    ck_assert_int_eq(count_paths("results/*/mine-inplace.csv"), 1);
}
END_TEST

static const struct {
    const char *text;
    size_t count;
    const char *last;
} sweeps[] = {
    {"7:7", 1, "c2c-f32-7"},
    {"1:4096", 4096, "c2c-f32-4096"},
    {"100:1049:50", 19, "c2c-f32-1000"},
    {"3:100:x3", 4, "c2c-f32-81"},
    {"2:9:18446744073709551615", 1, "c2c-f32-2"},
    {"2:9:x9223372036854775809", 1, "c2c-f32-2"},
    {"r2c-f64-2:64:x2-b10-inplace", 6, "r2c-f64-64-b10-inplace"},
};

START_TEST(a_sweep_lists_its_lengths)
{
    suite problems;
    ck_assert_int_eq(sweep_load(sweeps[_i].text, &problems), STATUS_OK);
    ck_assert_uint_eq(problems.count, sweeps[_i].count);
    ck_assert_str_eq(problems.entries[problems.count - 1].text, sweeps[_i].last);
    suite_release(&problems);
}
END_TEST

START_TEST(a_sweep_has_its_own_file)
{
    expect_exit(run_with_faults("--rounds 1 --libs fftw --sweep 4:5-b2"), 0);
    expect_text("out", "c2c-f32-4-b2");
    expect_text("out", "c2c-f32-5-b2");
    ck_assert_int_eq(count_paths("results/*/sweep-c2c-f32-4-5-b2.csv"), 1);
}
END_TEST

START_TEST(the_run_is_recorded_beside_the_rows)
{
    write_file("it's.txt", "c2c-f32-16-b4\n");
    write_file("rows.run.txt", "stale\n");
    expect_exit(run_program(QUICK "--libs tunefft-model --suite it's.txt"), 0);
    expect_text(
        "rows.run.txt",
        "\ncommand: tunefft-bench --rounds 1 --libs tunefft-model --suite 'it'\\''s.txt'\n");
    expect_text("rows.run.txt", "\ndriver: ");
    expect_text("rows.run.txt", "\nc2c-f32-16-b4 tunefft-model: model: ");
    ck_assert_ptr_null(strstr(file_text("rows.run.txt"), "stale"));
}
END_TEST

static const char *const device_names[][3] = {
    {"NVIDIA CUDA", "NVIDIA H100 80GB HBM3", "nvidia-h100"},
    {"NVIDIA CUDA", "NVIDIA A100-SXM4-40GB", "nvidia-a100-sxm4"},
    {"Portable Computing Language", "pthread-haswell-AMD EPYC", "pocl-amd-epyc"},
    {"Portable Computing Language", "cpu-skylake-avx512-AMD EPYC 9554 64-Core Processor",
     "pocl-amd-epyc-9554"},
    {"Intel(R) OpenCL", "Intel(R) Core(TM) i7-8700 CPU @ 3.20GHz", "intel-core-i7-8700"},
    {"Other", "../..", "device"},
};

START_TEST(a_device_names_its_folder)
{
    tunefft_device_info device = {0};
    snprintf(device.platform, sizeof device.platform, "%s", device_names[_i][0]);
    snprintf(device.name, sizeof device.name, "%s", device_names[_i][1]);
    char name[NAME_BYTES];
    machine_folder_name(&device, name);
    ck_assert_str_eq(name, device_names[_i][2]);
}
END_TEST

static const char *const sampled[] = {"c2c-f32-8-b1", "c2c-f32-1000-b67108", "c2c-f32-65536-b9",
                                      "c2c-f32-256x256x256-b4"};

START_TEST(the_sample_has_the_first_and_the_last_transform)
{
    suite_entry entry = {.problem.struct_size = sizeof entry.problem};
    ck_assert_int_eq(tunefft_problem_parse(sampled[_i], &entry.problem), TUNEFFT_OK);
    const job work = job_create(&entry, CL_DEVICE_TYPE_GPU, false, false);
    const sample chosen = reference_sample(&work);
    ck_assert_uint_eq(chosen.first[0], 0);
    ck_assert_uint_eq(chosen.first[chosen.run_count - 1] + chosen.run_transforms,
                      entry.problem.batch);
}
END_TEST

int main(void)
{
    TCase *calls = tcase_create("calls");
    tcase_add_loop_test(calls, a_wrong_call_exits_with_2, 0, COUNT(wrong_calls));
    tcase_add_test(calls, help_lists_the_libraries);
    tcase_add_test(calls, a_failure_to_start_exits_with_1_and_keeps_old_rows);
    tcase_add_test(calls, each_variant_of_a_suite_has_its_own_file);
    tcase_add_loop_test(calls, a_sweep_lists_its_lengths, 0, COUNT(sweeps));
    tcase_add_test(calls, a_sweep_has_its_own_file);
    tcase_add_test(calls, the_run_is_recorded_beside_the_rows);
    tcase_add_test(calls, a_pipeline_runs_only_forward_and_out_of_place);
    tcase_add_test(calls, the_fusion_suite_compares_equal_batches);
    tcase_add_loop_test(calls, a_device_names_its_folder, 0, COUNT(device_names));
    tcase_add_loop_test(calls, the_sample_has_the_first_and_the_last_transform, 0, COUNT(sampled));

    TCase *faults = tcase_create("faults");
    tcase_add_test(faults, a_faulty_peer_costs_only_its_row);
    tcase_add_test(faults, a_wrong_row_of_ours_fails_the_run);
    tcase_add_test(faults, an_interrupt_keeps_finished_rows);
    tcase_add_test(faults, outside_text_stays_text);
    tcase_add_loop_test(faults, repeated_launches_never_overflow, 0, COUNT(kinds));

    TCase *libraries = tcase_create("libraries");
    tcase_add_test(libraries, real_libraries_fill_the_columns);
    tcase_add_test(libraries, real_libraries_refuse);
    tcase_add_test(libraries, a_problem_is_tuned_once);
    tcase_add_test(libraries, clfft_agrees_on_real_layouts);
#ifdef DROPIN_FOLDER
    tcase_add_test(libraries, one_program_runs_on_clfft_and_on_the_dropin);
    tcase_add_test(libraries, the_dropin_never_passes_for_clfft);
#endif
    tcase_add_test(libraries, tunefft_runs_fused_work);
    tcase_add_test(libraries, a_peer_never_runs_another_transform);

    Suite *all = suite_create("bench");
    TCase *const cases[] = {calls, faults, libraries, NULL};
    for (int i = 0; cases[i]; i++) {
        tcase_add_checked_fixture(cases[i], enter_test_folder, leave_test_folder);
        tcase_set_timeout(cases[i], 600);
        suite_add_tcase(all, cases[i]);
    }
    return run_suite(all, CK_FORK_GETENV);
}
