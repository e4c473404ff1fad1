/* Candidates in the order of the cost model: kernels for a pass, and recipes for a problem. The
 * first recipe is the model's choice; the tuner tries more. */
#ifndef TF_PLAN_CANDIDATES_H
#define TF_PLAN_CANDIDATES_H

#include "plan/families/family.h"

/* How many variants to generate before they are ranked. */
typedef enum tf_breadth { TF_BREADTH_MODEL, TF_BREADTH_MEASURE, TF_BREADTH_EXHAUSTIVE } tf_breadth;

typedef struct tf_ranked_kernel {
    double cost_us;
    tf_kernel kernel;
} tf_ranked_kernel;

/* Writes the `room` cheapest kernels that the device can hold, and returns how many there are. */
int tf_rank_kernels(const tf_request *request, const tf_family *family, const tf_shape *shape,
                    tf_breadth breadth, tf_ranked_kernel *ranked, int room);

/* The same for a pass of a chain. The kernels keep to the pattern's shape, link and family, and to
 * its work-items, lanes and transforms per group where those are not 0. */
int tf_rank_kernels_like(const tf_request *request, const tf_pass *pattern, tf_breadth breadth,
                         tf_ranked_kernel *ranked, int room);

typedef struct tf_ranked_recipe {
    double cost_us;
    tf_recipe recipe;
} tf_ranked_recipe;

/* Writes up to `room` recipes with different outlines, cheapest first, each with the model's best
 * kernels. Fails if there is none. */
tunefft_status tf_rank_recipes(const tf_request *request, tf_breadth breadth,
                               tf_ranked_recipe *ranked, int room, int *count);

/* Writes up to `room` variants of a recipe in which some passes are chained or joined, cheapest
 * first, and returns how many there are. */
int tf_rank_chains(const tf_request *request, const tf_ranked_recipe *base, tf_breadth breadth,
                   tf_ranked_recipe *ranked, int room);

/* Puts `entry` into a sorted list of structs that start with their cost. Returns the new count. */
int tf_insert_ranked(const void *entry, size_t bytes, void *ranked, int count, int room);

typedef struct tf_radix_set {
    double cost;
    int count;
    uint32_t radices[TF_MAX_RADICES]; /* Falling. */
} tf_radix_set;

/* Writes the `room` most promising sets, best first, and returns how many there are. Butterflies up
 * to the `comfortable` radix keep all their values in registers. */
int tf_list_radix_sets(uint64_t length, uint32_t comfortable, uint32_t largest, tf_radix_set *sets,
                       int room);

/* ---- For the families, as they list their kernels ---- */

typedef struct tf_ranking {
    const tf_facts *facts;
    tf_kernel wanted; /* The pattern's. */
    tf_breadth breadth;
    bool needs_twin; /* The request's. */
    uint32_t largest_radix;
    tf_pass pass; /* Its kernel is the one being put together. */
    /* The family sets these two. */
    uint32_t comfortable_radix;
    void (*try_flags)(struct tf_ranking *state);
    tf_ranked_kernel *ranked;
    int count;
    int room;
} tf_ranking;

/* Calls `try_flags` for each promising list of radices, with the stages listed. */
void tf_ranking_try_radices(tf_ranking *state, uint32_t lanes, unsigned flags);

/* Calls `try_tiles` with the usual flags, and each subset of the optional ones toggled. */
void tf_ranking_try_flags(tf_ranking *state, unsigned usual, unsigned optional,
                          void (*try_tiles)(tf_ranking *state));

/* Enters the kernel, which tf_pass_fit() has accepted. */
void tf_ranking_keep(tf_ranking *state);

#endif
