/* Buffers for CUDA, on the GPU that the OpenCL libraries use. All work goes to one stream. */
#ifndef TF_BENCH_CUDA_MEMORY_H
#define TF_BENCH_CUDA_MEMORY_H

#include "adapters/adapter.h"

extern const memory_kind cuda_memory;

/* It exists once the memory is open, and keeps its order with the default stream. */
extern struct CUstream_st *cuda_stream;

#endif
