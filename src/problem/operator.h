/* What canonical.c needs of spectral operators. */
#ifndef TF_PROBLEM_OPERATOR_H
#define TF_PROBLEM_OPERATOR_H

#include "problem/problem.h"

/* Checks what only an operator asks of the user's description. */
tunefft_status tf_check_operator(const tunefft_problem *user, bool inverse);

#endif
