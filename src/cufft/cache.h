/* The plans of tunefft behind cuFFT's handles. They outlive the handles, so that a shape which a
 * program plans again and again is planned once, and is compiled when that pays. */
#ifndef TFC_CACHE_H
#define TFC_CACHE_H

#include "tunefft_cuda.h"

typedef struct tfc_cached {
    tunefft_plan *plan;
    uint64_t scratch_bytes;
    /* The rest is the cache's own. */
    tunefft_context *context;
    tunefft_problem problem;
    uint64_t max_scratch_bytes;
    int users;
    struct tfc_cached *next;
} tfc_cached;

/* tunefft's context for the thread's CUDA context. It is never destroyed. */
int tfc_get_context(tunefft_context **context);

/* Finds or makes a plan, which stays until it is given back. NULL is accepted there. */
int tfc_take_plan(tunefft_context *context, const tunefft_problem *problem,
                  uint64_t max_scratch_bytes, tfc_cached **taken);
void tfc_give_back(tfc_cached *taken);

#endif
