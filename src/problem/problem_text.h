/* The parts of KIND-PRECISION-SHAPE[-bBATCH][-inplace]. */
#ifndef TF_PROBLEM_PROBLEM_TEXT_H
#define TF_PROBLEM_PROBLEM_TEXT_H

#include "problem/problem.h"

extern const char *const tf_kind_names[TUNEFFT_FROM_HALFCOMPLEX + 1];

/* The first reads "KIND-", the second the rest. They return what they missed, or NULL. */
const char *tf_read_kinds(const char **cursor, tunefft_problem *user);
const char *tf_read_sizes(const char **cursor, tunefft_problem *user);

/* `cursor` is where reading has stopped. */
tunefft_status tf_refuse_problem_text(const char *text, const char *cursor, const char *cause);

#endif
