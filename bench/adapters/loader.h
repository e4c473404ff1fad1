/* Functions of a library that a worker loads for itself. */
#ifndef TF_BENCH_LOADER_H
#define TF_BENCH_LOADER_H

#include "adapter.h"

/* `function` is the address of a function pointer. */
row_status find_function(void *library, const char *name, void *function);

/* Loads one of our drop-ins, from this path under the lib folder beside the program's. */
row_status load_dropin(const char *file, void **library);

/* Only a drop-in brings tunefft's functions with it. */
bool is_dropin(void *library);

#endif
