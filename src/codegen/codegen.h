/* What a pass needs on the device: the source of its kernel, and its tables. */
#ifndef TF_CODEGEN_CODEGEN_H
#define TF_CODEGEN_CODEGEN_H

#include "plan/pass.h"

#define TF_KERNEL_NAME "tunefft_pass"

/* The program of the launch that starts with this pass, which the others of its chain follow in
 * memory: numbers in #defines, and files of kernels/ between them. The caller frees `*source`. */
tunefft_status tf_generate_source(const tf_pass *passes, char **source);

/* All tables in one block of the pass's precision, which the caller frees. It is never empty. */
tunefft_status tf_generate_tables(const tf_pass *pass, void **tables, size_t *bytes);

#endif
