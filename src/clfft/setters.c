/* The functions that change a plan's settings. Programs set them again before each transform, so
 * only a real change unbakes a plan. */
#include "bake.h"
#include "callbacks.h"
#include "checks.h"
#include "registry.h"

#include <string.h>

static void change(plan *opened, void *field, const void *value, size_t bytes)
{
    if (memcmp(field, value, bytes) != 0) {
        memcpy(field, value, bytes);
        unbake(opened);
    }
}

static clfftStatus set(clfftPlanHandle handle, size_t offset, const void *value, size_t bytes)
{
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    change(opened, (char *)&opened->wanted + offset, value, bytes);
    return registry_close(opened, CLFFT_SUCCESS);
}

#define SET(handle, field, value) set(handle, offsetof(settings, field), &(value), sizeof(value))

clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision)
{
    TRY(check_choice(precision, ENDPRECISION));
    return precision > CLFFT_DOUBLE ? CLFFT_NOTIMPLEMENTED : SET(handle, precision, precision);
}

clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale)
{
    const double wide = scale;
    way going = FORWARD;
    TRY(read_direction(direction, &going));
    return going == FORWARD ? SET(handle, scales[FORWARD], wide)
                            : SET(handle, scales[BACKWARD], wide);
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch)
{
    return SET(handle, batch, batch);
}

clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim)
{
    TRY(check_dim(dim));
    return SET(handle, dim, dim);
}

clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim, const size_t *lengths)
{
    TRY(check_lengths(dim, lengths));
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    change(opened, &opened->wanted.dim, &dim, sizeof dim);
    change(opened, opened->wanted.lengths, lengths, dim * sizeof *lengths);
    return registry_close(opened, CLFFT_SUCCESS);
}

static clfftStatus set_strides(clfftPlanHandle handle, size_t offset, clfftDim dim,
                               const size_t *strides)
{
    REQUIRE(strides);
    TRY(check_dim(dim));
    return set(handle, offset, strides, dim * sizeof *strides);
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides)
{
    return set_strides(handle, offsetof(settings, strides[INPUT]), dim, strides);
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides)
{
    return set_strides(handle, offsetof(settings, strides[OUTPUT]), dim, strides);
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t input, size_t output)
{
    const size_t distances[] = {input, output};
    return SET(handle, distances, distances);
}

static bool is_complex(clfftLayout layout)
{
    return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

static bool is_hermitian(clfftLayout layout)
{
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout input, clfftLayout output)
{
    if ((unsigned)input >= ENDLAYOUT || (unsigned)output >= ENDLAYOUT) {
        return CLFFT_INVALID_ARG_VALUE;
    }
    const clfftLayout layouts[] = {input, output};
    const bool is_pair = (is_complex(input) && is_complex(output)) ||
                         (input == CLFFT_REAL && is_hermitian(output)) ||
                         (is_hermitian(input) && output == CLFFT_REAL);
    return is_pair ? SET(handle, layouts, layouts) : CLFFT_NOTIMPLEMENTED;
}

clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location)
{
    TRY(check_choice(location, ENDPLACE));
    return SET(handle, location, location);
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed transposed)
{
    TRY(check_choice(transposed, ENDTRANSPOSED));
    return SET(handle, transposed, transposed);
}

clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name, const char *source,
                                 int local_bytes, clfftCallbackType type, cl_mem *data,
                                 int data_count)
{
    if (data_count > 1) {
        return CLFFT_NOTIMPLEMENTED;
    }
    if (!name || !source || local_bytes < 0 || (unsigned)type > POSTCALLBACK) {
        return CLFFT_INVALID_ARG_VALUE;
    }
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    callback created;
    /* As in clFFT, a buffer counts even where `data_count` is 0. */
    const clfftStatus status =
        callback_create(name, source, (uint32_t)local_bytes, data ? *data : NULL, &created);
    if (status == CLFFT_SUCCESS) {
        callback *slot = &opened->callbacks[type];
        if (!callback_has_same_code(slot, &created)) {
            unbake(opened);
        }
        callback_clear(slot);
        *slot = created;
    }
    return registry_close(opened, status);
}
