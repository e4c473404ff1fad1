/* The low-level writers of kernel source. */
#include "codegen/emit.h"

#include "base/embedded.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern const tf_embedded_file tf_kernel_files[];

void tf_emit_file(tf_text *source, const char *name)
{
    const tf_embedded_file *file = tf_kernel_files;
    while (strcmp(file->name, name) != 0) {
        file++;
    }
    tf_text_add(source, "#line 1 \"kernels/%s\"\n%s\n", name, file->text);
}

void tf_emit_defines(tf_text *source, const tf_constant *constants, int count)
{
    for (int i = 0; i < count; i++) {
        tf_text_add(source,
                    constants[i].value < 0 ? "#define %s (%" PRId64 ")\n"
                                           : "#define %s %" PRId64 "\n",
                    constants[i].name, constants[i].value);
    }
}

void tf_emit_undefines(tf_text *source, size_t start, size_t end)
{
    for (size_t at = start; at < end && !source->failed;
         at += strcspn(source->data + at, "\n") + 1) {
        const char *line = source->data + at;
        if (tf_skip(&line, "#define ")) {
            char name[64]; /* A copy, since adding to the text may move it. */
            snprintf(name, sizeof name, "%.*s", (int)strcspn(line, " (\n"), line);
            tf_text_add(source, "#undef %s\n", name);
        }
    }
}

void tf_emit_scalar_types(tf_text *source, tunefft_precision precision)
{
    tf_text_add(source, precision == TUNEFFT_F64
                            ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                              "typedef double scalar_t;\ntypedef double2 pair_t;\n"
                            : "typedef float scalar_t;\ntypedef float2 pair_t;\n");
}

void tf_emit_scalar(tf_text *source, long double value, tunefft_precision precision)
{
    const bool is_f64 = precision == TUNEFFT_F64;
    const int digits = is_f64 ? 53 : 24;
    int exponent = 0;
    const double fraction = frexp(is_f64 ? (double)value : (double)(float)value, &exponent);
    tf_text_add(source, "%s0x%" PRIx64 "p%d%s", fraction < 0 ? "-" : "",
                (uint64_t)ldexp(fabs(fraction), digits), exponent - digits, is_f64 ? "" : "F");
}
