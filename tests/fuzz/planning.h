/* The way from a problem and a recipe to kernels, without a device. */
#ifndef TESTS_FUZZ_PLANNING_H
#define TESTS_FUZZ_PLANNING_H

#include "plan/planner.h"

enum { DEVICE_COUNT = 3 };

/* For a large GPU, a small one, or a CPU. */
tf_request request_on(int device, const tf_problem *problem);

/* Gives the planner's verdict. Passes that it accepts must keep to the device, and get their
 * sources and, where they are small, their tables. */
tunefft_status plan_and_generate(const tf_request *request, const tf_recipe *recipe);

/* The caller frees it. */
char *key_of(const tf_problem *problem);

#endif
