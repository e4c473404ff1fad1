/* What a general kernel finds in its tables. This file is both C and OpenCL C. */
#ifndef TF_KERNELS_DESCRIPTION_H
#define TF_KERNELS_DESCRIPTION_H

enum {
    TF_DESCRIBED_CONSTANTS = 128,
    TF_DESCRIBED_LOOPS = 15,
    /* The tables start with a description, in the room of this many complex numbers. The last of
     * them is the scale of a row in a ragged batch. */
    TF_DESCRIPTION_LENGTH = 256,
    TF_MAX_GENERAL_RADIX = 16,
    TF_CURSOR_BYTES = 64 /* The room for a slot's cursor_t in the tile. */
};

typedef struct tf_described_loop {
    tf_long length, is_per_batch, input_stride, output_stride, weight, is_digit;
} tf_described_loop;

typedef struct tf_description {
    tf_long constants[TF_DESCRIBED_CONSTANTS];
    tf_described_loop loops[TF_DESCRIBED_LOOPS];
} tf_description;

/* The task of the first five is a point, whose entry is its cell. The next two have a
 * tf_butterfly_entry, and the rest a tf_pair_entry. */
typedef enum tf_sweep_kind {
    TF_SWEEP_READ,
    TF_SWEEP_CHIRP,
    TF_SWEEP_FILTER,
    TF_SWEEP_TURN_BACK,
    TF_SWEEP_WRITE,
    TF_SWEEP_BUTTERFLIES,
    TF_SWEEP_TWIST,
    TF_SWEEP_HARTLEY,
    TF_SWEEP_TANGLE,
    TF_SWEEP_UNTANGLE,
    TF_SWEEP_FILTER_PAIRS
} tf_sweep_kind;

/* One step over a whole tile: the same tasks in each slot, with an entry for each. */
typedef struct tf_sweep {
    TF_ALIGNED(16) unsigned kind;
    unsigned tasks;   /* Of a slot. */
    unsigned entries; /* Where they start, in shorts from the sweep itself. */
    /* Neighbouring work-items take neighbouring slots, or else neighbouring tasks. The reciprocal
     * is 2^31 over the number of those, rounded up. */
    unsigned slots_first, reciprocal;
    /* For butterflies. */
    unsigned radix, cell_step, is_halved;
    unsigned twiddles_table, twiddle_row_step; /* Both are 0 in the first stage of an axis. */
} tf_sweep;

typedef struct tf_butterfly_entry {
    TF_ALIGNED(8) unsigned short first; /* Of its cells, which are `cell_step` apart. */
    unsigned short last, twiddle;
} tf_butterfly_entry;

/* The cells of bin k and of its mirror image, and the cell for what becomes of bin k. */
typedef struct tf_pair_entry {
    TF_ALIGNED(8) unsigned short low;
    unsigned short high, target, k;
} tf_pair_entry;

/* What one work-group does in a ragged batch: it is one of the groups of some row's own launch. */
typedef struct tf_part {
    tf_long tables;               /* Where that row's start. */
    tf_long input, output;        /* Its offsets, in scalars. */
    tf_long first_entry, entries; /* The slice of the batch. */
    tf_long group, groups;
} tf_part;

#endif
