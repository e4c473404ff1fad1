/* Proposes lists of radices for a length. */
#ifndef TF_PLAN_RADICES_H
#define TF_PLAN_RADICES_H

#include "plan/recipe.h"

typedef struct tf_radix_set {
    int count;
    uint32_t radices[TF_MAX_RADICES]; /* Falling. */
    double cost;
} tf_radix_set;

/* Writes the `room` most promising sets, best first, and returns how many there are. Butterflies up
 * to the `comfortable` radix keep all their values in registers. */
int tf_list_radix_sets(uint64_t length, uint32_t comfortable, tf_radix_set *sets, int room);

#endif
