/* What a planner was asked for, in one form for all of FFTW's interfaces and both precisions. */
#ifndef TFW_REQUEST_H
#define TFW_REQUEST_H

#include "tunefft.h"

#include <stdbool.h>

/* More axes than this, each of two points or more, fit no memory. */
enum { TFW_MAX_AXES = 64, TFW_NAME_BYTES = 1024 };

typedef enum tfw_kind { TFW_C2C, TFW_R2C, TFW_C2R, TFW_R2R } tfw_kind;
typedef enum tfw_end { TFW_INPUT, TFW_OUTPUT } tfw_end;

typedef struct tfw_axis {
    int64_t length;
    int64_t strides[2]; /* In reals, at each end. */
    tunefft_kind kind;  /* Only in a real-to-real transform. */
} tfw_axis;

typedef struct tfw_request {
    tfw_kind kind;
    tunefft_precision precision;
    bool is_split;    /* The caller's strides count reals, also on a complex side. */
    bool is_backward; /* Of a complex transform. It only says how to read interleaved arrays. */
    bool is_invalid;
    bool is_empty; /* A loop has the length 0. */
    int rank;
    int loop_count;
    tfw_axis axes[TFW_MAX_AXES];  /* Without those that change nothing. */
    tfw_axis loops[TFW_MAX_AXES]; /* Once finished: merged, and the longest stride first. */
} tfw_request;

/* The first real part and the first imaginary part at each end. A real side has only the former.
 *
 * Swapping the parts of a number conjugates it and multiplies it by i. So a backward transform is
 * the forward one with the parts swapped at both ends, and that is how it is written here. */
typedef struct tfw_arrays {
    char *re[2];
    char *im[2];
} tfw_arrays;

static inline size_t tfw_real_bytes(const tfw_request *request)
{
    return request->precision == TUNEFFT_F64 ? sizeof(double) : sizeof(float);
}

static inline bool tfw_is_complex(const tfw_request *request, tfw_end end)
{
    return request->kind == TFW_C2C || request->kind == (end == TFW_INPUT ? TFW_C2R : TFW_R2C);
}

static inline bool tfw_is_halved(const tfw_request *request)
{
    return request->kind == TFW_R2C || request->kind == TFW_C2R;
}

/* These take strides in the caller's elements, and mark the request if it cannot be right. */
void tfw_add_axis(tfw_request *request, tfw_axis axis);
void tfw_add_loop(tfw_request *request, tfw_axis loop);
void tfw_finish(tfw_request *request);

/* Of all transforms together. */
double tfw_signal_bytes(const tfw_request *request);
double tfw_flops(const tfw_request *request);

/* Such as "c2c-f64-64x64-b3". */
void tfw_write_name(const tfw_request *request, char name[TFW_NAME_BYTES]);

/* The same in every process, for the same request and placement. */
uint64_t tfw_fingerprint(const tfw_request *request, const tfw_arrays *arrays);

/* Planners may be given NULL for an array. Its parts then point to memory that nobody can write,
 * and tfw_has_arrays() is false. */
tfw_arrays tfw_interleaved_arrays(const tfw_request *request, void *input, void *output);
tfw_arrays tfw_split_arrays(void *input_re, void *input_im, void *output_re, void *output_im);
bool tfw_has_arrays(const tfw_request *request, const tfw_arrays *arrays);

#endif
