/* What may follow KIND-PRECISION-SHAPE[-bBATCH][-inplace]: see PROBLEM_HELP. For a transform, these
 * are the endings of the canonical form that `tunefft explain` and the log print. */
#ifndef TF_TOOLS_ENDINGS_H
#define TF_TOOLS_ENDINGS_H

#include "suite.h"

/* Where the first of them starts, or the length of the text. */
size_t endings_find(const char *text);

/* Completes an entry that has its pipeline and its plain problem, and checks it. Returns NULL, or
 * why it is refused. */
const char *endings_apply(const char *endings, suite_entry *entry);

/* Whether they leave each array packed, interleaved and of one storage. */
bool endings_keep_packed(const char *endings);

/* Gives the problem the columns of all wavenumbers k with |k| < diameter / 2, in row-major order.
 * The caller frees them. */
void endings_make_sphere(tunefft_problem *problem, uint32_t diameter);

#endif
