/* Writes the two things that a kernel's source consists of: constants, and files of kernels/. */
#ifndef TF_CODEGEN_EMIT_H
#define TF_CODEGEN_EMIT_H

#include "plan/planner.h"

typedef struct tf_constant {
    const char *name;
    int64_t value;
} tf_constant;

void tf_emit_file(tf_text *source, const char *name);

void tf_emit_defines(tf_text *source, const tf_constant *constants, int count);

/* Undefines all that was defined between these two lengths of the text. */
void tf_emit_undefines(tf_text *source, size_t start, size_t end);

/* Defines scalar_t and pair_t. */
void tf_emit_scalar_types(tf_text *source, tunefft_precision precision);

/* A floating-point literal that is exact, and the same in every locale. */
void tf_emit_scalar(tf_text *source, long double value, tunefft_precision precision);

/* The types and constants that hold for the whole launch that starts with this pass. */
void tf_emit_launch_header(tf_text *source, const tf_pass *passes);

/* The constants of one pass. */
void tf_emit_pass_header(tf_text *source, const tf_pass *pass, int number);

/* Those of its two sides, which are a part of that. */
void tf_emit_sides(tf_text *source, const tf_pass *pass);

/* All of a launch's source but its kernel function. `callbacks` go by tf_end. */
void tf_emit_launch(tf_text *source, const tf_pass *passes, const tf_callback *callbacks);

/* The macros through which kernels/storage.cl calls the launch's callbacks, if it has any. */
void tf_emit_callback_calls(tf_text *source, const tf_pass *passes, const tf_callback *callbacks);

/* The user's source, and the names that those macros expect. */
void tf_emit_callback_sources(tf_text *source, const tf_pass *passes, const tf_callback *callbacks);

/* The end of a program with callbacks: see kernels/store_check.cl. */
void tf_emit_store_check(tf_text *source, const tf_pass *passes, const tf_callback *store);

/* Appends `text` with `prefix` before each of its own names, and without comments or line markers,
 * so that it can share a program with the user's code. `text` is used up. */
void tf_emit_with_prefix(tf_text *source, tf_text *text, const char *prefix);

#endif
