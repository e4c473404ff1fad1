/* The data of one check: what the device gets, and what it must give back. */
#ifndef TF_CLI_SELFTEST_SAMPLE_H
#define TF_CLI_SELFTEST_SAMPLE_H

#include "suite.h"

typedef struct sample {
    suite_entry subject;
    bool is_convolution, is_in_place;
    void *input, *filter, *factor;
    size_t input_bytes, filter_bytes, factor_bytes;
    size_t output_bytes; /* With a guard zone at the end. */
    /* For sample_error(). */
    size_t entry_scalars;
    double *expected;
} sample;

/* The subject is as a check's problem is, and has one direction. */
sample sample_create(const suite_entry *subject);
void sample_release(sample *data);

/* Gives the output what it holds before the transform: NaN, or in place the input. */
void sample_prepare_output(const sample *data, void *output);

/* The error of the worst transform of the batch, as a share of the bound. It is infinite if a
 * number is NaN, or the guard zone was written. */
double sample_error(const sample *data, const void *output);

#endif
