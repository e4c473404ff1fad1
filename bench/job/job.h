/* One problem as every library gets it: a direction, a batch, and the layout of both buffers. */
#ifndef TF_BENCH_JOB_H
#define TF_BENCH_JOB_H

#include "suite.h"

/* A transform's data is a stack of rows along its last axis. All counts are of real numbers. */
typedef struct layout {
    size_t row_reals;
    size_t row_pitch; /* More than `row_reals` only for a real signal in place. */
    size_t transform_reals;
    size_t bytes; /* Of the whole batch, or SIZE_MAX if that overflows. */
} layout;

typedef struct job {
    char name[SUITE_TEXT_BYTES + sizeof "-inplace"];
    tunefft_problem problem;
    suite_pipeline pipeline;
    bool has_steps;  /* It is pruned, an operator or a resampling: see steps.h. */
    uint32_t sphere; /* Its diameter, or 0. The problem lacks the columns. */
    bool real;       /* A real signal with a complex spectrum. */
    bool real_to_real;
    bool f64;
    bool half; /* Both buffers hold f16, and the arithmetic is f32. */
    bool inverse;
    bool in_place;
    size_t real_bytes; /* In the buffers. */
    size_t points;     /* Of one transform. */
    size_t rows;       /* Likewise. */
    layout input;
    layout output;
} job;

/* `inverse` and `in_place` override what the entry says. */
job job_create(const suite_entry *entry, cl_device_type device_type, bool inverse, bool in_place);

/* NULL, or why no library can run the job. */
const char *job_refusal(const job *work);

/* The plain transform with which a pipeline or a job of steps starts, or its inverse. */
job job_transform(const job *work, bool inverse);

tunefft_direction job_direction(const job *work);

/* The kind whose forward transform a job computes along an axis: an inverse DCT-II is a DCT-III. */
tunefft_kind job_forward_kind(const job *work, uint32_t axis);

/* The stride of an axis, in the layout's own elements: reals or complex numbers. Axis -1 is the
 * batch. */
size_t job_input_stride(const job *work, int axis);
size_t job_output_stride(const job *work, int axis);

/* Whether a launch may change its input. Most libraries do so for complex to real, and FFTW for
 * halfcomplex to real. */
bool job_consumes_input(const job *work);

/* How often a launch can follow another before the values could overflow. */
size_t job_longest_burst(const job *work);

/* Operations of one launch, by FFTW's convention. */
double job_flops(const job *work);

#endif
