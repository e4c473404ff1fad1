/* The functions that read a plan's settings. */
#include "checks.h"
#include "registry.h"

#include <string.h>

clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(precision);
    *precision = wanted.precision;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float *scale)
{
    settings wanted;
    way going = FORWARD;
    TRY(registry_read(handle, &wanted));
    TRY(read_direction(direction, &going));
    REQUIRE(scale);
    *scale = (cl_float)wanted.scales[going];
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(batch);
    *batch = wanted.batch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *axis_count)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(dim);
    *dim = wanted.dim;
    if (axis_count) {
        *axis_count = wanted.dim;
    }
    return CLFFT_SUCCESS;
}

static clfftStatus copy_axes(const settings *wanted, const size_t *from, clfftDim dim, size_t *to)
{
    REQUIRE(to);
    TRY(check_dim(dim));
    if (dim > wanted->dim) {
        return CLFFT_INVALID_ARG_INDEX;
    }
    memcpy(to, from, dim * sizeof *to);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    return copy_axes(&wanted, wanted.lengths, dim, lengths);
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    return copy_axes(&wanted, wanted.strides[INPUT], dim, strides);
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    return copy_axes(&wanted, wanted.strides[OUTPUT], dim, strides);
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *input, size_t *output)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(input && output);
    *input = wanted.distances[INPUT];
    *output = wanted.distances[OUTPUT];
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *input, clfftLayout *output)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(input && output);
    *input = wanted.layouts[INPUT];
    *output = wanted.layouts[OUTPUT];
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(location);
    *location = wanted.location;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed *transposed)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(transposed);
    *transposed = wanted.transposed;
    return CLFFT_SUCCESS;
}
