/* Arguments, suites and sweeps, and the files that a run leaves. */
#include "common/machine.h"
#include "expect.h"
#include "job/reference.h"
#include "job/sweep.h"

#include <stdio.h>
#include <string.h>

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
    expect_text(
        "out",
        "tunefft tunefft-model tunefft-staged tunefft-instant tunefft-baseline clfft fftw mkl");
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
    ck_assert_int_eq(suite_load_for_benchmark("fusion", NULL, 0, &problems), STATUS_OK);
    for (int i = 0; i < COUNT(pairs); i++) {
        ck_assert_uint_eq(batch_on_a_gpu(&problems, pairs[i][0]),
                          batch_on_a_gpu(&problems, pairs[i][1]));
    }
    suite_release(&problems);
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
    ck_assert_uint_eq(chosen.first[chosen.block_count - 1] + chosen.block_transforms,
                      entry.problem.batch);
}
END_TEST

void add_call_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_wrong_call_exits_with_2, 0, COUNT(wrong_calls));
    tcase_add_test(tests, help_lists_the_libraries);
    tcase_add_test(tests, a_failure_to_start_exits_with_1_and_keeps_old_rows);
    tcase_add_test(tests, each_variant_of_a_suite_has_its_own_file);
    tcase_add_loop_test(tests, a_sweep_lists_its_lengths, 0, COUNT(sweeps));
    tcase_add_test(tests, a_sweep_has_its_own_file);
    tcase_add_test(tests, the_run_is_recorded_beside_the_rows);
    tcase_add_test(tests, the_fusion_suite_compares_equal_batches);
    tcase_add_loop_test(tests, a_device_names_its_folder, 0, COUNT(device_names));
    tcase_add_loop_test(tests, the_sample_has_the_first_and_the_last_transform, 0, COUNT(sampled));
}
