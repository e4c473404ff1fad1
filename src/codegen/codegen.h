/* What a launch needs on the device: its program, and the tables of its passes. */
#ifndef TF_CODEGEN_CODEGEN_H
#define TF_CODEGEN_CODEGEN_H

#include "plan/planner.h"

/* It needs kernels/shared.h first. */
#include "kernels/general/description.h"

/* What each pass may be given, in this order. */
typedef enum tf_parameter {
    TF_INPUT_RE,
    TF_INPUT_IM,
    TF_OUTPUT_RE,
    TF_OUTPUT_IM,
    TF_INPUT_DATA, /* Of a callback. */
    TF_OUTPUT_DATA,
    TF_FILTER,
    TF_SCRATCH, /* For a chain's counters. */
    TF_TABLES,
    TF_NUMBERS,
    TF_SCALING,
    TF_PARAMETER_COUNT
} tf_parameter;

typedef struct tf_program {
    char *source; /* Its owner frees it. All else follows from it, so it alone keys the caches. */
    const char *name; /* Of the kernel. */
    uint32_t work_items;
    uint32_t max_registers; /* 0 leaves them to the compiler. */
    bool takes[TF_MAX_CHAIN][TF_PARAMETER_COUNT];
} tf_program;

/* Numbers in #defines, and files of kernels/ between them. */
tunefft_status tf_generate_program(const tf_launch *launch, const tf_request *request,
                                   tf_program *program);

/* A program of nothing but one callback, from its first line on, and an empty kernel. */
tunefft_status tf_generate_callback_check(const tf_callback *callback, tf_program *program);

/* The source of a snippet, for a pass between registers. The caller frees it, here and below. */
tunefft_status tf_generate_snippet(const tf_pass *pass, const tf_facts *facts, const char *name,
                                   char **source);

/* kernels/callbacks/filter.cl with the constants of a convolution. If there is a `description`,
 * they go there, and the callbacks read it as their data. */
tunefft_status tf_generate_filter_callbacks(const tf_problem *problem, const tf_taps *taps,
                                            const tf_filter_order *order,
                                            tf_description *description, char **source);

/* All tables in one block of the pass's precision, which the caller frees. It is never empty. */
tunefft_status tf_generate_tables(const tf_pass *pass, void **tables, size_t *bytes);

/* The size of that block, and what else computing it takes for a while. */
uint64_t tf_table_bytes(const tf_pass *pass);
uint64_t tf_table_workspace_bytes(const tf_pass *pass);

#endif
