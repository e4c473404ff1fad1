/* FFTW in long double, which our library does not replace. */
#include "guru_case.h"

#include <fftw3.h>

static fftwl_plan make_plan(const guru_case *problem, long double *from, long double *to)
{
    fftwl_iodim64 dims[MAX_DIMS];
    fftwl_r2r_kind kinds[MAX_DIMS];
    for (int i = 0; i < MAX_DIMS; i++) {
        dims[i] = (fftwl_iodim64){problem->dims[i].n, problem->dims[i].is, problem->dims[i].os};
        kinds[i] = (fftwl_r2r_kind)problem->kinds[i];
    }
    const int rank = problem->rank;
    /* Inputs that overlap each other must be kept, which FFTW can do in all other cases. */
    const unsigned flags =
        FFTW_ESTIMATE | (problem->kind == C2R && rank > 1 ? 0 : FFTW_PRESERVE_INPUT);
    void *ri = from + problem->in[0];
    void *ii = from + problem->in[1];
    void *ro = to + problem->out[0];
    void *io = to + problem->out[1];
    if (problem->kind == R2R) {
        return fftwl_plan_guru64_r2r(rank, dims, 0, NULL, ri, ro, kinds, flags);
    }
    if (problem->kind == R2C) {
        return problem->is_split
                   ? fftwl_plan_guru64_split_dft_r2c(rank, dims, 0, NULL, ri, ro, io, flags)
                   : fftwl_plan_guru64_dft_r2c(rank, dims, 0, NULL, ri, ro, flags);
    }
    if (problem->kind == C2R) {
        return problem->is_split
                   ? fftwl_plan_guru64_split_dft_c2r(rank, dims, 0, NULL, ri, ii, ro, flags)
                   : fftwl_plan_guru64_dft_c2r(rank, dims, 0, NULL, ri, ro, flags);
    }
    const int sign = problem->is_backward ? FFTW_BACKWARD : FFTW_FORWARD;
    return problem->is_split
               ? fftwl_plan_guru64_split_dft(rank, dims, 0, NULL, ri, ii, ro, io, flags)
               : fftwl_plan_guru64_dft(rank, dims, 0, NULL, ri, ro, sign, flags);
}

/* The loops are ours, since the planner of FFTW 3.3.10 recurses without end on some of them. */
static bool loop_from(const guru_case *problem, int axis, long double *from, long double *to)
{
    if (axis < problem->loop_rank) {
        const guru_dim *loop = &problem->loops[axis];
        const ptrdiff_t pair = problem->is_split ? 1 : 2;
        const ptrdiff_t is = loop->is * (problem->kind == C2C || problem->kind == C2R ? pair : 1);
        const ptrdiff_t os = loop->os * (problem->kind == C2C || problem->kind == R2C ? pair : 1);
        bool ok = true;
        for (ptrdiff_t i = 0; ok && i < loop->n; i++) {
            ok = loop_from(problem, axis + 1, from + i * is, to + i * os);
        }
        return ok;
    }
    fftwl_plan plan = make_plan(problem, from, to);
    if (!plan) {
        return false;
    }
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    return true;
}

bool guru_reference(const guru_case *problem, long double *from, long double *to)
{
    return loop_from(problem, 0, from, to);
}
