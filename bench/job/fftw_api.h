/* FFTW's three precisions behind one set of functions, for the reference and for FFTW's own row. */
#ifndef TF_BENCH_FFTW_API_H
#define TF_BENCH_FFTW_API_H

#include "job.h"

#include <fftw3.h>

typedef struct fftw_request {
    const job *work; /* Gives the shape and the strides, but not the precision. */
    size_t batch;
    void *input;
    void *output;
    unsigned flags;
    int threads;
    double limit_seconds; /* Or FFTW_NO_TIMELIMIT. */
} fftw_request;

typedef struct fftw_api {
    void *(*plan)(const fftw_request *request); /* NULL if FFTW has no plan. */
    void (*execute)(void *plan);
    void (*destroy)(void *plan);
    void (*forget_wisdom)(void);
} fftw_api;

extern const fftw_api fftw_float_api;
extern const fftw_api fftw_double_api;
extern const fftw_api fftw_long_double_api;

#endif
