/* Brings the values of any .npy array into a type and an order that the library transforms. */
#include "npy_convert.h"

#include <math.h>
#include <string.h>

typedef union number {
    unsigned char bytes[sizeof(long double)];
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    long double extended;
} number;

/* IEEE binary16: a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction. */
static double half_value(unsigned bits)
{
    const int exponent = (int)(bits >> 10U & 31U);
    const double fraction = bits & 1023U;
    double magnitude = ldexp(fraction, -24);
    if (exponent == 31) {
        magnitude = fraction == 0 ? INFINITY : NAN;
    } else if (exponent > 0) {
        magnitude = ldexp(1024 + fraction, exponent - 25);
    }
    return bits >> 15U ? -magnitude : magnitude;
}

static double float_value(const number *part, size_t bytes)
{
    switch (bytes) {
    case 2:
        return half_value(part->u16);
    case 4:
        return part->f32;
    case 8:
        return part->f64;
    default:
        return (double)part->extended;
    }
}

static double integer_value(const number *part, size_t bytes, bool is_signed)
{
    switch (bytes) {
    case 1:
        return is_signed ? (double)part->i8 : (double)part->u8;
    case 2:
        return is_signed ? (double)part->i16 : (double)part->u16;
    case 4:
        return is_signed ? (double)part->i32 : (double)part->u32;
    default:
        return is_signed ? (double)part->i64 : (double)part->u64;
    }
}

static double load_part(const unsigned char *source, npy_type type)
{
    const size_t bytes = npy_part_bytes(type);
    number part = {{0}};
    for (size_t i = 0; i < bytes; i++) {
        part.bytes[i] = source[type.swapped ? bytes - 1 - i : i];
    }
    switch (type.kind) {
    case NPY_BOOL:
        return part.u8 != 0;
    case NPY_SIGNED:
    case NPY_UNSIGNED:
        return integer_value(&part, bytes, type.kind == NPY_SIGNED);
    default:
        return float_value(&part, bytes);
    }
}

static void store_part(unsigned char *target, npy_type type, double value)
{
    if (npy_part_bytes(type) == sizeof(float)) {
        const float rounded = (float)value;
        memcpy(target, &rounded, sizeof rounded);
    } else {
        memcpy(target, &value, sizeof value);
    }
}

/* The target starts as zeros, which are the imaginary parts of a real source. */
static void convert_row(const unsigned char *source, npy_type from, size_t step_bytes, size_t count,
                        unsigned char *target, npy_type to)
{
    if (from.kind == to.kind && from.bytes == to.bytes && !from.swapped && step_bytes == to.bytes) {
        memcpy(target, source, count * to.bytes);
        return;
    }
    for (size_t i = 0; i < count; i++, source += step_bytes, target += to.bytes) {
        store_part(target, to, load_part(source, from));
        if (from.kind == NPY_COMPLEX) {
            store_part(target + to.bytes / 2, to, load_part(source + from.bytes / 2, from));
        }
    }
}

/* Returns the bytes of the whole array. */
static size_t packed_steps(npy_type type, const npy_shape *shape, bool fortran_order,
                           size_t step_bytes[NPY_MAX_RANK])
{
    size_t bytes = type.bytes;
    for (uint32_t i = 0; i < shape->rank; i++) {
        const uint32_t axis = fortran_order ? i : shape->rank - 1 - i;
        step_bytes[axis] = bytes;
        bytes *= shape->lengths[axis];
    }
    return bytes;
}

/* Counts through all axes but the last. False after the last row. */
static bool next_row(uint64_t index[NPY_MAX_RANK], const npy_shape *shape)
{
    for (uint32_t axis = shape->rank - 1; axis-- > 0;) {
        if (++index[axis] < shape->lengths[axis]) {
            return true;
        }
        index[axis] = 0;
    }
    return false;
}

void npy_convert(const npy_array *source, npy_type type, const npy_shape *shape, void *values)
{
    const npy_header *header = &source->header;
    size_t source_steps[NPY_MAX_RANK] = {0};
    size_t target_steps[NPY_MAX_RANK] = {0};
    packed_steps(header->type, &header->shape, header->fortran_order, source_steps);
    memset(values, 0, packed_steps(type, shape, false, target_steps));
    if (header->data_bytes == 0) {
        return;
    }

    npy_shape common = *shape;
    for (uint32_t axis = 0; axis < common.rank; axis++) {
        if (header->shape.lengths[axis] < common.lengths[axis]) {
            common.lengths[axis] = header->shape.lengths[axis];
        }
    }
    const uint32_t last = common.rank - 1;
    uint64_t index[NPY_MAX_RANK] = {0};
    do {
        const unsigned char *row = source->file_bytes + header->data_offset;
        unsigned char *target = values;
        for (uint32_t axis = 0; axis < last; axis++) {
            row += index[axis] * source_steps[axis];
            target += index[axis] * target_steps[axis];
        }
        convert_row(row, header->type, source_steps[last], common.lengths[last], target, type);
    } while (next_row(index, &common));
}
