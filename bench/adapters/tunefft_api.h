/* The functions of one build of tunefft: the program's own, or the one that --baseline names. All
 * are in release 1.0. */
#ifndef TF_BENCH_TUNEFFT_API_H
#define TF_BENCH_TUNEFFT_API_H

#include "adapter.h"
#include "tunefft_convolution.h"

#define TUNEFFT_FUNCTIONS(X)                                                                       \
    X(version)                                                                                     \
    X(last_error)                                                                                  \
    X(context_create)                                                                              \
    X(context_destroy)                                                                             \
    X(plan_create)                                                                                 \
    X(plan_create_convolution)                                                                     \
    X(plan_get_info) X(plan_destroy) X(enqueue) X(enqueue_filter) X(enqueue_convolution)

#define TUNEFFT_DECLARE(name) __typeof__(tunefft_##name) *(name);

typedef struct tunefft_api {
    TUNEFFT_FUNCTIONS(TUNEFFT_DECLARE)
} tunefft_api;

/* The program's own, until another is loaded. */
extern tunefft_api tunefft;

row_status load_other_tunefft(const char *path);

#endif
