/* A problem for FFTW's guru interface, and its check against FFTW in long double. */
#ifndef TESTS_FFTW_GURU_CASE_H
#define TESTS_FFTW_GURU_CASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_DIMS = 12 };

typedef enum guru_kind { C2C, R2C, C2R, R2R } guru_kind;

typedef struct guru_dim {
    ptrdiff_t n;
    ptrdiff_t is;
    ptrdiff_t os;
} guru_dim;

/* All arrays lie in one block of reals, so every stray write shows. */
typedef struct guru_case {
    const char *name;
    guru_kind kind;
    bool is_single;
    bool is_split;
    bool is_backward;
    int rank;
    guru_dim dims[MAX_DIMS];
    int loop_rank;
    guru_dim loops[MAX_DIMS];
    int kinds[MAX_DIMS];
    size_t reals;
    size_t in[2]; /* Offsets of the real part and, if split, of the imaginary part. */
    size_t out[2];
} guru_case;

/* Plans and executes, then executes on new arrays. Fails the running test on a wrong number. */
void check_guru_case(const guru_case *problem);

/* For a test that got no plan in double precision. Only then does the program call tunefft. */
void skip_without_f64(void);

guru_case random_guru_case(uint64_t seed);

/* Transforms from one block into another, so it cannot be confused by arrays that overlap. */
bool guru_reference(const guru_case *problem, long double *from, long double *to);

#endif
