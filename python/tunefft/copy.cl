/* Copies one strided array into another, for the Python package. On the way it converts the type,
 * conjugates, pads with zeros, and rolls.
 *
 * Work-item i takes the index that is i in the row-major order of the target. It reads the source
 * there, and writes the target at (index + roll) mod length. Offsets and strides count real
 * numbers. Constants: SOURCE and TARGET, the types of those numbers, and SOURCE_IS_HALF. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
    long target_length;
    long source_length;
    long target_stride;
    long source_stride;
    long roll;
} axis_layout;

TARGET read_number(global const SOURCE *source, long index)
{
#if SOURCE_IS_HALF
    return (TARGET)vload_half(0, source + index);
#else
    return (TARGET)source[index];
#endif
}

/* `imag_sign` is 0 for a real source, and -1 to conjugate. */
kernel void copy(global const SOURCE *source, long from, global TARGET *target, long to,
                 global const axis_layout *axes, int rank, int imag_sign, int target_is_complex)
{
    long rest = (long)get_global_id(0);
    bool inside = true;
    for (int axis = rank - 1; axis >= 0; axis--) {
        const long index = rest % axes[axis].target_length;
        rest /= axes[axis].target_length;
        inside = inside && index < axes[axis].source_length;
        from += index * axes[axis].source_stride;
        to += (index + axes[axis].roll) % axes[axis].target_length * axes[axis].target_stride;
    }
    if (rest > 0) {
        return;
    }
    target[to] = inside ? read_number(source, from) : 0;
    if (target_is_complex) {
        const TARGET imag = inside && imag_sign != 0 ? read_number(source, from + 1) : 0;
        target[to + 1] = imag_sign < 0 ? -imag : imag;
    }
}
