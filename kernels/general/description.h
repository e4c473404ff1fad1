/* What a general kernel finds at the start of its tables. This file is both C and OpenCL C. */
#ifndef TF_KERNELS_DESCRIPTION_H
#define TF_KERNELS_DESCRIPTION_H

enum { TF_DESCRIBED_CONSTANTS = 96, TF_DESCRIBED_LOOPS = 15, TF_DESCRIBED_STAGES = 14 };

typedef struct tf_described_loop {
    tf_long length, is_per_batch, input_stride, output_stride, weight, is_digit;
} tf_described_loop;

typedef struct tf_described_stage {
    tf_long radix, span, twiddles_table;
} tf_described_stage;

typedef struct tf_description {
    tf_long constants[TF_DESCRIBED_CONSTANTS];
    tf_described_loop loops[TF_DESCRIBED_LOOPS];
    tf_described_stage stages[TF_DESCRIBED_STAGES];
} tf_description;

#endif
