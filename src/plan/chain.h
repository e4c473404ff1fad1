/* Chains: neighbouring passes that share a launch, and meet in the cache. See kernels/chain.cl. */
#ifndef TF_PLAN_CHAIN_H
#define TF_PLAN_CHAIN_H

#include "plan/pass.h"

enum { TF_MAX_CHAIN = 3, TF_FIRST_COUNTER = 32 };

/* Whether these shapes fall into the same independent units. If so, this is the number of units in
 * one entry of the batch, and otherwise 0. */
uint64_t tf_chain_units(const tf_shape *const *shapes, int count);

/* The bytes of one unit between the first two passes, or 0 if there are no units. */
uint64_t tf_chain_unit_bytes(const tf_shape *first, uint64_t units);

/* Fills in the links of all passes whose kernels are chained. Returns why it cannot, or NULL. */
const char *tf_chain_link(tf_pass *passes, int pass_count, const tf_facts *facts);

/* These take the first pass of a chain. */
uint64_t tf_chain_chunk_count(const tf_pass *first, uint64_t batch);
uint64_t tf_chain_ticket_count(const tf_pass *first, uint64_t batch);

/* The scratch in which a launch counts. 0 unless it is a chain on a GPU. */
uint64_t tf_chain_counter_bytes(const tf_pass *first, uint64_t batch);

#endif
