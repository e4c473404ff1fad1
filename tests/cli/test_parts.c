/* The parts of the commands that cannot be seen whole from outside on one device. */
#include "child.h"
#include "csv.h"
#include "npy_header.h"
#include "suite.h"
#include "support/runner.h"

#include <check.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *problem;
    uint64_t gpu_batch;
    uint64_t cpu_batch;
} working_sets[] = {{"c2c-f32-1024", 65536, 4096},   {"r2c-f32-1024", 131072, 8192},
                    {"c2r-f32-1024", 130816, 8176},  {"r2c-f32-1024-inplace", 131072, 8192},
                    {"c2c-f64-1000", 33554, 2097},   {"c2c-f32-4096x4096", 4, 1},
                    {"c2c-f32-1073741824", 1, 1},    {"c2c-f32-1024-b7", 7, 7},
                    {"c2c-f16-1024", 65536, 4096},   {"r2c-f16-1024", 131072, 8192},
                    {"dct2-f32-1024", 131072, 8192}, {"hc2r-f64-32x32", 65536, 4096}};

START_TEST(a_missing_batch_fills_the_working_set)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    ck_assert_int_eq(tunefft_problem_parse(working_sets[_i].problem, &problem), TUNEFFT_OK);
    ck_assert_uint_eq(suite_fill_working_set(&problem, CL_DEVICE_TYPE_GPU).batch,
                      working_sets[_i].gpu_batch);
    ck_assert_uint_eq(suite_fill_working_set(&problem, CL_DEVICE_TYPE_CPU).batch,
                      working_sets[_i].cpu_batch);
}
END_TEST

#define TIMES "\xC3\x97"

static const char *const spellings[][2] = {{"C2C-F32-1024", "c2c-f32-1024"},
                                           {"c2c-f32-64X64", "c2c-f32-64x64"},
                                           {"c2c-f32-64" TIMES "32" TIMES "8", "c2c-f32-64x32x8"},
                                           {"c2c-f32-64-B64", "c2c-f32-64-b64"},
                                           {"C2R-F64-8-B2-InPlace", "c2r-f64-8-b2-inplace"},
                                           {"DCT2.DST3-F16-4X4", "dct2.dst3-f16-4x4"}};

START_TEST(another_spelling_is_the_same_problem)
{
    tunefft_problem typed = {.struct_size = sizeof typed};
    tunefft_problem plain = typed;
    ck_assert_int_eq(tunefft_problem_parse(spellings[_i][0], &typed), TUNEFFT_OK);
    ck_assert_int_eq(tunefft_problem_parse(spellings[_i][1], &plain), TUNEFFT_OK);
    ck_assert(typed.kind == plain.kind && typed.precision == plain.precision);
    ck_assert(typed.rank == plain.rank && typed.batch == plain.batch);
    ck_assert(typed.placement == plain.placement && typed.directions == plain.directions);
    ck_assert_int_eq(typed.signal_storage, plain.signal_storage);
    ck_assert_mem_eq(typed.shape, plain.shape, sizeof plain.shape);
    ck_assert_mem_eq(typed.axis_kinds, plain.axis_kinds, sizeof plain.axis_kinds);

    char text[SUITE_TEXT_BYTES];
    snprintf(text, sizeof text, "%s", spellings[_i][0]);
    suite problems;
    ck_assert_int_eq(suite_load(NULL, (char *[]){text}, 1, &problems), STATUS_OK);
    ck_assert_str_eq(problems.entries[0].text, spellings[_i][1]);
    suite_release(&problems);
}
END_TEST

static const char *const positions[][2] = {{"fft-f32-8", "at character 1 "},
                                           {"c2c-f33-8", "at character 5 "},
                                           {"c2c-f32-8x0", "at character 11 "},
                                           {"c2c-f32-8" TIMES "8*8", "at character 12 "},
                                           {"c2c-f32-8-b0", "at character 12 "}};

START_TEST(a_refused_problem_has_its_position)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    ck_assert_int_eq(tunefft_problem_parse(positions[_i][0], &problem), TUNEFFT_ERROR_ARGUMENT);
    ck_assert_msg(strstr(tunefft_last_error(), positions[_i][1]), "%s", tunefft_last_error());
}
END_TEST

START_TEST(a_built_in_suite_is_found_by_name)
{
    suite problems;
    ck_assert_int_eq(suite_load("standard", NULL, 0, &problems), STATUS_OK);
    ck_assert_str_eq(problems.name, "standard");
    ck_assert_str_eq(problems.entries[0].text, "c2c-f32-8");
    ck_assert_uint_eq(problems.entries[0].problem.shape[0], 8);
    suite_release(&problems);
}
END_TEST

static const char *const csv_fields[][2] = {
    {"", ""},           {"plain text", "plain text"},
    {"4,4", "\"4,4\""}, {"a \"b\"\nc", "\"a \"\"b\"\"\nc\""},
    {"=1+1", "'=1+1"},  {" @SUM(A1,A2)", "\"' @SUM(A1,A2)\""},
    {"-5", "'-5"}};

START_TEST(csv_text_stays_text)
{
    char written[64] = "";
    FILE *file = fmemopen(written, sizeof written, "w");
    csv_write_text(file, csv_fields[_i][0]);
    fclose(file);
    ck_assert_str_eq(written, csv_fields[_i][1]);
}
END_TEST

START_TEST(an_npy_header_is_read_back_only_when_whole)
{
    npy_shape shape = {.rank = NPY_MAX_RANK};
    shape.lengths[NPY_MAX_RANK - 1] = 1000000007;
    char text[NPY_WRITTEN_HEADER_BYTES];
    const size_t bytes = npy_format_header((npy_type){NPY_COMPLEX, 16, false}, &shape, text);
    ck_assert_uint_eq(bytes % 64, 0);

    npy_header header;
    for (size_t cut = 1; cut < bytes; cut++) {
        const char *refusal = npy_parse_header((const unsigned char *)text, cut, &header);
        ck_assert(refusal && strstr(refusal, "truncated"));
    }
    ck_assert_ptr_null(npy_parse_header((const unsigned char *)text, bytes, &header));
    ck_assert_uint_eq(header.data_offset, bytes);
    ck_assert_uint_eq(header.shape.rank, NPY_MAX_RANK);
    ck_assert_mem_eq(header.shape.lengths, shape.lengths, sizeof shape.lengths);
}
END_TEST

START_TEST(stopping_gives_up_on_a_child_that_does_not_end)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    /* This child leads no process group, so the signal misses it. It ends when the pipe closes. */
    const pid_t pid = fork();
    if (pid == 0) {
        char byte = 0;
        close(ends[1]);
        _exit((int)read(ends[0], &byte, 1));
    }
    ck_assert_int_gt(pid, 0);
    child process = {.id = pid, .group = pid, .channel = ends[0]};
    const child_end end = child_stop_within(&process, 0.01);
    ck_assert_str_eq(end.crash, "Killed");
    ck_assert_int_eq(process.id, 0);
    close(ends[1]);
    ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
}
END_TEST

int main(void)
{
    TCase *parts = tcase_create("parts");
    tcase_add_loop_test(parts, a_missing_batch_fills_the_working_set, 0, COUNT(working_sets));
    tcase_add_loop_test(parts, another_spelling_is_the_same_problem, 0, COUNT(spellings));
    tcase_add_loop_test(parts, a_refused_problem_has_its_position, 0, COUNT(positions));
    tcase_add_test(parts, a_built_in_suite_is_found_by_name);
    tcase_add_loop_test(parts, csv_text_stays_text, 0, COUNT(csv_fields));
    tcase_add_test(parts, an_npy_header_is_read_back_only_when_whole);
    tcase_add_test(parts, stopping_gives_up_on_a_child_that_does_not_end);
    Suite *all = suite_create("commands");
    suite_add_tcase(all, parts);
    return run_suite(all, CK_FORK_GETENV);
}
