/* The fitted constants of the cost model. Their values are data, in tuner/models/FAMILY.tsv for
 * each family of devices, and scripts/fit-model finds them. */
#ifndef TF_PLAN_CONSTANTS_H
#define TF_PLAN_CONSTANTS_H

#include "plan/facts.h"

/* clang-format off */
#define TF_GPU_CONSTANTS(EACH) \
    /* Instructions: a factor on all, and the overheads of each value, butterfly and loop. */ \
    EACH(issue) EACH(per_value) EACH(per_butterfly) EACH(per_loop) \
    /* Bytes through the load-store unit: a factor on all, and factors against a plain access. */ \
    EACH(access) EACH(table_apart) EACH(scattered) EACH(unpadded) \
    EACH(extra_lines_in) EACH(extra_lines_out) EACH(spill) \
    /* Memory's waste on short runs and on ragged ones, and its shares where the data is in L2. */ \
    EACH(short_writes) EACH(ragged_in) EACH(ragged_out) EACH(partial_writes) \
    EACH(cached) EACH(cached_waste) EACH(resident) \
    /* What a chain loses as it fills the cache. */ \
    EACH(crowded) \
    /* Between joined passes: instructions for a value, a factor on its bytes through the \
     * load-store unit, memory's share for what goes to another group, and the wait for those. */ \
    EACH(per_exchanged) EACH(exchanged) EACH(remote) EACH(cluster_latency) \
    /* What a cluster loses on rows that are not whole lines, and with a unit to each group. */ \
    EACH(remote_ragged) EACH(lockstep) \
    /* The least time of a launch, however little it does. */ \
    EACH(least_us) \
    /* Latency in cycles: of a load, a tile, a chained tile, a stage, an instruction, a table. */ \
    EACH(load_latency) EACH(tile_latency) EACH(chain_latency) EACH(stage_latency) \
    EACH(instruction_latency) EACH(table_latency) \
    /* The shares of a tile's other times that add to its latency. */ \
    EACH(memory_share) EACH(issue_share) EACH(access_share)

#define TF_CPU_CONSTANTS(EACH) \
    EACH(cycles_per_instruction) \
    /* Instructions. */ \
    EACH(per_butterfly) EACH(per_tile_access) EACH(per_vector_access) EACH(per_lane_access) \
    EACH(per_shuffle) EACH(per_spill) \
    /* Bytes per cycle, where the tile does not fit the cache before. */ \
    EACH(l2_speed) EACH(l3_speed) \
    /* Cycles. */ \
    EACH(per_slot) EACH(per_straggler) \
    /* Shares of the time that the bytes would take at the device's bandwidth. */ \
    EACH(memory) EACH(short_runs) EACH(aliased) \
    /* Factors on that. */ \
    EACH(cached) EACH(prefetched)
/* clang-format on */

#define TF_DECLARE_CONSTANT(name) double name;

typedef struct tf_gpu_constants {
    TF_GPU_CONSTANTS(TF_DECLARE_CONSTANT)
} tf_gpu_constants;

typedef struct tf_cpu_constants {
    TF_CPU_CONSTANTS(TF_DECLARE_CONSTANT)
} tf_cpu_constants;

typedef struct tf_model {
    double launch_us;
    tf_gpu_constants gpu;
    tf_cpu_constants cpu;
} tf_model;

/* Takes lines like "gpu.issue<tab>0.85", or comments after a '#'. False if any is neither. */
bool tf_model_read(const char *text, tf_model *model);

/* The shipped model of a family of devices, or NULL if it has none. */
const tf_model *tf_find_model(const char *family);

/* The device's own, or else the one that stands in for all GPUs or all CPUs. */
const tf_model *tf_model_of(const tf_facts *facts);

#endif
