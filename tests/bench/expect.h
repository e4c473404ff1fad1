/* What the tests of tunefft-bench share. Each assertion shows the run's messages if it fails. */
#ifndef TF_TESTS_BENCH_EXPECT_H
#define TF_TESTS_BENCH_EXPECT_H

#include "bench_run.h"
#include "support/runner.h"

#define QUICK "--rounds 1 --csv rows.csv "

void expect_status(const char *problem, const char *library, const char *status);
void expect_exit(int status, int expected);
void expect_text(const char *path, const char *part);

void add_call_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_library_tests(TCase *tests);

#endif
