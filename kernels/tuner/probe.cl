/* Finds out whether a work-group really gets WORDS words of local memory. Each work-item checks
 * what another one wrote, so the compiler cannot leave the array out. */
kernel void probe(global uint *mismatches, const uint seed)
{
    local uint words[WORDS];
    const uint step = (uint)get_local_size(0);
    for (uint i = (uint)get_local_id(0); i < WORDS; i += step) {
        words[i] = i * seed;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = step - 1 - (uint)get_local_id(0); i < WORDS; i += step) {
        if (words[i] != i * seed) {
            atomic_inc(mismatches);
        }
    }
    if (get_local_id(0) == 0) {
        atomic_dec(mismatches);
    }
}
