/* Fills a buffer with what device_sample() gives on the host.
 *
 * A work-group of size L writes the scalars (group * run + j) * L + item, for j below `run`. */
__kernel void fill(__global float *values, ulong count, ulong seed, uint run)
{
    const ulong size = get_local_size(0);
    for (uint j = 0; j < run; j++) {
        const ulong index = ((ulong)get_group_id(0) * run + j) * size + get_local_id(0);
        ulong bits = seed + (index + 1) * 0x9e3779b97f4a7c15UL;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
        bits ^= bits >> 31;
        if (index < count) {
            values[index] = (float)((int)(bits >> 40) - 0x800000) * 0x1p-23f;
        }
    }
}
