/* FFTW's three precisions behind one set of functions. */
#include "fftw_api.h"

#include "common/real_fftw.h"

/* All precisions share this type. Axis -1 is the batch. */
static fftw_iodim64 describe_axis(const fftw_request *request, int axis)
{
    const job *work = request->work;
    return (fftw_iodim64){.n = (ptrdiff_t)(axis < 0 ? request->batch : work->problem.shape[axis]),
                          .is = (ptrdiff_t)job_input_stride(work, axis),
                          .os = (ptrdiff_t)job_output_stride(work, axis)};
}

static int describe_axes(const fftw_request *request, fftw_iodim64 axes[TUNEFFT_MAX_RANK])
{
    const int rank = (int)request->work->problem.rank;
    for (int axis = 0; axis < rank; axis++) {
        axes[axis] = describe_axis(request, axis);
    }
    return rank;
}

static void describe_kinds(const job *work, fftw_r2r_kind kinds[TUNEFFT_MAX_RANK])
{
    static const fftw_r2r_kind names[] = {
        [TUNEFFT_DCT1] = FFTW_REDFT00,          [TUNEFFT_DCT2] = FFTW_REDFT10,
        [TUNEFFT_DCT3] = FFTW_REDFT01,          [TUNEFFT_DCT4] = FFTW_REDFT11,
        [TUNEFFT_DST1] = FFTW_RODFT00,          [TUNEFFT_DST2] = FFTW_RODFT10,
        [TUNEFFT_DST3] = FFTW_RODFT01,          [TUNEFFT_DST4] = FFTW_RODFT11,
        [TUNEFFT_HARTLEY] = FFTW_DHT,           [TUNEFFT_TO_HALFCOMPLEX] = FFTW_R2HC,
        [TUNEFFT_FROM_HALFCOMPLEX] = FFTW_HC2R,
    };
    for (uint32_t axis = 0; axis < work->problem.rank; axis++) {
        kinds[axis] = names[job_forward_kind(work, axis)];
    }
}

#define DEFINE_API(name, prefix)                                                                   \
    static void *name##_plan(const fftw_request *request)                                          \
    {                                                                                              \
        fftw_iodim64 axes[TUNEFFT_MAX_RANK];                                                       \
        const int rank = describe_axes(request, axes);                                             \
        const fftw_iodim64 batch = describe_axis(request, -1);                                     \
        if (!REAL_FFTW(prefix##_init_threads)()) {                                                 \
            return NULL;                                                                           \
        }                                                                                          \
        REAL_FFTW(prefix##_plan_with_nthreads)(request->threads);                                  \
        REAL_FFTW(prefix##_set_timelimit)(request->limit_seconds);                                 \
        if (request->work->real_to_real) {                                                         \
            fftw_r2r_kind kinds[TUNEFFT_MAX_RANK];                                                 \
            describe_kinds(request->work, kinds);                                                  \
            return REAL_FFTW(prefix##_plan_guru64_r2r)(rank, axes, 1, &batch, request->input,      \
                                                       request->output, kinds, request->flags);    \
        }                                                                                          \
        if (!request->work->real) {                                                                \
            const int sign = request->work->inverse ? FFTW_BACKWARD : FFTW_FORWARD;                \
            return REAL_FFTW(prefix##_plan_guru64_dft)(rank, axes, 1, &batch, request->input,      \
                                                       request->output, sign, request->flags);     \
        }                                                                                          \
        if (request->work->inverse) {                                                              \
            return REAL_FFTW(prefix##_plan_guru64_dft_c2r)(rank, axes, 1, &batch, request->input,  \
                                                           request->output, request->flags);       \
        }                                                                                          \
        return REAL_FFTW(prefix##_plan_guru64_dft_r2c)(rank, axes, 1, &batch, request->input,      \
                                                       request->output, request->flags);           \
    }                                                                                              \
    static void name##_execute(void *plan)                                                         \
    {                                                                                              \
        REAL_FFTW(prefix##_execute)(plan);                                                         \
    }                                                                                              \
    static void name##_destroy(void *plan)                                                         \
    {                                                                                              \
        REAL_FFTW(prefix##_destroy_plan)(plan);                                                    \
    }                                                                                              \
    const fftw_api name = {name##_plan, name##_execute, name##_destroy, prefix##_forget_wisdom}

DEFINE_API(fftw_float_api, fftwf);
DEFINE_API(fftw_double_api, fftw);
DEFINE_API(fftw_long_double_api, fftwl);
