/* What the self-test runs. */
#ifndef TF_CLI_SELFTEST_CHECKS_H
#define TF_CLI_SELFTEST_CHECKS_H

#include "tunefft_problem.h"

/* A check with neither a recipe nor a family takes the plan that a program would get. */
typedef struct check {
    const char *name;
    /* Packed, with a batch. A real one is out of place. A convolution is circular with a filter of
     * the input's shape, or has one axis and the mode "same". Only a signal is pruned, and only
     * going forward. An operator has a complex factor. */
    const char *problem;
    const char *recipe;
    tunefft_family family;
} check;

/* It ends with an entry that has no name. */
extern const check selftest_checks[];

#endif
