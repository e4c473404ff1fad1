/* Runs the tests of a program. Every suite links this. */
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <check.h>

#include "support/verdict.h"

/* Ends a test that cannot run here. It is reported as skipped, and not as passed. */
#define SKIP_UNLESS(condition, reason) ck_assert_msg(condition, SKIPPED "%s", reason)

#ifdef _WIN32
#include <stdlib.h>
#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#endif

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* ---- main.c: tests that share one process, so that a driver starts only once ---- */

/* A program defines this instead of main(). */
void add_tests(TCase *tests);

/* The folder of the running program. */
const char *program_folder(void);

/* Has main() call this after the last test. By the time of atexit() a driver may be gone. */
void after_all_tests(void (*clean_up)(void));

/* ---- runner.c: for a main() of your own. These return its exit status. ---- */

int run_suite(Suite *suite, enum fork_status forking);

/* CK_RUN_CASE picks one by its name. */
typedef struct test_group {
    const char *name;
    void (*add_tests)(TCase *tests);
} test_group;

/* Gives each test a process of its own, between `set_up` and `tear_down`. */
int run_groups(const char *name, const test_group *groups, size_t count, SFun set_up,
               SFun tear_down);

#endif
