/* In a general kernel the constants of a pass are read from its description. Their names stay, so
 * the files of io/ and math/ serve it as they are, wherever they have a location called `here`. */

#define DESCRIPTION ((global const tf_description *)here.tables)
#define DESCRIBED(number) ((offset_t)DESCRIPTION->constants[number])

/* These never vary: its axes continue each other in memory, and it is in no chain. */
#undef TWIDDLE_POWERS
#undef SLOT_WIDTH
#undef INPUT_CACHING
#undef OUTPUT_CACHING
#define TWIDDLE_POWERS (LANES == 1)
#define SLOT_WIDTH LANES
#define INPUT_CACHING TF_CACHING_NORMAL
#define OUTPUT_CACHING TF_CACHING_NORMAL
#define INPUT_AXES(AXIS) AXIS(1, 0, INPUT_STRIDE)
#define OUTPUT_AXES(AXIS) AXIS(1, 0, OUTPUT_STRIDE)
#define MIRROR_AXES(AXIS) AXIS(1)

/* Views and other storage are most of the code, so a pass without them has a kernel of its own. */
#if HAS_PLAIN_SIDES
#undef INPUT_VIEW
#undef OUTPUT_VIEW
#undef INPUT_STORAGE
#undef OUTPUT_STORAGE
#define INPUT_VIEW TF_VIEW_NONE
#define OUTPUT_VIEW TF_VIEW_NONE
#define INPUT_STORAGE TF_STORAGE_FULL
#define OUTPUT_STORAGE TF_STORAGE_FULL
#endif

#define LOOPS(LOOP)                                                                                \
    for (uint depth = 0; depth < (uint)LOOP_COUNT; depth++) {                                      \
        global const tf_described_loop *loop = DESCRIPTION->loops + depth;                         \
        LOOP(depth, (index_t)loop->length *(loop->is_per_batch ? batch : 1),                       \
             (offset_t)loop->input_stride, (offset_t)loop->output_stride, (index_t)loop->weight,   \
             loop->is_digit != 0)                                                                  \
    }

/* A general pass is never joined to another. */
#define INPUT_EXCHANGE 0
#define OUTPUT_EXCHANGE 0
