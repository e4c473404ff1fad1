/* Writes the two things that a kernel's source consists of: constants, and files of kernels/. */
#ifndef TF_CODEGEN_EMIT_H
#define TF_CODEGEN_EMIT_H

#include "codegen/codegen.h"

/* Its text lacks the last newline, so that a definition can be continued. */
typedef struct tf_source {
    tf_text text;
    tf_text undo; /* An #undef for each definition that still stands. */
    /* If not NULL, the values of constants go here, and the text says where to find them. */
    tf_description *description;
    int described;
} tf_source;

/* What a constant belongs to, as far as that applies. */
typedef struct tf_scope {
    const tf_launch *launch;
    const tf_facts *facts;
    const tf_callback *callbacks; /* By array. */
    const tf_pass *pass;
    int first_stage; /* The stages of a launch are numbered through. */
    tf_end end;
} tf_scope;

typedef struct tf_constant {
    const char *name;
    int64_t value;
    const char *meaning;
    void (*write)(tf_text *text, const tf_scope *scope); /* In place of a value. */
} tf_constant;

const char *tf_kernel_file(const char *name);
void tf_emit_file(tf_source *source, const char *name);

/* Starts a definition, whose name may end in parameters. */
tf_text *tf_define(tf_source *source, const char *format, ...) TF_PRINTF(2);
void tf_emit_constants(tf_source *source, const char *prefix, const tf_constant *constants,
                       int count, const tf_scope *scope);

/* Undefines all that was defined since `source->undo` had this length. */
void tf_undefine(tf_source *source, size_t mark);

/* Defines scalar_t and pair_t. */
void tf_emit_scalar_types(tf_source *source, tunefft_precision precision);

/* A floating-point literal that is exact, and the same in every locale. */
void tf_write_scalar(tf_text *text, double value, tunefft_precision precision);

/* Uses the source up. The caller frees `*text`. */
tunefft_status tf_source_finish(tf_source *source, char **text);

/* ---- constants.c, and the values that it takes from sides.c and callbacks.c ---- */

void tf_emit_launch_constants(tf_source *source, const tf_scope *scope);
void tf_emit_pass_constants(tf_source *source, tf_scope scope);
void tf_emit_stage_constants(tf_source *source, const tf_scope *scope, int index);
void tf_emit_radix_constants(tf_source *source, uint32_t radix, tunefft_precision precision);

typedef struct tf_side_steps {
    tf_format format; /* Of the elements in memory, which a view or a join may make others from. */
    bool joins;
    bool are_even;
    int64_t point, lane, fold, join;
} tf_side_steps;

tf_side_steps tf_side_steps_of(const tf_pass *pass, tf_end end);
void tf_describe_loops(const tf_shape *shape, tf_description *description);
void tf_write_loops(tf_text *text, const tf_scope *scope);
void tf_write_lane_stride(tf_text *text, const tf_scope *scope);
void tf_write_tile_stride(tf_text *text, const tf_scope *scope);
void tf_write_view_length(tf_text *text, const tf_scope *scope);
void tf_write_mirror_axes(tf_text *text, const tf_scope *scope);
void tf_write_axes(tf_text *text, const tf_scope *scope);
void tf_write_load(tf_text *text, const tf_scope *scope);
void tf_write_store(tf_text *text, const tf_scope *scope);
void tf_write_factor(tf_text *text, const tf_scope *scope);

/* ---- The parts of a program ---- */

/* The side of the launch that has the callback of this array, or NULL. That of the factor is the
 * input of the pass that multiplies. */
const tf_side *tf_side_with_callback(const tf_launch *launch, tf_array array);

/* Whether one of the launch's callbacks takes a tunefft_element. */
bool tf_takes_arguments(const tf_scope *scope);

/* Lists the program's parameters, and defines PARAMETERS and a stand-in for each that it lacks. */
void tf_emit_parameters(tf_source *source, const tf_scope *scope, tf_program *program);

/* What a general pass's kernel reads in place of constants. */
void tf_describe_pass(const tf_pass *pass, tf_description *description);

/* Fills TF_TABLE_SWEEPS of a general pass. The other two tables are those of Rader's algorithm. */
tunefft_status tf_fill_sweeps(const tf_pass *pass, const uint32_t *powers,
                              const uint32_t *logarithms, tf_sweep *sweeps);

/* All of a launch's source but its kernel function. */
void tf_emit_launch(tf_source *source, tf_scope scope);

/* Puts the user's callbacks before `ours`, and uses that up. */
tunefft_status tf_join_callbacks(tf_source *ours, const tf_scope *scope, char **text);

/* Gives each function of a file a name that ends in this number, until that is undefined. */
void tf_number_functions(tf_source *source, const char *file, int number);

/* Appends `ours` with `prefix` before each of its own names, and without comments or line markers,
 * so that it can share a program with the user's code. It is used up. */
void tf_emit_with_prefix(tf_text *text, tf_source *ours, const char *prefix);

#endif
