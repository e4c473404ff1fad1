/* Functions of a library that a worker loads for itself. */
#ifndef TF_BENCH_LOADER_H
#define TF_BENCH_LOADER_H

#include "adapter.h"

/* `function` is the address of a function pointer. */
row_status find_function(void *library, const char *name, void *function);

#endif
