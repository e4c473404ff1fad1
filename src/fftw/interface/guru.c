/* The guru planners, with lists of 32-bit and of 64-bit axes. */
#include "kinds.h"
#include "plan.h"
#include "precision.h"

/* One of the two pointers is set. */
typedef struct list {
    int count;
    const fftw_iodim *narrow;
    const fftw_iodim64 *wide;
} list;

typedef struct shape {
    list axes;
    list loops;
} shape;

static shape narrow(int rank, const fftw_iodim *dims, int loop_rank, const fftw_iodim *loops)
{
    return (shape){{rank, dims, NULL}, {loop_rank, loops, NULL}};
}

static shape wide(int rank, const fftw_iodim64 *dims, int loop_rank, const fftw_iodim64 *loops)
{
    return (shape){{rank, NULL, dims}, {loop_rank, NULL, loops}};
}

static bool is_valid(const list *given)
{
    return given->count == 0 || (given->count > 0 && (given->narrow || given->wide));
}

static tfw_axis axis_at(const list *given, int i)
{
    if (given->wide) {
        return (tfw_axis){.length = given->wide[i].n,
                          .strides = {given->wide[i].is, given->wide[i].os}};
    }
    return (tfw_axis){.length = given->narrow[i].n,
                      .strides = {given->narrow[i].is, given->narrow[i].os}};
}

static handle plan_shape(tfw_request *request, shape given, const fftw_r2r_kind *kinds,
                         tfw_arrays arrays, unsigned flags)
{
    if (!is_valid(&given.axes) || !is_valid(&given.loops)) {
        return NULL;
    }
    for (int i = 0; i < given.axes.count; i++) {
        tfw_axis axis = axis_at(&given.axes, i);
        axis.kind = kinds ? tfw_kind_from_fftw(kinds[i]) : TUNEFFT_COMPLEX;
        tfw_add_axis(request, axis);
    }
    for (int i = 0; i < given.loops.count; i++) {
        tfw_add_loop(request, axis_at(&given.loops, i));
    }
    return (handle)tfw_plan_create(request, arrays, flags);
}

static handle plan_interleaved(tfw_kind kind, shape given, void *in, void *out, int sign,
                               const fftw_r2r_kind *kinds, unsigned flags)
{
    tfw_request request = {
        .kind = kind, .precision = PRECISION, .is_backward = sign != FFTW_FORWARD};
    return plan_shape(&request, given, kinds, tfw_interleaved_arrays(&request, in, out), flags);
}

static handle plan_split(tfw_kind kind, shape given, tfw_arrays arrays, unsigned flags)
{
    tfw_request request = {.kind = kind, .precision = PRECISION, .is_split = true};
    return plan_shape(&request, given, NULL, arrays, flags);
}

handle API(plan_guru_dft)(int rank, const fftw_iodim *dims, int loop_rank, const fftw_iodim *loops,
                          pair *in, pair *out, int sign, unsigned flags)
{
    return plan_interleaved(TFW_C2C, narrow(rank, dims, loop_rank, loops), in, out, sign, NULL,
                            flags);
}

handle API(plan_guru_dft_r2c)(int rank, const fftw_iodim *dims, int loop_rank,
                              const fftw_iodim *loops, real *in, pair *out, unsigned flags)
{
    return plan_interleaved(TFW_R2C, narrow(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            NULL, flags);
}

handle API(plan_guru_dft_c2r)(int rank, const fftw_iodim *dims, int loop_rank,
                              const fftw_iodim *loops, pair *in, real *out, unsigned flags)
{
    return plan_interleaved(TFW_C2R, narrow(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            NULL, flags);
}

handle API(plan_guru_r2r)(int rank, const fftw_iodim *dims, int loop_rank, const fftw_iodim *loops,
                          real *in, real *out, const fftw_r2r_kind *kinds, unsigned flags)
{
    return plan_interleaved(TFW_R2R, narrow(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            kinds, flags);
}

handle API(plan_guru_split_dft)(int rank, const fftw_iodim *dims, int loop_rank,
                                const fftw_iodim *loops, real *ri, real *ii, real *ro, real *io,
                                unsigned flags)
{
    return plan_split(TFW_C2C, narrow(rank, dims, loop_rank, loops),
                      tfw_split_arrays(ri, ii, ro, io), flags);
}

handle API(plan_guru_split_dft_r2c)(int rank, const fftw_iodim *dims, int loop_rank,
                                    const fftw_iodim *loops, real *in, real *ro, real *io,
                                    unsigned flags)
{
    return plan_split(TFW_R2C, narrow(rank, dims, loop_rank, loops),
                      tfw_split_arrays(in, NULL, ro, io), flags);
}

handle API(plan_guru_split_dft_c2r)(int rank, const fftw_iodim *dims, int loop_rank,
                                    const fftw_iodim *loops, real *ri, real *ii, real *out,
                                    unsigned flags)
{
    return plan_split(TFW_C2R, narrow(rank, dims, loop_rank, loops),
                      tfw_split_arrays(ri, ii, out, NULL), flags);
}

handle API(plan_guru64_dft)(int rank, const fftw_iodim64 *dims, int loop_rank,
                            const fftw_iodim64 *loops, pair *in, pair *out, int sign,
                            unsigned flags)
{
    return plan_interleaved(TFW_C2C, wide(rank, dims, loop_rank, loops), in, out, sign, NULL,
                            flags);
}

handle API(plan_guru64_dft_r2c)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                const fftw_iodim64 *loops, real *in, pair *out, unsigned flags)
{
    return plan_interleaved(TFW_R2C, wide(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            NULL, flags);
}

handle API(plan_guru64_dft_c2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                const fftw_iodim64 *loops, pair *in, real *out, unsigned flags)
{
    return plan_interleaved(TFW_C2R, wide(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            NULL, flags);
}

handle API(plan_guru64_r2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                            const fftw_iodim64 *loops, real *in, real *out,
                            const fftw_r2r_kind *kinds, unsigned flags)
{
    return plan_interleaved(TFW_R2R, wide(rank, dims, loop_rank, loops), in, out, FFTW_FORWARD,
                            kinds, flags);
}

handle API(plan_guru64_split_dft)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                  const fftw_iodim64 *loops, real *ri, real *ii, real *ro, real *io,
                                  unsigned flags)
{
    return plan_split(TFW_C2C, wide(rank, dims, loop_rank, loops), tfw_split_arrays(ri, ii, ro, io),
                      flags);
}

handle API(plan_guru64_split_dft_r2c)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                      const fftw_iodim64 *loops, real *in, real *ro, real *io,
                                      unsigned flags)
{
    return plan_split(TFW_R2C, wide(rank, dims, loop_rank, loops),
                      tfw_split_arrays(in, NULL, ro, io), flags);
}

handle API(plan_guru64_split_dft_c2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                      const fftw_iodim64 *loops, real *ri, real *ii, real *out,
                                      unsigned flags)
{
    return plan_split(TFW_C2R, wide(rank, dims, loop_rank, loops),
                      tfw_split_arrays(ri, ii, out, NULL), flags);
}
