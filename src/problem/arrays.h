/* The two arrays of a user's description, axis by axis in the user's order: what they hold, and
 * where. */
#ifndef TF_PROBLEM_ARRAYS_H
#define TF_PROBLEM_ARRAYS_H

#include "problem/problem.h"

static inline uint32_t tf_transformed_axes(const tunefft_problem *user)
{
    return user->axes ? user->axes : (1U << user->rank) - 1;
}

/* An axis's length on one side before pruning. */
uint64_t tf_user_whole_length(const tunefft_problem *user, bool is_signal, uint32_t axis);

tunefft_status tf_check_pruning(const tunefft_problem *user);

tf_held tf_user_held(const tunefft_problem *user, bool is_signal, uint32_t axis);

/* Writes the strides of one side, and after them its distance, into `axes`. */
tunefft_status tf_user_strides(const tunefft_problem *user, bool is_signal, tf_end end,
                               tf_axis *axes);

/* Checks the columns, and prunes the spectrum to a packed box around them. `*count` gets the number
 * of their coefficients. */
tunefft_status tf_box_columns(tunefft_problem *user, uint64_t *count);

#endif
