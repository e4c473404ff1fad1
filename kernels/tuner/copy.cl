/* What a transform's speed is held against: each work-item copies WORDS times 16 bytes. */
kernel void copy(global const uint4 *restrict from, global uint4 *restrict to, const long count)
{
    const long first = (long)get_global_id(0) * WORDS;
    const long end = min(first + WORDS, count);
    for (long i = first; i < end; i++) {
        to[i] = from[i];
    }
}
