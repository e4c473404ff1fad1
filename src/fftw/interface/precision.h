/* The files of this folder define FFTW's functions, and are compiled once for each precision. */
#ifndef TFW_PRECISION_H
#define TFW_PRECISION_H

#include "base/compiler.h"
#include "fftw3.h"
#include "original.h"

#ifdef TFW_SINGLE
#define API(name) fftwf_##name
#define FORTRAN_NAME(name, ending) sfftw_##name##ending
#define PRECISION TUNEFFT_F32
#define SYSTEM_WISDOM "/etc/fftw/wisdomf"
typedef float real;
#else
#define API(name) fftw_##name
#define FORTRAN_NAME(name, ending) dfftw_##name##ending
#define PRECISION TUNEFFT_F64
#define SYSTEM_WISDOM "/etc/fftw/wisdom"
typedef double real;
#endif

typedef API(complex) pair;
typedef API(plan) handle;

/* The function of that name in FFTW itself, with its type. See original.h. */
#define FIND_ORIGINAL(name) ((__typeof__(&API(name)))tfw_find_original(PRECISION, #name))
#define NEED_ORIGINAL(name) ((__typeof__(&API(name)))tfw_need_original(PRECISION, #name))

/* Opens the definition of a subroutine. Compilers add one underscore to its name, or two. */
#ifdef TF_ALIAS_OF
#define FORTRAN(name, ...)                                                                         \
    TF_EXPORT void FORTRAN_NAME(name, _)(__VA_ARGS__);                                             \
    TF_EXPORT void FORTRAN_NAME(name, __)(__VA_ARGS__) TF_ALIAS_OF(FORTRAN_NAME(name, _));         \
    void FORTRAN_NAME(name, _)(__VA_ARGS__)
#else
#define FORTRAN(name, ...)                                                                         \
    TF_EXPORT void FORTRAN_NAME(name, _)(__VA_ARGS__);                                             \
    void FORTRAN_NAME(name, _)(__VA_ARGS__)
#endif

#endif
