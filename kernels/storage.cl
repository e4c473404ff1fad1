/* Moves one element of a side, `first + delta` scalars from the site, wherever the side is kept: in
 * an ordinary array, in half precision, behind the user's callback, or in the registers of the
 * user's kernel. A real element is a pair whose second half does not count.
 *
 * Expects, for INPUT and likewise for OUTPUT: INPUT_STORAGE, INPUT_FORMAT, and INPUT_CACHING (see
 * caching.cl). Also LOAD_CALLBACK(port, index) and STORE_CALLBACK(port, index, z).
 */

INLINE pair_t read_full(const site_t site, const offset_t first, const offset_t delta)
{
    global const scalar_t *re = site.input_re + first + delta;
    if (INPUT_FORMAT == FORMAT_INTERLEAVED ||
        (INPUT_FORMAT == FORMAT_ADJACENT && site.is_aligned)) {
        return read_pair((global const pair_t *)re, INPUT_CACHING);
    }
    if (INPUT_FORMAT == FORMAT_REAL) {
        return (pair_t)(*re, 0);
    }
    return (pair_t)(*re, INPUT_FORMAT == FORMAT_ADJACENT ? re[1] : (site.input_im + first)[delta]);
}

INLINE void write_full(const site_t site, const offset_t first, const offset_t delta,
                       const pair_t z)
{
    global scalar_t *re = site.output_re + first + delta;
    if (OUTPUT_FORMAT == FORMAT_INTERLEAVED ||
        (OUTPUT_FORMAT == FORMAT_ADJACENT && site.is_aligned)) {
        write_pair((global pair_t *)re, z, OUTPUT_CACHING);
        return;
    }
    *re = z.x;
    if (OUTPUT_FORMAT == FORMAT_ADJACENT) {
        re[1] = z.y;
    } else if (OUTPUT_FORMAT == FORMAT_SEPARATE) {
        (site.output_im + first)[delta] = z.y;
    }
}

/* Where the element lies in its buffer, in elements. The terms stay apart so that constants fold.
 */
INLINE long index_in(const port_t port, const int format, const offset_t first,
                     const offset_t delta)
{
    const int width = format == FORMAT_INTERLEAVED ? 2 : 1;
    return port.offset / width + first / width + delta / width;
}

/* These conversions are part of OpenCL C itself. Only arithmetic in `half` needs an extension. */
INLINE pair_t read_f16(const port_t port, const long index)
{
    global const half *re = (global const half *)port.re;
    global const half *im = (global const half *)port.im;
    if (INPUT_FORMAT == FORMAT_INTERLEAVED) {
        const float2 z = vloada_half2((size_t)index, re);
        return (pair_t)(z.x, z.y);
    }
    return (pair_t)(vload_half((size_t)index, re),
                    INPUT_FORMAT == FORMAT_REAL
                        ? 0
                        : vload_half((size_t)(index + port.imag_shift), im));
}

INLINE void write_f16(const port_t port, const long index, const pair_t z)
{
    if (OUTPUT_FORMAT == FORMAT_INTERLEAVED) {
        vstorea_half2(z, (size_t)index, (global half *)port.re);
        return;
    }
    vstore_half(z.x, (size_t)index, (global half *)port.re);
    if (OUTPUT_FORMAT == FORMAT_SEPARATE) {
        vstore_half(z.y, (size_t)(index + port.imag_shift), (global half *)port.im);
    }
}

/* The planner sees to it that a work-item only asks for its own points, so this is a constant. */
INLINE uint register_of(const offset_t first, const offset_t delta)
{
    return ((uint)(first / 2 + delta / 2) - (uint)get_local_id(0)) / WORK_ITEMS;
}

INLINE pair_t read_stored(const site_t site, const offset_t first, const offset_t delta)
{
    const long index = index_in(site.input, INPUT_FORMAT, first, delta);
    switch (INPUT_STORAGE) {
    case STORAGE_F16:
        return read_f16(site.input, index);
    case STORAGE_CALLBACK:
        return LOAD_CALLBACK(site.input, (ulong)index);
    case STORAGE_REGISTERS:
        return site.input.registers[register_of(first, delta)];
    default:
        return read_full(site, first, delta);
    }
}

INLINE void write_stored(const site_t site, const offset_t first, const offset_t delta,
                         const pair_t z)
{
    const long index = index_in(site.output, OUTPUT_FORMAT, first, delta);
    switch (OUTPUT_STORAGE) {
    case STORAGE_F16:
        write_f16(site.output, index, z);
        break;
    case STORAGE_CALLBACK:
        STORE_CALLBACK(site.output, (ulong)index, z);
        break;
    case STORAGE_REGISTERS:
        site.output.registers[register_of(first, delta)] = z;
        break;
    default:
        write_full(site, first, delta, z);
    }
}
