/* The planners of the legacy Fortran interface. Arguments come by reference, and arrays are
 * column-major, so lists of lengths and kinds are reversed. */
#include "precision.h"

/* Longer lists are refused. */
enum { MAX_RANK = 128 };

typedef struct ints {
    int at[MAX_RANK];
} ints;

typedef struct kinds {
    fftw_r2r_kind at[MAX_RANK];
} kinds;

typedef struct dims {
    fftw_iodim at[MAX_RANK];
} dims;

/* The C planners refuse a negative rank. */
static int checked(const int *rank)
{
    return *rank <= MAX_RANK ? *rank : -1;
}

static ints reversed(const int *rank, const int *list)
{
    ints result = {{0}};
    for (int i = 0; i < checked(rank); i++) {
        result.at[i] = list[*rank - 1 - i];
    }
    return result;
}

static kinds reversed_kinds(const int *rank, const int *list)
{
    kinds result = {{FFTW_R2HC}};
    for (int i = 0; i < checked(rank); i++) {
        result.at[i] = (fftw_r2r_kind)list[*rank - 1 - i];
    }
    return result;
}

/* FFTW's guru subroutines keep the order of their axes, although they reverse their kinds. */
static dims gathered(const int *rank, const int *n, const int *is, const int *os)
{
    dims result = {{{0, 0, 0}}};
    for (int i = 0; i < checked(rank); i++) {
        result.at[i] = (fftw_iodim){n[i], is[i], os[i]};
    }
    return result;
}

FORTRAN(plan_dft, handle *plan, const int *rank, const int *n, pair *in, pair *out, const int *sign,
        const unsigned *flags)
{
    *plan = API(plan_dft)(checked(rank), reversed(rank, n).at, in, out, *sign, *flags);
}

FORTRAN(plan_dft_1d, handle *plan, const int *nx, pair *in, pair *out, const int *sign,
        const unsigned *flags)
{
    *plan = API(plan_dft_1d)(*nx, in, out, *sign, *flags);
}

FORTRAN(plan_dft_2d, handle *plan, const int *nx, const int *ny, pair *in, pair *out,
        const int *sign, const unsigned *flags)
{
    *plan = API(plan_dft_2d)(*ny, *nx, in, out, *sign, *flags);
}

FORTRAN(plan_dft_3d, handle *plan, const int *nx, const int *ny, const int *nz, pair *in, pair *out,
        const int *sign, const unsigned *flags)
{
    *plan = API(plan_dft_3d)(*nz, *ny, *nx, in, out, *sign, *flags);
}

FORTRAN(plan_many_dft, handle *plan, const int *rank, const int *n, const int *howmany, pair *in,
        const int *inembed, const int *istride, const int *idist, pair *out, const int *onembed,
        const int *ostride, const int *odist, const int *sign, const unsigned *flags)
{
    *plan = API(plan_many_dft)(checked(rank), reversed(rank, n).at, *howmany, in,
                               reversed(rank, inembed).at, *istride, *idist, out,
                               reversed(rank, onembed).at, *ostride, *odist, *sign, *flags);
}

FORTRAN(plan_dft_r2c, handle *plan, const int *rank, const int *n, real *in, pair *out,
        const unsigned *flags)
{
    *plan = API(plan_dft_r2c)(checked(rank), reversed(rank, n).at, in, out, *flags);
}

FORTRAN(plan_dft_r2c_1d, handle *plan, const int *nx, real *in, pair *out, const unsigned *flags)
{
    *plan = API(plan_dft_r2c_1d)(*nx, in, out, *flags);
}

FORTRAN(plan_dft_r2c_2d, handle *plan, const int *nx, const int *ny, real *in, pair *out,
        const unsigned *flags)
{
    *plan = API(plan_dft_r2c_2d)(*ny, *nx, in, out, *flags);
}

FORTRAN(plan_dft_r2c_3d, handle *plan, const int *nx, const int *ny, const int *nz, real *in,
        pair *out, const unsigned *flags)
{
    *plan = API(plan_dft_r2c_3d)(*nz, *ny, *nx, in, out, *flags);
}

FORTRAN(plan_many_dft_r2c, handle *plan, const int *rank, const int *n, const int *howmany,
        real *in, const int *inembed, const int *istride, const int *idist, pair *out,
        const int *onembed, const int *ostride, const int *odist, const unsigned *flags)
{
    *plan = API(plan_many_dft_r2c)(checked(rank), reversed(rank, n).at, *howmany, in,
                                   reversed(rank, inembed).at, *istride, *idist, out,
                                   reversed(rank, onembed).at, *ostride, *odist, *flags);
}

FORTRAN(plan_dft_c2r, handle *plan, const int *rank, const int *n, pair *in, real *out,
        const unsigned *flags)
{
    *plan = API(plan_dft_c2r)(checked(rank), reversed(rank, n).at, in, out, *flags);
}

FORTRAN(plan_dft_c2r_1d, handle *plan, const int *nx, pair *in, real *out, const unsigned *flags)
{
    *plan = API(plan_dft_c2r_1d)(*nx, in, out, *flags);
}

FORTRAN(plan_dft_c2r_2d, handle *plan, const int *nx, const int *ny, pair *in, real *out,
        const unsigned *flags)
{
    *plan = API(plan_dft_c2r_2d)(*ny, *nx, in, out, *flags);
}

FORTRAN(plan_dft_c2r_3d, handle *plan, const int *nx, const int *ny, const int *nz, pair *in,
        real *out, const unsigned *flags)
{
    *plan = API(plan_dft_c2r_3d)(*nz, *ny, *nx, in, out, *flags);
}

FORTRAN(plan_many_dft_c2r, handle *plan, const int *rank, const int *n, const int *howmany,
        pair *in, const int *inembed, const int *istride, const int *idist, real *out,
        const int *onembed, const int *ostride, const int *odist, const unsigned *flags)
{
    *plan = API(plan_many_dft_c2r)(checked(rank), reversed(rank, n).at, *howmany, in,
                                   reversed(rank, inembed).at, *istride, *idist, out,
                                   reversed(rank, onembed).at, *ostride, *odist, *flags);
}

FORTRAN(plan_r2r, handle *plan, const int *rank, const int *n, real *in, real *out, const int *kind,
        const unsigned *flags)
{
    *plan = API(plan_r2r)(checked(rank), reversed(rank, n).at, in, out,
                          reversed_kinds(rank, kind).at, *flags);
}

FORTRAN(plan_r2r_1d, handle *plan, const int *nx, real *in, real *out, const fftw_r2r_kind *kind_x,
        const unsigned *flags)
{
    *plan = API(plan_r2r_1d)(*nx, in, out, *kind_x, *flags);
}

FORTRAN(plan_r2r_2d, handle *plan, const int *nx, const int *ny, real *in, real *out,
        const fftw_r2r_kind *kind_x, const fftw_r2r_kind *kind_y, const unsigned *flags)
{
    *plan = API(plan_r2r_2d)(*ny, *nx, in, out, *kind_y, *kind_x, *flags);
}

FORTRAN(plan_r2r_3d, handle *plan, const int *nx, const int *ny, const int *nz, real *in, real *out,
        const fftw_r2r_kind *kind_x, const fftw_r2r_kind *kind_y, const fftw_r2r_kind *kind_z,
        const unsigned *flags)
{
    *plan = API(plan_r2r_3d)(*nz, *ny, *nx, in, out, *kind_z, *kind_y, *kind_x, *flags);
}

FORTRAN(plan_many_r2r, handle *plan, const int *rank, const int *n, const int *howmany, real *in,
        const int *inembed, const int *istride, const int *idist, real *out, const int *onembed,
        const int *ostride, const int *odist, const int *kind, const unsigned *flags)
{
    *plan = API(plan_many_r2r)(checked(rank), reversed(rank, n).at, *howmany, in,
                               reversed(rank, inembed).at, *istride, *idist, out,
                               reversed(rank, onembed).at, *ostride, *odist,
                               reversed_kinds(rank, kind).at, *flags);
}

/* What every guru subroutine starts with, and the same for its C function. */
#define GURU_PARAMETERS                                                                            \
    handle *plan, const int *rank, const int *n, const int *is, const int *os,                     \
        const int *loop_rank, const int *loop_n, const int *loop_is, const int *loop_os
#define GURU_ARGUMENTS                                                                             \
    checked(rank), gathered(rank, n, is, os).at, checked(loop_rank),                               \
        gathered(loop_rank, loop_n, loop_is, loop_os).at

FORTRAN(plan_guru_dft, GURU_PARAMETERS, pair *in, pair *out, const int *sign, const unsigned *flags)
{
    *plan = API(plan_guru_dft)(GURU_ARGUMENTS, in, out, *sign, *flags);
}

FORTRAN(plan_guru_dft_r2c, GURU_PARAMETERS, real *in, pair *out, const unsigned *flags)
{
    *plan = API(plan_guru_dft_r2c)(GURU_ARGUMENTS, in, out, *flags);
}

FORTRAN(plan_guru_dft_c2r, GURU_PARAMETERS, pair *in, real *out, const unsigned *flags)
{
    *plan = API(plan_guru_dft_c2r)(GURU_ARGUMENTS, in, out, *flags);
}

FORTRAN(plan_guru_r2r, GURU_PARAMETERS, real *in, real *out, const int *kind, const unsigned *flags)
{
    *plan = API(plan_guru_r2r)(GURU_ARGUMENTS, in, out, reversed_kinds(rank, kind).at, *flags);
}

FORTRAN(plan_guru_split_dft, GURU_PARAMETERS, real *ri, real *ii, real *ro, real *io,
        const unsigned *flags)
{
    *plan = API(plan_guru_split_dft)(GURU_ARGUMENTS, ri, ii, ro, io, *flags);
}

FORTRAN(plan_guru_split_dft_r2c, GURU_PARAMETERS, real *in, real *ro, real *io,
        const unsigned *flags)
{
    *plan = API(plan_guru_split_dft_r2c)(GURU_ARGUMENTS, in, ro, io, *flags);
}

FORTRAN(plan_guru_split_dft_c2r, GURU_PARAMETERS, real *ri, real *ii, real *out,
        const unsigned *flags)
{
    *plan = API(plan_guru_split_dft_c2r)(GURU_ARGUMENTS, ri, ii, out, *flags);
}
