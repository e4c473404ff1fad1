/* tunefft: one plan for rows of many different lengths. The rules at the top of tunefft.h hold here
 * too. The plan uses the general kernels, so it compiles nothing for its lengths, and all rows
 * share a handful of launches. It is enqueued like any other plan, on any kind of context. */
#ifndef TUNEFFT_RAGGED_H
#define TUNEFFT_RAGGED_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TUNEFFT_MAX_ROWS (1 << 24)

typedef struct tunefft_rows {
    size_t struct_size;
    uint64_t count;          /* 1 to TUNEFFT_MAX_ROWS. */
    const uint64_t *lengths; /* Of each row's signal, in any order. */
    /* Where each row starts, in the elements of that side. Default: where the one before ends. In
     * place a real signal then ends after 2 (n/2 + 1) numbers, and both must name the same byte. */
    const uint64_t *signal_offsets;
    const uint64_t *spectrum_offsets;
} tunefft_rows;

/* As tunefft_plan_create(), for a problem of rank 1 whose `shape` is left zero: each row has a
 * length of its own, and is scaled by it. Each entry of the batch has all the rows.
 *
 * Strides and distances are not negative, and a distance is by default the end of the last row. The
 * rows of an output must lie apart: either each entry of the batch with all its rows, or each row
 * with all its entries. The options take no recipe, family or search. */
TUNEFFT_API tunefft_status tunefft_plan_create_ragged(tunefft_context *context,
                                                      const tunefft_problem *problem,
                                                      const tunefft_rows *rows,
                                                      const tunefft_plan_options *options,
                                                      tunefft_plan **plan);

#ifdef __cplusplus
}
#endif

#endif
