/* Devices that need not be there, and a plan for one of them that is held to its limits. */
#ifndef TESTS_PLANNER_PROFILES_H
#define TESTS_PLANNER_PROFILES_H

#include "plan/planner.h"

typedef enum profile_id { NVIDIA, AMD, RADEON, INTEL, SMALL, PROFILE_COUNT } profile_id;

typedef struct profile {
    const char *name;
    tf_facts facts;
} profile;

extern const profile profiles[PROFILE_COUNT];

/* What the made-up CPUs of several tests have in common, as the start of a tf_facts. */
#define TWO_CORE_CPU                                                                               \
    .has_f64 = true, .max_buffer_bytes = 1 << 30, .memory_bytes = 1 << 30, .is_cpu = true,         \
    .units = 2, .megahertz = 2000, .warp_size = 8, .unit_bytes_per_cycle = 6

/* The request for a problem in the form of tunefft_problem_parse(), with no limit on scratch. */
tf_request request_for(const profile *device, const char *problem);

/* Plans with the cost model's first recipe, and ends the test unless the plan keeps to the request
 * and the recipe survives its text form. `label` starts the message. The caller frees the text that
 * is returned. */
char *must_plan_validly(const tf_request *request, const char *label);

#endif
