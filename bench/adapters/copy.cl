/* Ways to copy `count` vectors. `input` and `output` may be the same buffer.
 *
 * For GPUs, work-item i copies vector i. For CPUs, it copies the `span` vectors from i * span on.
 */

kernel void copy_vector(global const uint4 *input, global uint4 *output, ulong count, uint span)
{
    (void)span;
    const size_t i = get_global_id(0);
    if (i < count) {
        output[i] = input[i];
    }
}

kernel void copy_span(global const uint16 *input, global uint16 *output, ulong count, uint span)
{
    const ulong start = (ulong)get_global_id(0) * span;
    const ulong end = min(start + span, count);
    for (ulong i = start; i < end; i++) {
        output[i] = input[i];
    }
}

/* A streaming store does not read the cache line first, which wins once the data outgrows the
 * caches. */
kernel void stream_span(global const uint16 *input, global uint16 *output, ulong count, uint span)
{
    const ulong start = (ulong)get_global_id(0) * span;
    const ulong end = min(start + span, count);
    for (ulong i = start; i < end; i++) {
#if defined(__clang__) && defined(__x86_64__)
        __builtin_nontemporal_store(input[i], output + i);
#else
        output[i] = input[i];
#endif
    }
}
