/* Shuffles and accesses of whole vectors, for CPUs. */

/* Lane i of the result is lane INDEX(i, x) of a and b, laid end to end. */
#ifdef __clang__
/* The standard functions say the same, but PoCL's come apart into halves and single lanes. */
typedef real_t unaligned_t __attribute__((aligned(sizeof(scalar_t))));
#define SHUFFLE(a, b, INDEX, x) __builtin_shufflevector(a, b, EACH_LANE(INDEX, x))
#define LOAD_FROM(space, address) (*(space const unaligned_t *)(address))
#define STORE_TO(space, address, vector) (*(space unaligned_t *)(address) = (vector))
#else
#define SHUFFLE(a, b, INDEX, x) shuffle2(a, b, (mask_t)(EACH_LANE(INDEX, x)))
#define LOAD_FROM(space, address) JOIN(vload, LANES)(0, address)
#define STORE_TO(space, address, vector) JOIN(vstore, LANES)(vector, 0, address)
#endif
#define LOAD_VECTOR(address) LOAD_FROM(global, address)
#define STORE_VECTOR(address, vector) STORE_TO(global, address, vector)

/* Half storage goes only with single precision. */
#if IS_F64
#define LOAD_HALVES(address) ((real_t)0)
#else
#define LOAD_HALVES(address) JOIN(vload_half, LANES)(0, address)
#endif
#define STORE_HALVES(address, vector) JOIN(vstore_half, LANES)(vector, 0, address)

#define UNZIP(i, odd) (2 * (i) + (odd))
#define ZIP(i, high) ((i) % 2 * LANES + (i) / 2 + (high)*LANES / 2)
#define REVERSE(i, unused) (LANES - 1 - (i))
#define SHIFT_IN(i, unused) (LANES - 1 + (i))
#define LOWER(i, bit) ((i) & (bit) ? LANES + (i) - (bit) : (i))
#define UPPER(i, bit) ((i) & (bit) ? LANES + (i) : (i) + (bit))

/* The lane number and the vector number swap this bit. */
#define SWAP_BIT(vectors, bit)                                                                     \
    UNROLL                                                                                         \
    for (uint i = 0; i < LANES; i++) {                                                             \
        if ((bit) < LANES && (i & (bit)) == 0) {                                                   \
            const real_t a = (vectors)[i];                                                         \
            const real_t b = (vectors)[i + (bit)];                                                 \
            (vectors)[i] = SHUFFLE(a, b, LOWER, (bit) % LANES);                                    \
            (vectors)[i + (bit)] = SHUFFLE(a, b, UPPER, (bit) % LANES);                            \
        }                                                                                          \
    }

INLINE void transpose(real_t *vectors){SWAP_BIT(vectors, 8U) SWAP_BIT(vectors, 4U)
                                           SWAP_BIT(vectors, 2U) SWAP_BIT(vectors, 1U)}

/* The conjugates, last lane first. */
INLINE complex_t mirrored(const complex_t z)
{
    return make(SHUFFLE(z.re, z.re, REVERSE, 0), -SHUFFLE(z.im, z.im, REVERSE, 0));
}

INLINE complex_t load_pairs(global const scalar_t *address)
{
    const real_t a = LOAD_VECTOR(address);
    const real_t b = LOAD_VECTOR(address + LANES);
    return make(SHUFFLE(a, b, UNZIP, 0), SHUFFLE(a, b, UNZIP, 1));
}

/* Asks for `bytes` from this address on, which need not be valid, to be brought into L2. */
INLINE void prefetch_bytes(global const scalar_t *address, const uint bytes)
{
    UNROLL
    for (uint byte = 0; byte < bytes; byte += 64) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
        __builtin_prefetch((const void *)((size_t)address + byte), 0, 2);
#else
        (void)address;
#endif
    }
}

/* How many scalars one element takes up in each array. */
INLINE offset_t element_width(const int format)
{
    return format == TF_FORMAT_INTERLEAVED || format == TF_FORMAT_ADJACENT ? 2 : 1;
}
