/* What the host tells a kernel at each launch, and the words that its constants are written in.
 *
 * Expects: WORK_ITEMS; HAS_PLANES, HAS_FILTER and HAS_CALLBACK, if some pass has a planar side, the
 * user's filter or a callback; LOAD_MEMORY and STORE_MEMORY, the callbacks' local memory in units
 * of a ulong16; MAX_REGISTERS, if the compiler has been given such a limit, else 0; SIMD_WIDTH, if
 * it is to be asked for one, else 0.
 */

enum {
    FORMAT_INTERLEAVED, /* The imaginary part follows the real part, and the pair is aligned. */
    FORMAT_ADJACENT,    /* Two neighbours of a real array, which may or may not be aligned. */
    FORMAT_SEPARATE,    /* The imaginary parts have a pointer of their own. */
    FORMAT_REAL         /* There are no imaginary parts. */
};

/* How the elements of a side are reached: see storage.cl. */
enum { STORAGE_FULL, STORAGE_F16, STORAGE_CALLBACK, STORAGE_REGISTERS };

/* How the elements of a transform are made up from those of a side: see views.cl. */
enum {
    VIEW_NONE,
    VIEW_PADDED,
    VIEW_TYPE_1,
    VIEW_TYPE_2,
    VIEW_TYPE_3,
    VIEW_TYPE_4,
    VIEW_HARTLEY,
    VIEW_TO_HALFCOMPLEX,
    VIEW_FROM_HALFCOMPLEX
};

/* What a stage does to each value as it reads or writes it: see maps.cl. */
enum { MAP_NONE, MAP_CHIRP, MAP_HARTLEY, MAP_PERMUTE, MAP_UNPERMUTE };

/* A side that is no ordinary array of scalar_t. */
typedef struct {
    global void *re; /* The starts of the buffers. */
    global void *im;
    long offset;     /* Of the site, in scalars. */
    long imag_shift; /* From there to its offset in the imaginary plane. */
    offset_t number; /* The part of an element's number in a view that the site gives. */
    global void *data;
    local void *memory;
    pair_t *registers;
} port_t;

/* What all the work on one slot needs. Whatever a pass does not use is optimised away. */
typedef struct {
    global const scalar_t *input_re;
    global const scalar_t *input_im;
    global scalar_t *output_re;
    global scalar_t *output_im;
    port_t input;
    port_t output;
    TABLE const pair_t *tables;
    TABLE const pair_t *filter;
    scalar_t filter_scale;
    scalar_t input_sign; /* Of the imaginary parts: -1 conjugates. */
    pair_t output_scale; /* Of the real and of the imaginary parts. */
    bool is_aligned;     /* Whether the neighbours of FORMAT_ADJACENT can move as one pair_t. */
    index_t position;
    uint lanes; /* How many lanes hold a transform. */
    uint slot;
} site_t;

/* What one launch is to do in one pass. */
typedef struct {
    site_t origin; /* The site of transform 0. */
    index_t batch;
    index_t slot_end;
    uint round; /* Counts the launches of a pass that is repeated. */
} call_t;

/* NVIDIA's compiler ignores a limit on registers in a kernel that declares its work-group size. */
#if MAX_REGISTERS > 0
#define KERNEL kernel
#elif SIMD_WIDTH > 0
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1)))                                 \
    __attribute__((intel_reqd_sub_group_size(SIMD_WIDTH)))
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1)))
#endif

/* A kernel has these parameters once for each of its passes. src/runtime/arguments.c sets them.
 * Each one adds to the time of a launch, so numbers travel in vectors:
 *
 *     numbers   four offsets, the batch, the slots, the round or the filter's offset, and the
 *               first tile or the chunks
 *     factors   the input's sign, the filter's scale, and the output's scale in z and w
 */
#if HAS_PLANES
#define PLANES(pass) global const scalar_t *input_im_##pass, global scalar_t *output_im_##pass,
#define IMAGINARY(side, pass) side##_im_##pass
#else
#define PLANES(pass)
#define IMAGINARY(side, pass) side##_re_##pass
#endif

#if HAS_FILTER
#define FILTER_PARAMETER(pass) global const pair_t *restrict filter_##pass,
#define FILTER(pass) (filter_##pass + numbers_##pass.s6)
#else
#define FILTER_PARAMETER(pass)
#define FILTER(pass) 0
#endif

#if HAS_CALLBACK
#define CALLBACK_PARAMETERS(pass) global void *input_data_##pass, global void *output_data_##pass,
#define CALLBACK_FIELDS(side, pass) .data = side##_data_##pass, .memory = side##_memory
#define CALLBACK_MEMORY                                                                            \
    local ulong16 input_memory[LOAD_MEMORY];                                                       \
    local ulong16 output_memory[STORE_MEMORY];
#else
#define CALLBACK_PARAMETERS(pass)
#define CALLBACK_FIELDS(side, pass)
#define CALLBACK_MEMORY
#endif

#define PARAMETERS(pass)                                                                           \
    global const scalar_t *input_re_##pass, global scalar_t *output_re_##pass,                     \
        PLANES(pass) FILTER_PARAMETER(pass) CALLBACK_PARAMETERS(pass)                              \
            global const pair_t *restrict tables_##pass,                                           \
        const long8 numbers_##pass, const quad_t factors_##pass

#define PORT(side, pass, offsets)                                                                  \
    {                                                                                              \
        .re = (global void *)side##_re_##pass, .im = (global void *)IMAGINARY(side, pass),         \
        .offset = (offsets).x, .imag_shift = (offsets).y - (offsets).x,                            \
        CALLBACK_FIELDS(side, pass)                                                                \
    }

#define CALL(pass)                                                                                 \
    ((call_t){.origin = {.input_re = input_re_##pass + numbers_##pass.s0,                          \
                         .input_im = IMAGINARY(input, pass) + numbers_##pass.s1,                   \
                         .output_re = output_re_##pass + numbers_##pass.s2,                        \
                         .output_im = IMAGINARY(output, pass) + numbers_##pass.s3,                 \
                         .input = PORT(input, pass, numbers_##pass.s01),                           \
                         .output = PORT(output, pass, numbers_##pass.s23),                         \
                         .tables = tables_##pass,                                                  \
                         .filter = FILTER(pass),                                                   \
                         .filter_scale = factors_##pass.y,                                         \
                         .input_sign = factors_##pass.x,                                           \
                         .output_scale = factors_##pass.zw},                                       \
              .batch = (index_t)numbers_##pass.s4,                                                 \
              .slot_end = (index_t)numbers_##pass.s5,                                              \
              .round = (uint)numbers_##pass.s6})

INLINE site_t shifted(site_t site, const long input, const long output, const index_t position)
{
    site.input_re += input;
    site.input_im += input;
    site.output_re += output;
    site.output_im += output;
    site.input.offset += input;
    site.output.offset += output;
    site.position += position;
    return site;
}

/* The same site, with its alignment as a constant: one branch then serves many accesses. */
INLINE site_t with_alignment(site_t site, const bool is_aligned)
{
    site.is_aligned = is_aligned;
    return site;
}

/* The last tile may be partly empty. */
INLINE bool is_occupied(const call_t call, const index_t first_slot, const uint slot)
{
    return first_slot + slot < call.slot_end;
}
