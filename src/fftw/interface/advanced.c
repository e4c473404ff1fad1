/* The advanced planners: a batch of arrays, each a corner of a larger one. */
#include "base/numbers.h"
#include "kinds.h"
#include "plan.h"
#include "precision.h"

typedef struct side {
    void *array;
    const int *embed;
    int stride;
    int distance;
} side;

typedef struct batch {
    tfw_kind kind;
    int rank;
    const int *n;
    int howmany;
    side sides[2];
    bool is_backward;
    const fftw_r2r_kind *kinds;
} batch;

static side side_of(void *array, const int *embed, int stride, int distance)
{
    return (side){array, embed, stride, distance};
}

/* The length of an axis of the array that holds the data. */
static int64_t room(const tfw_request *request, const batch *given, tfw_end end, int axis)
{
    if (given->sides[end].embed) {
        return given->sides[end].embed[axis];
    }
    const int64_t length = given->n[axis];
    if (!tfw_is_halved(request) || axis < given->rank - 1) {
        return length;
    }
    if (tfw_is_complex(request, end)) {
        return length / 2 + 1;
    }
    const bool in_place = given->sides[TFW_INPUT].array == given->sides[TFW_OUTPUT].array;
    return in_place ? 2 * (length / 2 + 1) : length;
}

static int64_t stride_of(tfw_request *request, const batch *given, tfw_end end, int axis)
{
    int64_t stride = given->sides[end].stride;
    for (int later = axis + 1; later < given->rank; later++) {
        const int64_t factor = room(request, given, end, later);
        const bool fits = tf_multiply(tf_magnitude(stride), tf_magnitude(factor)) <= INT64_MAX;
        request->is_invalid |= !fits;
        stride = fits ? stride * factor : 0;
    }
    return stride;
}

static handle plan_batch(const batch *given, unsigned flags)
{
    const side *input = &given->sides[TFW_INPUT];
    const side *output = &given->sides[TFW_OUTPUT];
    tfw_request request = {.kind = given->kind,
                           .precision = PRECISION,
                           .is_backward = given->is_backward,
                           .is_invalid = given->rank < 0};
    for (int i = 0; i < given->rank && !request.is_invalid; i++) {
        const tfw_axis axis = {
            given->n[i],
            {stride_of(&request, given, TFW_INPUT, i), stride_of(&request, given, TFW_OUTPUT, i)},
            given->kinds ? tfw_kind_from_fftw(given->kinds[i]) : TUNEFFT_COMPLEX};
        tfw_add_axis(&request, axis);
    }
    tfw_add_loop(&request, (tfw_axis){.length = given->howmany,
                                      .strides = {input->distance, output->distance}});
    return (handle)tfw_plan_create(
        &request, tfw_interleaved_arrays(&request, input->array, output->array), flags);
}

handle API(plan_many_dft)(int rank, const int *n, int howmany, pair *in, const int *inembed,
                          int istride, int idist, pair *out, const int *onembed, int ostride,
                          int odist, int sign, unsigned flags)
{
    const side input = side_of(in, inembed, istride, idist);
    const side output = side_of(out, onembed, ostride, odist);
    return plan_batch(
        &(batch){TFW_C2C, rank, n, howmany, {input, output}, sign != FFTW_FORWARD, NULL}, flags);
}

handle API(plan_many_dft_r2c)(int rank, const int *n, int howmany, real *in, const int *inembed,
                              int istride, int idist, pair *out, const int *onembed, int ostride,
                              int odist, unsigned flags)
{
    const side input = side_of(in, inembed, istride, idist);
    const side output = side_of(out, onembed, ostride, odist);
    return plan_batch(&(batch){TFW_R2C, rank, n, howmany, {input, output}, false, NULL}, flags);
}

handle API(plan_many_dft_c2r)(int rank, const int *n, int howmany, pair *in, const int *inembed,
                              int istride, int idist, real *out, const int *onembed, int ostride,
                              int odist, unsigned flags)
{
    const side input = side_of(in, inembed, istride, idist);
    const side output = side_of(out, onembed, ostride, odist);
    return plan_batch(&(batch){TFW_C2R, rank, n, howmany, {input, output}, false, NULL}, flags);
}

handle API(plan_many_r2r)(int rank, const int *n, int howmany, real *in, const int *inembed,
                          int istride, int idist, real *out, const int *onembed, int ostride,
                          int odist, const fftw_r2r_kind *kinds, unsigned flags)
{
    const side input = side_of(in, inembed, istride, idist);
    const side output = side_of(out, onembed, ostride, odist);
    return plan_batch(&(batch){TFW_R2R, rank, n, howmany, {input, output}, false, kinds}, flags);
}
