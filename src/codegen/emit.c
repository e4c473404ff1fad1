/* The low-level writers of kernel source. */
#include "codegen/emit.h"

#include "base/embedded.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const tf_embedded_file tf_kernel_files[];

const char *tf_kernel_file(const char *name)
{
    const tf_embedded_file *file = tf_kernel_files;
    while (strcmp(file->name, name) != 0) {
        file++;
    }
    return file->text;
}

void tf_emit_file(tf_source *source, const char *name)
{
    tf_text_add(&source->text, "\n#line 1 \"kernels/%s\"\n%s", name, tf_kernel_file(name));
}

tf_text *tf_define(tf_source *source, const char *format, ...)
{
    char name[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    tf_text_add(&source->undo, "\n#undef %.*s", (int)strcspn(name, "("), name);
    tf_text_add(&source->text, "\n#define %s ", name);
    return &source->text;
}

void tf_emit_constants(tf_source *source, const char *prefix, const tf_constant *constants,
                       int count, const tf_scope *scope)
{
    for (const tf_constant *constant = constants; constant < constants + count; constant++) {
        if (source->description && constant->write) {
            continue;
        }
        tf_text *text = tf_define(source, "%s%s", prefix, constant->name);
        if (source->description) {
            assert(source->described < TF_DESCRIBED_CONSTANTS);
            source->description->constants[source->described] = constant->value;
            tf_text_add(text, "DESCRIBED(%d)", source->described++);
        } else if (constant->write) {
            constant->write(text, scope);
        } else {
            tf_text_add(text, constant->value < 0 ? "(%" PRId64 ")" : "%" PRId64, constant->value);
        }
        tf_text_add(text, " /* %s */", constant->meaning);
    }
}

void tf_undefine(tf_source *source, size_t mark)
{
    if (!source->undo.failed && source->undo.length > mark) {
        tf_text_add(&source->text, "%s", source->undo.data + mark);
        source->undo.data[source->undo.length = mark] = '\0';
    }
}

tunefft_status tf_source_finish(tf_source *source, char **text)
{
    tf_text_add(&source->text, "\n");
    source->text.failed = source->text.failed || source->undo.failed;
    free(source->undo.data);
    return tf_text_finish(&source->text, text);
}

void tf_emit_scalar_types(tf_source *source, tunefft_precision precision)
{
    tf_text_add(&source->text, precision == TUNEFFT_F64
                                   ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                                     "typedef double scalar_t;\ntypedef double2 pair_t;"
                                   : "typedef float scalar_t;\ntypedef float2 pair_t;");
}

void tf_write_scalar(tf_text *text, double value, tunefft_precision precision)
{
    const bool is_f64 = precision == TUNEFFT_F64;
    const int digits = is_f64 ? 53 : 24;
    int exponent = 0;
    const double fraction = frexp(is_f64 ? value : (double)(float)value, &exponent);
    tf_text_add(text, "%s0x%" PRIx64 "p%d%s", fraction < 0 ? "-" : "",
                (uint64_t)ldexp(fabs(fraction), digits), exponent - digits, is_f64 ? "" : "F");
}
