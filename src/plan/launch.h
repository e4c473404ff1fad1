/* A launch: one pass, or a chain of neighbouring passes that meet in the cache. */
#ifndef TF_PLAN_LAUNCH_H
#define TF_PLAN_LAUNCH_H

#include "plan/pass.h"

enum { TF_MAX_CHAIN = 3 };

typedef struct tf_launch {
    const tf_pass *passes; /* The first one's kernel gives the work-group size and the registers. */
    int pass_count;
    uint32_t tile_cells;
    /* The rest is for chains: see kernels/gpu/chain.cl. */
    uint32_t chunk_turns;
    uint32_t lag_turns;
    uint32_t ring_chunks; /* On a CPU, also the most work-groups. */
} tf_launch;

static inline tf_launch tf_launch_of(const tf_pass *pass)
{
    return (tf_launch){.passes = pass, .pass_count = 1, .tile_cells = pass->tile_cells};
}

/* Whether these passes fall into the same independent sections. If so, this is their number in one
 * entry of the batch, and otherwise 0. `*bytes` gets the size of one between the first two. */
uint64_t tf_chain_sections(const tf_pass *passes, int count, uint64_t *bytes);

/* Links two or more passes. Returns why it cannot, or NULL. */
const char *tf_launch_chain(tf_pass *passes, int count, const tf_facts *facts, tf_launch *launch);

/* 0 unless the launch is a chain. */
uint64_t tf_launch_chunk_count(const tf_launch *launch, uint64_t batch);

/* The scratch in which its work-groups count, which must start as zeros. */
uint64_t tf_launch_counter_bytes(const tf_launch *launch, uint64_t batch);

uint32_t tf_launch_repeat_count(const tf_launch *launch);

#endif
