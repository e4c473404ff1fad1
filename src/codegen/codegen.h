/* What a pass needs on the device: the source of its kernel, and its tables. */
#ifndef TF_CODEGEN_CODEGEN_H
#define TF_CODEGEN_CODEGEN_H

#include "plan/planner.h"

#define TF_KERNEL_NAME "tunefft_pass"

/* What our names start with in a program that has callbacks. */
#define TF_RESERVED_PREFIX "tunefft_"

/* The program of the launch that starts with this pass, which the others of its chain follow in
 * memory: numbers in #defines, and files of kernels/ between them. `callbacks` go by tf_end. The
 * caller frees `*source`, here and below. */
tunefft_status tf_generate_source(const tf_pass *passes, const tf_callback *callbacks,
                                  char **source);

/* A program of nothing but one callback, from its first line on, and an empty kernel. */
tunefft_status tf_generate_callback_check(const tf_callback *callback, char **source);

/* The source of a snippet, for a pass between registers. */
tunefft_status tf_generate_snippet(const tf_pass *pass, const char *name, char **source);

/* kernels/filter.cl with the constants of a convolution. */
tunefft_status tf_generate_filter_callbacks(const tf_problem *problem, const tf_taps *taps,
                                            const tf_filter_order *order, char **source);

/* All tables in one block of the pass's precision, which the caller frees. It is never empty. */
tunefft_status tf_generate_tables(const tf_pass *pass, void **tables, size_t *bytes);

/* The size of that block, and what else computing it takes for a while. */
uint64_t tf_table_bytes(const tf_pass *pass);
uint64_t tf_table_workspace_bytes(const tf_pass *pass);

#endif
