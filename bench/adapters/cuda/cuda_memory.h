/* Buffers for CUDA, on the GPU that the OpenCL libraries use. All work goes to the default stream.
 */
#ifndef TF_BENCH_CUDA_MEMORY_H
#define TF_BENCH_CUDA_MEMORY_H

#include "adapters/adapter.h"

extern const memory_kind cuda_memory;

/* Sets a function pointer from one of CUDA's libraries, which dlopen() has loaded. */
row_status cuda_find(void *library, const char *name, void *function_pointer);

#endif
