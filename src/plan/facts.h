/* All that the planner knows about a device. It is plain data, so any device can be planned for
 * without being there, and one device can run the plans of a smaller one. */
#ifndef TF_PLAN_FACTS_H
#define TF_PLAN_FACTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tf_facts {
    /* Limits, which no plan exceeds. */
    bool has_f64;
    uint32_t max_work_items;
    uint32_t local_bytes;
    bool grants_all_local; /* Its driver is known to keep none of that for itself. */
    uint64_t constant_bytes;
    uint64_t max_buffer_bytes;
    uint64_t memory_bytes;
    /* Work-groups start in the order of their numbers, and keep running while another waits. */
    bool groups_may_wait;
    /* The most work-groups that can reach each other's local memory, or 0 if none can. */
    uint32_t max_cluster;
    bool has_ptx; /* Its compiler takes inline PTX, and a limit on registers. */
    /* If not 0, its compiler can be asked for a SIMD width from this to `warp_size`. */
    uint32_t least_simd_width;
    /* Its compiler forgets to unroll a loop that calls a static function. */
    bool loses_unroll_hints;
    /* Its compiler copies a struct with padding through memory, and then takes minutes. */
    bool needs_packed_structs;
    bool lacks_general_kernels; /* Its compiler would take many minutes over each. */
    /* If not 0, a work-item silently leaves all loops once they have had this many turns. */
    uint32_t max_loop_turns;
    /* Its compiler may get a value wrong that lives across a barrier, unless it is pinned. */
    bool spoils_held_values;

    /* Estimates, for the cost model alone. A unit is a core or a multiprocessor. */
    bool is_cpu;
    uint32_t units;
    uint32_t megahertz;
    uint32_t warp_size;
    uint32_t vector_bytes;
    uint32_t unit_registers;  /* On a GPU, of 32 bits. On a CPU, vectors. */
    uint32_t item_registers;  /* The most for one work-item of a GPU, or 0 for the usual 248. */
    uint32_t unit_work_items; /* Of a GPU, or 0 for the usual 2048. */
    uint32_t unit_local_bytes;
    uint32_t f64_slowdown;
    bool launches_quickly;      /* As through CUDA, and not through OpenCL. */
    bool avoids_spills;         /* Nothing says that a cache makes them cheap here. */
    uint32_t chain_cache_bytes; /* The cache in which passes could meet, or 0 to keep them apart. */
    double unit_bytes_per_cycle;  /* Each unit's share of the bandwidth of device memory. */
    const struct tf_model *model; /* That of its family, or NULL: see model/constants.h. */
} tf_facts;

/* Some drivers keep a little local memory for themselves, and do not say so. */
enum { TF_LOCAL_HEADROOM_BYTES = 256 };

static inline uint32_t tf_usable_local_bytes(const tf_facts *facts)
{
    const uint32_t kept = facts->grants_all_local ? 0 : TF_LOCAL_HEADROOM_BYTES;
    return facts->local_bytes > kept ? facts->local_bytes - kept : 0;
}

#endif
