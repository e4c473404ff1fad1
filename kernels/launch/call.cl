/* What the host tells a kernel at each launch. src/codegen/parameters.c lists the PARAMETERS. */

typedef TF_FACTORS(scalar_t) factors_t;
typedef TF_ARGUMENTS(scalar_t) arguments_t;

/* More about a side, mostly for one that is no ordinary array of scalar_t. */
typedef struct {
    global void *re; /* The starts of the buffers. */
    global void *im;
    long start;        /* The offset that the host has given, in scalars, */
    long offset;       /* and that of the location. */
    long imag_shift;   /* From there to its offset in the imaginary plane. */
    offset_t number;   /* The part of an element's number in a view that the location gives. */
    offset_t distance; /* These two are no literals, so that one kernel serves any value. */
    offset_t view_length;
    global void *data;
    local void *memory; /* A callback's, or that in which joined passes meet. */
    pair_t *registers;
} accessor_t;

/* What all the work on one slot needs. Whatever a pass does not use is optimised away. */
typedef struct {
    global const scalar_t *input_re;
    global const scalar_t *input_im;
    global scalar_t *output_re;
    global scalar_t *output_im;
    accessor_t input;
    accessor_t output;
    TABLE const pair_t *tables;
    TABLE const pair_t *filter;
    long filter_start;
    scalar_t filter_scale;
    scalar_t input_sign; /* Of the imaginary parts: -1 conjugates. */
    pair_t output_scale; /* Of the real and of the imaginary parts. */
    bool is_aligned;     /* Whether the neighbours of TF_FORMAT_ADJACENT can move as one pair_t. */
    index_t position;
    uint lanes; /* How many lanes hold a transform. */
    uint slot;
#if TAKES_ARGUMENTS
    arguments_t arguments;
#endif
} location_t;

/* What one launch is to do in one pass. */
typedef struct {
    location_t origin; /* The location of transform 0. */
    index_t batch;
    index_t slot_end;
    uint repeat;
} call_t;

/* A slot number on its way through the loops: see io/location.cl. */
typedef struct {
    index_t rest;
    offset_t input;
    offset_t output;
    offset_t input_number;
    offset_t output_number;
    index_t position;
    uint lanes;
} cursor_t;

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

/* PoCL 7 puts barriers of its own into loops that all work-items share. If one lies under a
 * condition, it runs a lone work-item twice. Behind this test no loop looks shared to it. A kernel
 * that has barriers must not ask, since they would come under a condition themselves. */
INLINE bool is_second_of_one(void)
{
    return WORK_ITEMS == 1 && (LOOPS_OVER_TILES || IS_GENERAL) && get_local_id(0) > 0;
}

#define ACCESSOR(side, pass, offsets, end)                                                         \
    {                                                                                              \
        .re = (global void *)side##_re_##pass, .im = (global void *)side##_im_##pass,              \
        .start = (offsets)[0], .offset = (offsets)[0], .imag_shift = (offsets)[1] - (offsets)[0],  \
        .distance = (offset_t)numbers_##pass.distances[end],                                       \
        .view_length = (offset_t)numbers_##pass.view_lengths[end], .data = side##_data_##pass,     \
        .memory = side##_memory                                                                    \
    }

#if TAKES_ARGUMENTS
#define ARGUMENTS(pass) .arguments = arguments_##pass
#else
#define ARGUMENTS(pass)
#endif

#define CALL(pass)                                                                                 \
    ((call_t){                                                                                     \
        .origin = {.input_re = input_re_##pass + numbers_##pass.input_offsets[0],                  \
                   .input_im = input_im_##pass + numbers_##pass.input_offsets[1],                  \
                   .output_re = output_re_##pass + numbers_##pass.output_offsets[0],               \
                   .output_im = output_im_##pass + numbers_##pass.output_offsets[1],               \
                   .input = ACCESSOR(input, pass, numbers_##pass.input_offsets, 0),                \
                   .output = ACCESSOR(output, pass, numbers_##pass.output_offsets, 1),             \
                   .tables = tables_##pass,                                                        \
                   .filter = (TABLE const pair_t *)filter_##pass,                                  \
                   .filter_start = numbers_##pass.filter_offset,                                   \
                   .filter_scale = factors_##pass.filter_scale,                                    \
                   .input_sign = factors_##pass.input_sign,                                        \
                   .output_scale = (pair_t)(factors_##pass.real_scale, factors_##pass.imag_scale), \
                   ARGUMENTS(pass)},                                                               \
        .batch = (index_t)numbers_##pass.batch,                                                    \
        .slot_end = (index_t)numbers_##pass.slot_count,                                            \
        .repeat = (uint)numbers_##pass.repeat})

#if HAS_CALLBACK
#define CALLBACK_MEMORY                                                                            \
    local ulong16 input_memory[INPUT_CALLBACK_MEMORY];                                             \
    local ulong16 output_memory[OUTPUT_CALLBACK_MEMORY];
#else
#define CALLBACK_MEMORY                                                                            \
    local void *const input_memory = 0;                                                            \
    local void *const output_memory = 0;
#endif

INLINE location_t shifted(location_t here, const long input, const long output,
                          const index_t position)
{
    here.input_re += input;
    here.input_im += input;
    here.output_re += output;
    here.output_im += output;
    here.input.offset += input;
    here.output.offset += output;
    here.position += position;
    return here;
}

/* The same location, with its alignment as a constant: one branch then serves many accesses. */
INLINE location_t with_alignment(location_t here, const bool is_aligned)
{
    here.is_aligned = is_aligned;
    return here;
}

/* The last tile may be partly empty. */
INLINE bool is_occupied(const call_t call, const index_t first_slot, const uint slot)
{
    return first_slot + slot < call.slot_end;
}
