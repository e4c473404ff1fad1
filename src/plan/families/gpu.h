/* What the files of the GPU family share. */
#ifndef TF_PLAN_GPU_H
#define TF_PLAN_GPU_H

#include "plan/launch.h"

static inline uint32_t tf_unit_work_items(const tf_facts *facts)
{
    return facts->unit_work_items ? facts->unit_work_items : 2048;
}

/* How many work-groups of a launch fit on one unit of a GPU together. */
typedef struct tf_occupancy {
    uint32_t groups;
    double spilled_registers; /* Of each work-item. */
    double local_bytes;       /* Of all those groups. */
} tf_occupancy;

tf_occupancy tf_estimate_occupancy(const tf_launch *launch, const tf_facts *facts);

/* The loosest limit on registers that lets as many groups fit as can without spilling, and
 * `extra_groups` more. 0 if the compiler takes no limit, or something else keeps the groups out. */
uint32_t tf_register_limit(const tf_launch *launch, const tf_facts *facts, uint32_t extra_groups);

/* The SIMD width to ask the compiler for, in a launch of any family. 0 if it takes none. */
uint32_t tf_simd_width(const tf_launch *launch, const tf_facts *facts);

/* Adds the gaps that avoid bank conflicts, as far as local memory allows. */
void tf_pad_tile(tf_pass *pass, const tf_facts *facts);

/* Lays out what joined passes hand to each other. Returns why it cannot, or NULL. */
const char *tf_join_passes(tf_launch *launch, tf_pass *passes, const tf_facts *facts);

double tf_gpu_cost_us(const tf_launch *launch, const tf_facts *facts);
const char *tf_gpu_limit(const tf_launch *launch, const tf_facts *facts);

#endif
