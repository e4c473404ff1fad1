/* What a chain of passes needs beyond OpenCL C: control over caches, and a way for one work-group
 * to wait for another. The planner uses the second only on devices that are known to allow it. */

#if USES_PTX

#if IS_F64
#define PTX_ONE(operation) operation ".f64"
#define PTX_PAIR(operation) operation ".v2.f64"
#define PTX_SCALAR "d"
#else
#define PTX_ONE(operation) operation ".f32"
#define PTX_PAIR(operation) operation ".v2.f32"
#define PTX_SCALAR "f"
#endif

#define PTX_LOAD(operation)                                                                        \
    __asm__ volatile(PTX_PAIR(operation) " {%0, %1}, [%2];"                                        \
                     : "=" PTX_SCALAR(re), "=" PTX_SCALAR(im)                                      \
                     : "l"(address))

INLINE pair_t read_pair(global const pair_t *address, const int caching)
{
    if (caching == TF_CACHING_NORMAL) {
        return *address;
    }
    scalar_t re;
    scalar_t im;
    if (caching == TF_CACHING_STREAM) {
        PTX_LOAD("ld.global.cs");
    } else {
        PTX_LOAD("ld.global.cg");
    }
    return (pair_t)(re, im);
}

INLINE void write_pair(global pair_t *address, const pair_t z, const int caching)
{
    if (caching == TF_CACHING_STREAM) {
        __asm__ volatile(PTX_PAIR("st.global.cs") " [%0], {%1, %2};" ::"l"(address),
                         PTX_SCALAR(z.x), PTX_SCALAR(z.y));
    } else {
        *address = z;
    }
}

#define MAX_POLLS ((ulong)1 << 26U)

/* Acquiring and releasing order the data around a counter, and take time. */
INLINE uint read_counter(global uint *counter, const bool acquires)
{
    uint count;
    if (acquires) {
        __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                         : "=r"(count)
                         : "l"(counter)
                         : "memory");
    } else {
        __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                         : "=r"(count)
                         : "l"(counter)
                         : "memory");
    }
    return count;
}

INLINE void raise_counter(global uint *counter, const bool releases)
{
    if (releases) {
        __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
    } else {
        __asm__ volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
    }
}

INLINE void abort_launch(void)
{
    __asm__ volatile("trap;");
}

#else

INLINE pair_t read_pair(global const pair_t *address, const int caching)
{
    (void)caching;
    return *address;
}

INLINE void write_pair(global pair_t *address, const pair_t z, const int caching)
{
    (void)caching;
    *address = z;
}

#define MAX_POLLS ((ulong)1 << 33U)

INLINE uint read_counter(global uint *counter, const bool acquires)
{
    (void)acquires;
    const uint count = atomic_cmpxchg(counter, 0, 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return count;
}

INLINE void raise_counter(global uint *counter, const bool releases)
{
    (void)releases;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(counter);
}

#define abort_launch __builtin_trap

#endif
