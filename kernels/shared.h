/* What the host and the kernels must agree on. This file is both C and OpenCL C. */
#ifndef TF_KERNELS_SHARED_H
#define TF_KERNELS_SHARED_H

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_VERSION__)
typedef long tf_long;
#define TF_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define TF_ALWAYS_INLINE inline __attribute__((__always_inline__))
#else
/* The host has TF_ALWAYS_INLINE from base/compiler.h. */
typedef long long tf_long;
#define TF_ALIGNED(bytes) _Alignas(bytes)
#endif

typedef enum tf_format {
    TF_FORMAT_INTERLEAVED, /* The imaginary part follows the real part, and the pair is aligned. */
    TF_FORMAT_ADJACENT,    /* Two neighbours of a real array, which may or may not be aligned. */
    TF_FORMAT_SEPARATE,    /* The imaginary parts have a pointer of their own. */
    TF_FORMAT_REAL         /* There are no imaginary parts. */
} tf_format;

/* How the elements of a side are reached: see io/storage.cl. */
typedef enum tf_storage {
    TF_STORAGE_FULL,
    TF_STORAGE_F16,
    TF_STORAGE_LISTED, /* In full precision, where a table says. */
    TF_STORAGE_CALLBACK,
    TF_STORAGE_REGISTERS /* Those of the user's kernel, in a snippet. */
} tf_storage;

/* How the elements of a transform are made up from those of a side: see io/views.cl. */
typedef enum tf_view_kind {
    TF_VIEW_NONE,
    TF_VIEW_PADDED,
    TF_VIEW_TYPE_1,
    TF_VIEW_TYPE_2,
    TF_VIEW_TYPE_3,
    TF_VIEW_TYPE_4,
    TF_VIEW_HARTLEY,
    TF_VIEW_TO_HALFCOMPLEX,
    TF_VIEW_FROM_HALFCOMPLEX
} tf_view_kind;

/* What a stage does to each value as it reads or writes it: see stages/maps.cl. */
typedef enum tf_map {
    TF_MAP_NONE,
    TF_MAP_CHIRP,
    TF_MAP_HARTLEY,
    TF_MAP_PERMUTE,
    TF_MAP_UNPERMUTE
} tf_map;

/* What a pass that convolves multiplies by: see math/filters.cl. */
typedef enum tf_factor {
    TF_FACTOR_OWN, /* A spectrum in the order that suits the pass. The rest are a tunefft_factor. */
    TF_FACTOR_REAL,
    TF_FACTOR_COMPLEX,
    TF_FACTOR_FUNCTION
} tf_factor;

typedef enum tf_caching {
    TF_CACHING_NORMAL,
    TF_CACHING_STREAM, /* Touched once: it should leave the cache first. */
    TF_CACHING_SHARED, /* Written by another work-group of this launch: only L2 has it. */
    TF_CACHING_LOCAL   /* It stays in local memory, between joined passes. */
} tf_caching;

/* A GPU loads this many pairs of bins at a time: see gpu/stage.cl. */
enum { TF_TANGLED_ROUNDS = 6 };

enum { TF_MAX_AXES = 9 };

/* Each argument adds to the time of a launch, so a pass gets its numbers in two structs. */
typedef struct tf_numbers {
    tf_long input_offsets[2]; /* In scalars, of the real and of the imaginary parts. */
    tf_long output_offsets[2];
    tf_long distances[2];    /* Of a batch with gaps: see tf_shape_has_loose_batch(). */
    tf_long view_lengths[2]; /* Of a convolution's padded sides. */
    tf_long batch;
    tf_long slot_count; /* 0 in a launch that is only to show that the kernel starts. */
    tf_long filter_offset;
    tf_long first_tile;
    tf_long repeat; /* Counts the launches of a pass that is repeated. */
    tf_long chunk_count;
    tf_long counter_offset; /* Negative if the passes of a chain are launched one by one. */
    tf_long
        stale_counters[2]; /* The start and the end of those that it clears for a later launch. */
    tf_long is_ragged;     /* The tables start with a tf_part for each work-group. */
} tf_numbers;

/* A sign of -1 conjugates. The output's real and imaginary parts each have a scale. */
#define TF_FACTORS(scalar)                                                                         \
    struct {                                                                                       \
        scalar input_sign, filter_scale, real_scale, imag_scale;                                   \
    }

/* What only the user's callbacks need: each side's lowest index, and the launch's scalars. */
#define TF_ARGUMENTS(scalar)                                                                       \
    struct {                                                                                       \
        tf_long origins[2];                                                                        \
        scalar scalars[8];                                                                         \
    }

/* One side of the tuner's data: see tuner/testbed.cl. */
typedef struct tf_test_side {
    tf_long elements, transform_elements, period, run, origin;
    tf_long imag_shift; /* From the real part, in the buffer of imaginary parts. */
    tf_long is_real, is_half, has_signal_factor, has_filter_factor;
    tf_long axis_count, lengths[TF_MAX_AXES], strides[TF_MAX_AXES]; /* Fastest first, in scalars. */
} tf_test_side;

typedef struct tf_butterfly {
    unsigned k;
    unsigned first_read;
    unsigned first_write;
} tf_butterfly;

/* The index mapping of stages/butterflies.cl. A stage that convolves ends as the first stage of the
 * second transform, with a span of 1. */
static TF_ALWAYS_INLINE tf_butterfly tf_place_butterfly(unsigned number, unsigned points,
                                                        unsigned length, unsigned inner,
                                                        unsigned radix, unsigned span,
                                                        int is_halved, int convolves)
{
    const unsigned used = is_halved ? (span + 1) / 2 : span;
    const unsigned blocks = length / (span * radix);
    const unsigned outer = points > length * inner ? number / (inner * used * blocks) : 0;
    const unsigned j = number / inner - outer * (used * blocks);
    const unsigned block = blocks > 1 ? j / used : 0;
    const unsigned k = j - block * used;
    const unsigned written = convolves ? j * radix : block * span * radix + k;
    const unsigned read = is_halved ? block * span + k : j;
    const tf_butterfly butterfly = {k, (outer * length + read) * inner + number % inner,
                                    (outer * length + written) * inner + number % inner};
    return butterfly;
}

#endif
