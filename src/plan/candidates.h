/* Candidates in the order of the cost model: kernels for a pass, and recipes for a problem. The
 * first recipe is the model's choice; the tuner tries more. */
#ifndef TF_PLAN_CANDIDATES_H
#define TF_PLAN_CANDIDATES_H

#include "plan/planner.h"

/* How many variants to generate before they are ranked. */
typedef enum tf_breadth { TF_BREADTH_MODEL, TF_BREADTH_MEASURE, TF_BREADTH_EXHAUSTIVE } tf_breadth;

typedef struct tf_ranked_kernel {
    tf_kernel kernel;
    double cost_us;
} tf_ranked_kernel;

/* Writes the `room` cheapest kernels that the device can hold, and returns how many there are. */
int tf_rank_kernels(const tf_request *request, const tf_shape *shape, tf_breadth breadth,
                    tf_ranked_kernel *ranked, int room);

typedef struct tf_ranked_recipe {
    tf_recipe recipe;
    double cost_us;
} tf_ranked_recipe;

/* Writes up to `room` recipes with different outlines, cheapest first, each with the model's best
 * kernels. Fails if there is none. */
tunefft_status tf_rank_recipes(const tf_request *request, tf_breadth breadth,
                               tf_ranked_recipe *ranked, int room, int *count);

/* Writes up to `room` variants of a recipe in which some passes are chained, cheapest first, and
 * returns how many there are. */
int tf_rank_chains(const tf_request *request, const tf_ranked_recipe *base, tf_breadth breadth,
                   tf_ranked_recipe *ranked, int room);

/* Puts `entry` into a list that is sorted by cost, and returns the new count. */
int tf_insert_ranked_recipe(const tf_ranked_recipe *entry, tf_ranked_recipe *ranked, int count,
                            int room);

#endif
