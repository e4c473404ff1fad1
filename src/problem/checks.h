/* What transforms and convolutions share on the way from the user's description to a problem. */
#ifndef TF_PROBLEM_CHECKS_H
#define TF_PROBLEM_CHECKS_H

#include "problem/problem.h"

/* A field that is an enum. */
typedef struct tf_choice {
    const char *name;
    unsigned value;
    unsigned last;
} tf_choice;

tunefft_status tf_check_choices(const tf_choice *choices, int count);

tunefft_status tf_check_storage(const char *side, tunefft_storage storage,
                                tunefft_precision precision);

/* Refuses a length of 0, and too many elements. */
tunefft_status tf_check_lengths(const uint64_t *lengths, uint32_t rank, uint64_t batch);

/* One side's layout as the user gave it. `name` is what its fields start with. */
typedef struct tf_user_layout {
    const char *name;
    uint32_t rank;
    const uint64_t *lengths; /* With any padding. */
    const int64_t *strides;
    int64_t distance;
} tf_user_layout;

/* Writes the side's strides, and after them its distance, into `axes`. */
tunefft_status tf_resolve_strides(const tf_user_layout *layout, tf_end end, tf_axis *axes);

/* Refuses sides that reach too far, and outputs that overlap. `names` go by tf_end. */
tunefft_status tf_check_layouts(const tf_problem *problem, const char *const *names);

#endif
