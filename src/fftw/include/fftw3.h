/* The interface of FFTW 3 in double (fftw_) and single (fftwf_) precision, as libtunefft_fftw
 * provides it. Names, types and values are those that programs written for FFTW expect, so code
 * that was compiled with either header runs on either library.
 * The functions in long double (fftwl_) and quad precision (fftwq_) are only declared here, for
 * programs that also link FFTW's libraries of those.
 *
 * This file has what the precisions share, and fftw3_precision.h the rest. */
#ifndef FFTW3_H
#define FFTW3_H

#include <stddef.h>
#include <stdio.h>

/* Tells this header from FFTW's. */
#define TUNEFFT_FFTW 1

#ifdef __cplusplus
extern "C" {
#endif

/* The sign of the exponent. Neither direction is scaled. */
#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD (+1)

/* How hard a planner searches. Small problems get no search below FFTW_EXHAUSTIVE. */
#define FFTW_ESTIMATE 0x40U
#define FFTW_MEASURE 0x0U
#define FFTW_PATIENT 0x20U
#define FFTW_EXHAUSTIVE 0x8U
/* No search, and no plan unless the problem is known. */
#define FFTW_WISDOM_ONLY 0x200000U

/* These change nothing: out of place the input is always kept, and any alignment will do. */
#define FFTW_DESTROY_INPUT 0x1U
#define FFTW_UNALIGNED 0x2U
#define FFTW_CONSERVE_MEMORY 0x4U
#define FFTW_PRESERVE_INPUT 0x10U

/* Nor do these, which steer FFTW's own algorithms. */
#define FFTW_ESTIMATE_PATIENT 0x80U
#define FFTW_BELIEVE_PCOST 0x100U
#define FFTW_NO_DFT_R2HC 0x200U
#define FFTW_NO_NONTHREADED 0x400U
#define FFTW_NO_BUFFERING 0x800U
#define FFTW_NO_INDIRECT_OP 0x1000U
#define FFTW_ALLOW_LARGE_GENERIC 0x2000U
#define FFTW_NO_RANK_SPLITS 0x4000U
#define FFTW_NO_VRANK_SPLITS 0x8000U
#define FFTW_NO_VRECURSE 0x10000U
#define FFTW_NO_SIMD 0x20000U
#define FFTW_NO_SLOW 0x40000U
#define FFTW_NO_FIXED_RADIX_LARGE_N 0x80000U
#define FFTW_ALLOW_PRUNING 0x100000U

#define FFTW_NO_TIMELIMIT (-1.0)

enum tunefft_fftw_r2r_kind {
    FFTW_R2HC = 0,
    FFTW_HC2R = 1,
    FFTW_DHT = 2,
    FFTW_REDFT00 = 3, /* DCT-I */
    FFTW_REDFT01 = 4, /* DCT-III */
    FFTW_REDFT10 = 5, /* DCT-II */
    FFTW_REDFT11 = 6, /* DCT-IV */
    FFTW_RODFT00 = 7, /* DST-I */
    FFTW_RODFT01 = 8, /* DST-III */
    FFTW_RODFT10 = 9, /* DST-II */
    FFTW_RODFT11 = 10 /* DST-IV */
};

/* An axis: its length, and its strides in elements of the input and of the output. */
struct tunefft_fftw_iodim {
    int n;
    int is;
    int os;
};

struct tunefft_fftw_iodim64 {
    ptrdiff_t n;
    ptrdiff_t is;
    ptrdiff_t os;
};

/* C's own complex type if <complex.h> came first, else the real part and the imaginary part. The
 * product names that type also for __float128, with which GCC does not take _Complex. */
#if defined(_Complex_I) && defined(complex) && defined(I) && !defined(__cplusplus) &&              \
    !defined(FFTW_NO_Complex)
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
typedef long double _Complex fftwl_complex;
#define TFW_QUAD_COMPLEX __typeof__((__float128)0 * (fftw_complex)0) fftwq_complex
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
typedef long double fftwl_complex[2];
#define TFW_QUAD_COMPLEX __float128 fftwq_complex[2]
#endif

/* Headers that build on this one, such as fftw3-mpi.h, make their names with these. They pass
 * macros as `stem`, which must be expanded before it is pasted. */
#define FFTW_CONCAT(head, tail) head##tail
#define FFTW_MANGLE_DOUBLE(stem) FFTW_CONCAT(fftw_, stem)
#define FFTW_MANGLE_FLOAT(stem) FFTW_CONCAT(fftwf_, stem)
#define FFTW_MANGLE_LONG_DOUBLE(stem) FFTW_CONCAT(fftwl_, stem)
#define FFTW_MANGLE_QUAD(stem) FFTW_CONCAT(fftwq_, stem)
#define FFTW_EXTERN extern
#define FFTW_CDECL

/* Functions of a DLL need no mark, but its data does. */
#if defined(_WIN32) && !defined(TFW_BUILDING)
#define TFW_DATA __declspec(dllimport)
#else
#define TFW_DATA
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define TFW(name) fftw_##name
#define TFW_REAL double
#define TFW_COMPLEX fftw_complex
#define TFW_PLAN fftw_plan
#include "fftw3_precision.h"

#define TFW(name) fftwf_##name
#define TFW_REAL float
#define TFW_COMPLEX fftwf_complex
#define TFW_PLAN fftwf_plan
#include "fftw3_precision.h"

#define TFW(name) fftwl_##name
#define TFW_REAL long double
#define TFW_COMPLEX fftwl_complex
#define TFW_PLAN fftwl_plan
#include "fftw3_precision.h"

#if defined(__SIZEOF_FLOAT128__) && !defined(__CUDACC__)
typedef TFW_QUAD_COMPLEX;
#define TFW(name) fftwq_##name
#define TFW_REAL __float128
#define TFW_COMPLEX fftwq_complex
#define TFW_PLAN fftwq_plan
#include "fftw3_precision.h"
#endif
#undef TFW_QUAD_COMPLEX
#undef TFW_DATA

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
