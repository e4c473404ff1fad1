/* How many work-groups of a launch fit on one unit of a GPU together. */
#ifndef TF_PLAN_OCCUPANCY_H
#define TF_PLAN_OCCUPANCY_H

#include "plan/pass.h"

typedef struct tf_occupancy {
    uint32_t groups;
    double spilled_registers; /* Of each work-item. */
    double local_bytes;       /* Of all those groups. */
} tf_occupancy;

/* These take a pass that tf_pass_fit() has accepted, or the first of a chain. */
tf_occupancy tf_estimate_occupancy(const tf_pass *passes, const tf_facts *facts);

/* The loosest limit on registers that lets as many groups fit as can without spilling, and
 * `extra_groups` more. 0 if the compiler takes no limit, or something else keeps the groups out. */
uint32_t tf_register_limit(const tf_pass *passes, const tf_facts *facts, uint32_t extra_groups);

#endif
