/* The table of families, and what they share. */
#include "plan/families/family.h"

extern const tf_family tf_gpu_family, tf_cpu_family, tf_staged_family, tf_general_family;

const tf_family *const tf_families[] = {[TUNEFFT_FAMILY_GPU] = &tf_gpu_family,
                                        [TUNEFFT_FAMILY_CPU] = &tf_cpu_family,
                                        [TUNEFFT_FAMILY_STAGED] = &tf_staged_family,
                                        [TUNEFFT_FAMILY_GENERAL] = &tf_general_family,
                                        NULL};
const unsigned tf_family_count = sizeof tf_families / sizeof(void *) - 1;

/* The staged family has no pass that only copies, and borrows one. */
const tf_family *tf_family_for(const tf_request *request)
{
    const tf_family *asked = tf_families[request->family];
    const tf_family *native = request->facts.is_cpu ? &tf_cpu_family : &tf_gpu_family;
    return asked && asked->list_kernels ? asked : native;
}

const char *tf_stage_file(const tf_stage *stage)
{
    if (stage->gathers_view) {
        return "stages/view_gather.cl";
    }
    return tf_stage_has_pairs(stage) ? "stages/real_pairs.cl" : "stages/butterflies.cl";
}
