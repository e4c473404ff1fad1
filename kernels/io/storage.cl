/* Moves one element of a side, `first + delta` scalars from the location, wherever the side is
 * kept: in an ordinary array, in half precision, in a list of columns, behind the user's callback,
 * in the registers of the user's kernel, or between joined passes. A real element is a pair whose
 * second half does not count. */

#define READS_EXCHANGE (CLUSTER > 0 && INPUT_CACHING == TF_CACHING_LOCAL)
#define WRITES_EXCHANGE (CLUSTER > 0 && OUTPUT_CACHING == TF_CACHING_LOCAL)

INLINE pair_t read_full(const location_t here, const offset_t first, const offset_t delta)
{
    global const scalar_t *re = here.input_re + first + delta;
    if (INPUT_FORMAT == TF_FORMAT_INTERLEAVED ||
        (INPUT_FORMAT == TF_FORMAT_ADJACENT && here.is_aligned)) {
        return read_pair((global const pair_t *)re, INPUT_CACHING);
    }
    if (INPUT_FORMAT == TF_FORMAT_REAL) {
        return (pair_t)(*re, 0);
    }
    return (pair_t)(*re,
                    INPUT_FORMAT == TF_FORMAT_ADJACENT ? re[1] : (here.input_im + first)[delta]);
}

INLINE void write_full(const location_t here, const offset_t first, const offset_t delta,
                       const pair_t z)
{
    global scalar_t *re = here.output_re + first + delta;
    if (OUTPUT_FORMAT == TF_FORMAT_INTERLEAVED ||
        (OUTPUT_FORMAT == TF_FORMAT_ADJACENT && here.is_aligned)) {
        write_pair((global pair_t *)re, z, OUTPUT_CACHING);
        return;
    }
    *re = z.x;
    if (OUTPUT_FORMAT == TF_FORMAT_ADJACENT) {
        re[1] = z.y;
    } else if (OUTPUT_FORMAT == TF_FORMAT_SEPARATE) {
        (here.output_im + first)[delta] = z.y;
    }
}

/* The index of the element in its buffer. The terms stay apart so that constants fold. */
INLINE long index_in(const accessor_t side, const int format, const offset_t first,
                     const offset_t delta)
{
    const int width = format == TF_FORMAT_INTERLEAVED ? 2 : 1;
    return side.offset / width + first / width + delta / width;
}

/* These conversions are part of OpenCL C itself. Only arithmetic in `half` needs an extension. */
INLINE pair_t read_f16(const location_t here, const long index)
{
    const accessor_t side = here.input;
    global const half *re = (global const half *)side.re;
    global const half *im = (global const half *)side.im;
    if (INPUT_FORMAT == TF_FORMAT_INTERLEAVED) {
        const float2 z = vloada_half2((size_t)index, re);
        return (pair_t)(z.x, z.y);
    }
    return (pair_t)(vload_half((size_t)index, re),
                    INPUT_FORMAT == TF_FORMAT_REAL
                        ? 0
                        : vload_half((size_t)(index + side.imag_shift), im));
}

INLINE void write_f16(const location_t here, const long index, const pair_t z)
{
    const accessor_t side = here.output;
    if (OUTPUT_FORMAT == TF_FORMAT_INTERLEAVED) {
        vstorea_half2(z, (size_t)index, (global half *)side.re);
        return;
    }
    vstore_half(z.x, (size_t)index, (global half *)side.re);
    if (OUTPUT_FORMAT == TF_FORMAT_SEPARATE) {
        vstore_half(z.y, (size_t)(index + side.imag_shift), (global half *)side.im);
    }
}

/* The planner sees to it that a work-item only asks for its own points, so this is a constant. */
INLINE uint register_of(const offset_t first, const offset_t delta)
{
    return ((uint)(first / 2 + delta / 2) - (uint)get_local_id(0)) / WORK_ITEMS;
}

/* The passes take listed columns for a packed box of `box` elements. A table has the distance of
 * the batch, and then each element's place in the list, or -1. So the element lies `*shift` scalars
 * from where it would in the box. */
INLINE bool find_listed(const accessor_t side, const int format, const index_t box,
                        const offset_t offset, long *shift)
{
    const uint width = format == TF_FORMAT_INTERLEAVED ? 2 : 1;
    const index_t element = (index_t)((offset_t)(side.offset - side.start) + offset) / width;
    const int place = ((global const int *)side.data)[2 + element % box];
    *shift =
        ((long)(element / box) * *(global const long *)side.data + place - (long)element) * width;
    return place >= 0;
}

INLINE pair_t read_stored(const location_t here, const offset_t first, const offset_t delta)
{
    const long index = index_in(here.input, INPUT_FORMAT, first, delta);
    long shift = 0;
    switch (INPUT_STORAGE) {
    case TF_STORAGE_LISTED:
        return HAS_LISTED_SIDE &&
                       find_listed(here.input, INPUT_FORMAT, INPUT_BOX, first + delta, &shift)
                   ? read_full(shifted(here, shift, 0, 0), first, delta)
                   : (pair_t)0;
    case TF_STORAGE_F16:
        return read_f16(here, index);
    case TF_STORAGE_CALLBACK:
        return LOAD_CALLBACK(here.input, (ulong)index);
    case TF_STORAGE_REGISTERS:
        return here.input.registers[register_of(first, delta)];
    default:
        return READS_EXCHANGE ? read_exchanged(here.input, (exchange_t){INPUT_EXCHANGE},
                                               INPUT_FORMAT, (uint)first, (uint)delta)
                              : read_full(here, first, delta);
    }
}

INLINE void write_stored(const location_t here, const offset_t first, const offset_t delta,
                         const pair_t z)
{
    const long index = index_in(here.output, OUTPUT_FORMAT, first, delta);
    long shift = 0;
    switch (OUTPUT_STORAGE) {
    case TF_STORAGE_LISTED:
        if (HAS_LISTED_SIDE &&
            find_listed(here.output, OUTPUT_FORMAT, OUTPUT_BOX, first + delta, &shift)) {
            write_full(shifted(here, 0, shift, 0), first, delta, z);
        }
        break;
    case TF_STORAGE_F16:
        write_f16(here, index, z);
        break;
    case TF_STORAGE_CALLBACK:
        STORE_CALLBACK(here.output, (ulong)index, z);
        break;
    case TF_STORAGE_REGISTERS:
        here.output.registers[register_of(first, delta)] = z;
        break;
    default:
        if (WRITES_EXCHANGE) {
            write_exchanged(here.output, (exchange_t){OUTPUT_EXCHANGE}, OUTPUT_FORMAT, (uint)first,
                            (uint)delta, z);
        } else {
            write_full(here, first, delta, z);
        }
    }
}
