/* What the rest of the library needs to know about the general family. */
#ifndef TF_PLAN_GENERAL_H
#define TF_PLAN_GENERAL_H

#include "plan/families/family.h"

/* A slot has one spare cell for Rader's algorithm, and these for each row of a real spectrum. */
enum { TF_SPARES_PER_ROW = 3 };

/* The points of all axes but the last. */
uint32_t tf_general_rows(const tf_shape *shape);

/* Returns the cells that the butterflies' points take in a slot. Unless `cells` is NULL, it gets
 * the one in which each point starts. */
uint32_t tf_general_lay_out(const tf_kernel *kernel, uint16_t *cells);

/* The most sweeps that a pass can have, and the most bytes that they take with their entries. */
uint32_t tf_general_sweep_limit(const tf_pass *pass);
uint64_t tf_general_sweep_bytes(const tf_pass *pass);

/* Finds the general kernel that does the same arithmetic as a compiled one, its twin. It takes for
 * granted that both get their twiddles in the same way, which the second function makes sure of. */
bool tf_find_twin_kernel(const tf_shape *shape, const tf_kernel *kernel, const tf_facts *facts,
                         tf_kernel *twin);
bool tf_find_twin_recipe(const tf_request *request, const tf_recipe *recipe, tf_recipe *twin);

#endif
