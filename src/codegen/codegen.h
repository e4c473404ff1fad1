/* What a pass needs on the device: the source of its kernel, and its tables. */
#ifndef TF_CODEGEN_CODEGEN_H
#define TF_CODEGEN_CODEGEN_H

#include "plan/pass.h"

#define TF_KERNEL_NAME "tunefft_pass"

/* Numbers in #defines, and files of kernels/ between them. The caller frees `*source`. */
tunefft_status tf_generate_source(const tf_pass *pass, char **source);

/* All tables in one block of the pass's precision, which the caller frees. It is never empty. */
tunefft_status tf_generate_tables(const tf_pass *pass, void **tables, size_t *bytes);

#endif
