/* The plain kernels that a user puts around a dense transform. Every number is a literal, and reals
 * move in pairs.
 *
 * Expects: scalar_t and pair_t; COUNT, the elements of a launch; ON_CUDA, if CUDA starts it; and
 * what each kernel names. */

enum { GROUP = 256, PER_ITEM = 4 };

/* Under CUDA, the registers that OpenCL's own functions read are not set. */
static uint first_element(void)
{
#if ON_CUDA
    uint group;
    uint item;
    __asm__("mov.u32 %0, %%ctaid.x;" : "=r"(group));
    __asm__("mov.u32 %0, %%tid.x;" : "=r"(item));
    return group * (GROUP * PER_ITEM) + item;
#else
    return (uint)get_group_id(0) * (GROUP * PER_ITEM) + (uint)get_local_id(0);
#endif
}

#ifdef AXES
/* Copies a box from one array to another, and writes zeros where it visits more than the box.
 * AXES has, fastest first: the length that it visits, where the box's far end starts, and the
 * lengths of the box, of `to` and of `from`. If MAPPED is 1 or 2, `from` or `to` is a list of
 * PACKED elements, and `map` has each one's place there or -1. */
kernel void run(global pair_t *restrict to, global const pair_t *restrict from,
                global const int *restrict map)
{
    pair_t values[PER_ITEM];
    int targets[PER_ITEM];
#pragma unroll
    for (uint i = 0; i < PER_ITEM; i++) {
        const uint number = first_element() + i * GROUP;
        uint rest = number;
        int3 places = 0; /* In the box, in `to` and in `from`. */
        int3 steps = 1;
        bool is_held = number < COUNT;
#define ADD_AXIS(visited, start, held, to_length, from_length)                                     \
    {                                                                                              \
        const int3 lengths = (int3)(held, to_length, from_length);                                 \
        const int index = (int)(rest % (visited));                                                 \
        is_held = is_held && (index < (start) || index >= (visited) - (held) + (start));           \
        places += steps * (index < (start) ? (int3)index : index - (visited) + lengths);           \
        steps *= lengths;                                                                          \
        rest /= (visited);                                                                         \
    }
        AXES(ADD_AXIS)
        const int listed = MAPPED != 0 && is_held ? map[places.x] : 0;
        const int packed = listed >= 0 ? (int)rest * PACKED + listed : -1;
        const int source = MAPPED == 1 ? packed : (int)rest * steps.z + places.z;
        const int target = MAPPED == 2 ? packed : (int)rest * steps.y + places.y;
        values[i] = is_held && listed >= 0 ? from[source] : (pair_t)0;
        targets[i] = number < COUNT ? target : -1;
    }
#pragma unroll
    for (uint i = 0; i < PER_ITEM; i++) {
        if (targets[i] >= 0) {
            to[targets[i]] = values[i];
        }
    }
}
#else
/* Multiplies rows of ROW elements, which are PITCH apart, by SCALE and by a factor that repeats
 * after PERIOD. FACTOR is 0 for a real one on complex data, 1 on real data, and 2 for a complex
 * one. */
kernel void run(global pair_t *restrict data, global const scalar_t *restrict factor,
                global const int *restrict unused)
{
    (void)unused;
    pair_t values[PER_ITEM];
#pragma unroll
    for (uint i = 0; i < PER_ITEM; i++) {
        const uint number = min(first_element() + i * GROUP, COUNT - 1U);
        const pair_t z = data[number + number / ROW * (PITCH - ROW)] * SCALE;
        const pair_t h = FACTOR == 0 ? (pair_t)factor[number % PERIOD]
                                     : ((global const pair_t *)factor)[number % PERIOD];
        values[i] = FACTOR == 2 ? (pair_t)(z.x * h.x - z.y * h.y, z.x * h.y + z.y * h.x) : z * h;
    }
#pragma unroll
    for (uint i = 0; i < PER_ITEM; i++) {
        const uint number = first_element() + i * GROUP;
        if (number < COUNT) {
            data[number + number / ROW * (PITCH - ROW)] = values[i];
        }
    }
}
#endif
