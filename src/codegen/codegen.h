/* What a launch needs on the device: its program, and the tables of its passes. */
#ifndef TF_CODEGEN_CODEGEN_H
#define TF_CODEGEN_CODEGEN_H

#include "plan/planner.h"

/* What each pass may be given, in this order. */
typedef enum tf_parameter {
    TF_INPUT_RE,
    TF_INPUT_IM,
    TF_OUTPUT_RE,
    TF_OUTPUT_IM,
    TF_INPUT_DATA, /* Of a callback, or the table of listed columns. */
    TF_OUTPUT_DATA,
    TF_FILTER,
    TF_SCRATCH, /* For a chain's counters. */
    TF_TABLES,
    TF_NUMBERS,
    TF_SCALING,
    TF_CALLBACK_ARGUMENTS,
    TF_PARAMETER_COUNT
} tf_parameter;

typedef struct tf_program {
    char *source; /* Its owner frees it. All else follows from it, so it alone keys the caches. */
    const char *name; /* Of the kernel. */
    uint32_t work_items;
    uint32_t cluster;       /* Above 1, so many work-groups must start together. */
    uint32_t max_registers; /* 0 leaves them to the compiler. */
    /* Of what it reads through a read-only cache, no earlier launch has written anything. */
    bool may_start_early;
    bool takes[TF_MAX_CHAIN][TF_PARAMETER_COUNT];
} tf_program;

/* Numbers in #defines, and files of kernels/ between them. */
tunefft_status tf_generate_program(const tf_launch *launch, const tf_request *request,
                                   tf_program *program);

/* A program of nothing but one callback, from its first line on, and an empty kernel. */
tunefft_status tf_generate_callback_check(const tf_request *request, tf_array array,
                                          tf_program *program);

/* The source of a snippet, for a pass between registers. The caller frees it, here and below. */
tunefft_status tf_generate_snippet(const tf_pass *pass, const tf_facts *facts, const char *name,
                                   char **source);

/* kernels/callbacks/filter.cl with the constants of a convolution. Those that often change go
 * into the `description`, which the callbacks read as their data. With `is_general` all do. */
tunefft_status tf_generate_filter_callbacks(const tf_problem *problem, const tf_taps *taps,
                                            const tf_filter_order *order, bool is_general,
                                            tf_description *description, char **source);

/* Writes all tables into one block of zeros. Only a ragged batch looks at `row_scale`. */
tunefft_status tf_fill_tables(const tf_pass *pass, double row_scale, void *tables);

/* The size of that block, which is never 0, and what else computing it takes for a while. */
uint64_t tf_table_bytes(const tf_pass *pass);
uint64_t tf_table_workspace_bytes(const tf_pass *pass);

#endif
