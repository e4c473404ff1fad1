/* Libraries that misbehave, or watch how they are used. */
#include "expect.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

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

void add_fault_tests(TCase *tests)
{
    tcase_add_test(tests, a_faulty_peer_costs_only_its_row);
    tcase_add_test(tests, a_wrong_row_of_ours_fails_the_run);
    tcase_add_test(tests, an_interrupt_keeps_finished_rows);
    tcase_add_test(tests, outside_text_stays_text);
    tcase_add_loop_test(tests, repeated_launches_never_overflow, 0, COUNT(kinds));
}
