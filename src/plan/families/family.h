/* What a family of kernels is to the planner. Each lives in files of its own, here and in kernels/.
 * A function that it has no use for is NULL. */
#ifndef TF_PLAN_FAMILY_H
#define TF_PLAN_FAMILY_H

#include "plan/planner.h"

struct tf_ranking;

typedef struct tf_family {
    const char *name;
    bool has_lanes;  /* A work-group is one work-item, which computes on vectors. */
    bool is_general; /* Its programs read a pass's constants at run time. It may have lanes. */
    bool alternates; /* Its stages take turns at two halves of the tile. */

    /* Offers its kernels for a shape to the cost model: see model/candidates.h. */
    void (*list_kernels)(struct tf_ranking *ranking);
    /* The most points that one pass can take, if a complex number has `pair_bytes`. */
    uint64_t (*max_points)(const tf_facts *facts, uint64_t pair_bytes);
    double (*cost_us)(const tf_launch *launch, const tf_facts *facts);
    /* The largest part of that cost, in the words of tunefft_launch_profile. */
    const char *(*find_limit)(const tf_launch *launch, const tf_facts *facts);

    /* The steps of making a pass: once it has its stages, once it has its tile, and at the end. The
     * first two return why the kernel will not do, or NULL. */
    const char *(*arrange)(tf_pass *pass);
    const char *(*check_fit)(const tf_pass *pass, const tf_facts *facts);
    void (*complete)(tf_pass *pass, const tf_facts *facts);

    /* Completes a chain whose chunks have these bytes. A large batch has the family's own. */
    const char *(*link)(tf_launch *chain, tf_pass *passes, uint64_t chunk_bytes,
                        const tf_facts *facts);
    uint64_t chunk_bytes;

    uint64_t (*group_count)(const tf_launch *launch, const tf_facts *facts, uint64_t batch);

    /* Files of kernels/: up to four that make a stage, and the kernel function of a chain. */
    void (*list_files)(const tf_stage *stage, const char **files);
    const char *chain_file;
} tf_family;

/* By tunefft_family. The entry for TUNEFFT_FAMILY_ANY and the one after the last are NULL. */
extern const tf_family *const tf_families[];
extern const unsigned tf_family_count;

/* The fused family that the request asks for, or else the one that is made for its device. */
const tf_family *tf_family_for(const tf_request *request);

/* The file that says what one task of a fused stage does. */
const char *tf_stage_file(const tf_stage *stage);

#endif
