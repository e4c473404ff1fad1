/* A recipe: every free choice in computing a problem. Its text form is the outline, then one kernel
 * for each fused pass:
 *
 *     direct:1024 [gpu r32.32 w128 t4 pad powers]
 *     direct:96+split:64x64 [cpu r8.6 v8 t8 relay-in relay-out] [cpu r8.8 v8 t16] [cpu r8.8 v8 t16]
 *     split:256x256 [gpu r16.16 w256 t16 pad] [gpu r16.16 w256 t16 pad chained lag8] */
#ifndef TF_PLAN_RECIPE_H
#define TF_PLAN_RECIPE_H

#include "base/text.h"

enum {
    TF_MAX_FACTORS = 6,
    TF_MAX_PASSES = 32,
    TF_MAX_RADICES = 14,
    TF_MAX_RADIX = 64,
    TF_MAX_GROUP = 4096, /* Work-items, and transforms. */
};

/* One algorithm applied to one axis or, if it fuses axes, to several. Each algorithm's file says
 * what its lengths mean. */
typedef struct tf_step {
    const struct tf_algorithm *algorithm;
    int count;
    uint64_t lengths[TF_MAX_FACTORS];
} tf_step;

/* The steps cover the transformed axes from the last to the first. */
typedef struct tf_outline {
    int count;
    tf_step steps[TUNEFFT_MAX_RANK];
} tf_outline;

typedef enum tf_kernel_flag {
    TF_PAD = 1U << 0U,       /* Leave gaps in local memory against bank conflicts. */
    TF_POWERS = 1U << 1U,    /* Load few twiddles and multiply for the rest. */
    TF_RELAY_IN = 1U << 2U,  /* Load in memory order, through the tile. */
    TF_RELAY_OUT = 1U << 3U, /* Store likewise. */
    TF_SPREAD = 1U << 4U,    /* The lanes share one transform instead of having one each. */
    TF_PREFETCH = 1U << 5U,  /* A CPU asks for the next tile while it works on this one. */
} tf_kernel_flag;

/* The choices for one fused pass. */
typedef struct tf_kernel {
    const struct tf_family *family;
    int radix_count;
    uint32_t radices[TF_MAX_RADICES]; /* Axis by axis, slowest first. */
    uint32_t work_items;              /* 1 in the CPU family. */
    uint32_t lanes;                   /* 1 in the GPU family. */
    uint32_t transforms_per_group;
    unsigned flags;
    /* For each work-item, so that more groups fit on a unit. 0 leaves it to the compiler. */
    uint32_t max_registers;
    /* The pass shares a launch with the one before: see kernels/launch/chain.cl. On a GPU it
     * follows that one at a distance of `lag_mib` more than it must. */
    bool is_chained;
    uint32_t lag_mib;
    bool is_joined; /* The two meet in local memory: see kernels/gpu/join.cl. It is chained too. */
} tf_kernel;

typedef struct tf_recipe {
    tf_outline outline;
    int kernel_count;
    tf_kernel kernels[TF_MAX_PASSES]; /* In the order in which the passes run. */
} tf_recipe;

bool tf_kernel_equals(const tf_kernel *a, const tf_kernel *b);
bool tf_kernel_has_same_radices(const tf_kernel *a, const tf_kernel *b);
bool tf_outline_equals(const tf_outline *a, const tf_outline *b);
bool tf_recipe_equals(const tf_recipe *a, const tf_recipe *b);
bool tf_recipe_has_chain(const tf_recipe *recipe);

void tf_kernel_write(const tf_kernel *kernel, tf_text *text);

/* The caller frees `*text`. */
tunefft_status tf_recipe_to_text(const tf_recipe *recipe, char **text);

/* Checks the form and the range of each number. tf_plan() checks that they fit a problem. */
tunefft_status tf_recipe_parse(const char *text, tf_recipe *recipe);

/* Checks that the recipe computes the problem for some batch, on a device that is large enough. */
tunefft_status tf_recipe_check(const char *problem_key, const char *recipe_text);

#endif
