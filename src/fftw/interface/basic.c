/* The basic planners: one packed array. */
#include "precision.h"

handle API(plan_dft)(int rank, const int *n, pair *in, pair *out, int sign, unsigned flags)
{
    return API(plan_many_dft)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, sign, flags);
}

handle API(plan_dft_1d)(int n0, pair *in, pair *out, int sign, unsigned flags)
{
    return API(plan_dft)(1, &n0, in, out, sign, flags);
}

handle API(plan_dft_2d)(int n0, int n1, pair *in, pair *out, int sign, unsigned flags)
{
    return API(plan_dft)(2, (int[]){n0, n1}, in, out, sign, flags);
}

handle API(plan_dft_3d)(int n0, int n1, int n2, pair *in, pair *out, int sign, unsigned flags)
{
    return API(plan_dft)(3, (int[]){n0, n1, n2}, in, out, sign, flags);
}

handle API(plan_dft_r2c)(int rank, const int *n, real *in, pair *out, unsigned flags)
{
    return API(plan_many_dft_r2c)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, flags);
}

handle API(plan_dft_r2c_1d)(int n0, real *in, pair *out, unsigned flags)
{
    return API(plan_dft_r2c)(1, &n0, in, out, flags);
}

handle API(plan_dft_r2c_2d)(int n0, int n1, real *in, pair *out, unsigned flags)
{
    return API(plan_dft_r2c)(2, (int[]){n0, n1}, in, out, flags);
}

handle API(plan_dft_r2c_3d)(int n0, int n1, int n2, real *in, pair *out, unsigned flags)
{
    return API(plan_dft_r2c)(3, (int[]){n0, n1, n2}, in, out, flags);
}

handle API(plan_dft_c2r)(int rank, const int *n, pair *in, real *out, unsigned flags)
{
    return API(plan_many_dft_c2r)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, flags);
}

handle API(plan_dft_c2r_1d)(int n0, pair *in, real *out, unsigned flags)
{
    return API(plan_dft_c2r)(1, &n0, in, out, flags);
}

handle API(plan_dft_c2r_2d)(int n0, int n1, pair *in, real *out, unsigned flags)
{
    return API(plan_dft_c2r)(2, (int[]){n0, n1}, in, out, flags);
}

handle API(plan_dft_c2r_3d)(int n0, int n1, int n2, pair *in, real *out, unsigned flags)
{
    return API(plan_dft_c2r)(3, (int[]){n0, n1, n2}, in, out, flags);
}

handle API(plan_r2r)(int rank, const int *n, real *in, real *out, const fftw_r2r_kind *kinds,
                     unsigned flags)
{
    return API(plan_many_r2r)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, kinds, flags);
}

handle API(plan_r2r_1d)(int n0, real *in, real *out, fftw_r2r_kind kind0, unsigned flags)
{
    return API(plan_r2r)(1, &n0, in, out, &kind0, flags);
}

handle API(plan_r2r_2d)(int n0, int n1, real *in, real *out, fftw_r2r_kind kind0,
                        fftw_r2r_kind kind1, unsigned flags)
{
    return API(plan_r2r)(2, (int[]){n0, n1}, in, out, (fftw_r2r_kind[]){kind0, kind1}, flags);
}

handle API(plan_r2r_3d)(int n0, int n1, int n2, real *in, real *out, fftw_r2r_kind kind0,
                        fftw_r2r_kind kind1, fftw_r2r_kind kind2, unsigned flags)
{
    return API(plan_r2r)(3, (int[]){n0, n1, n2}, in, out, (fftw_r2r_kind[]){kind0, kind1, kind2},
                         flags);
}
