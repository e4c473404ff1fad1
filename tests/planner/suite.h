/* What main() expects of each program of this folder. */
#ifndef TESTS_PLANNER_SUITE_H
#define TESTS_PLANNER_SUITE_H

#include <check.h>

void add_tests(TCase *tests);

#endif
