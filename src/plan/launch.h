/* A launch: one pass, or a chain of neighbouring passes that meet in the cache, or in local
 * memory if they are joined. */
#ifndef TF_PLAN_LAUNCH_H
#define TF_PLAN_LAUNCH_H

#include "plan/sections.h"

typedef struct tf_launch {
    const tf_pass *passes; /* The first one's kernel gives the work-group size and the registers. */
    int pass_count;
    uint32_t tile_cells;
    /* The rest is for chains: see kernels/gpu/chain.cl. */
    uint32_t chunk_turns;
    uint32_t lag_turns;
    uint32_t ring_chunks;  /* On a CPU, also the most work-groups. */
    uint64_t cached_bytes; /* What a GPU must keep in its cache meanwhile. */
    uint32_t cluster; /* If the passes are joined, the work-groups that share a chunk. Else 0. */
} tf_launch;

static inline tf_launch tf_launch_of(const tf_pass *pass)
{
    return (tf_launch){.passes = pass, .pass_count = 1, .tile_cells = pass->tile_cells};
}

/* Links two or more passes. Returns why it cannot, or NULL. */
const char *tf_launch_chain(tf_pass *passes, int count, const tf_facts *facts, tf_launch *launch);

/* 0 unless the launch is a chain. */
uint64_t tf_launch_chunk_count(const tf_launch *launch, uint64_t batch);

/* Whether each pass of a GPU's chain starts its last tile before the next starts its first. They
 * can then also be launched one by one. */
bool tf_launch_is_in_sequence(const tf_launch *launch, uint64_t batch);

/* The memory in which its work-groups count, which must start as zeros. */
uint64_t tf_launch_counter_bytes(const tf_launch *launch, uint64_t batch);

uint32_t tf_launch_repeat_count(const tf_launch *launch);

#endif
