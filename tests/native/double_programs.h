/* How the double builds and runs programs on the real OpenCL device. */
#ifndef TESTS_NATIVE_DOUBLE_PROGRAMS_H
#define TESTS_NATIVE_DOUBLE_PROGRAMS_H

#include "double.h"
#include "tunefft.h"

#include <dlfcn.h>
#include <stdlib.h>

#define LOADER(result, name, ...) (__extension__(result(*)(__VA_ARGS__)) dlsym(RTLD_DEFAULT, name))
#define REQUIRE(condition) ((condition) ? (void)0 : (double_fail(#condition), abort()))

typedef struct module {
    cl_program program;
    bool is_f64;
    const char *source;
    char name[32];
    int allowed_bytes;
} module;

module double_build(cl_context opencl, const char *image);
void double_run(cl_command_queue queue, const module *loaded, size_t groups, size_t work_items,
                void **values);

#endif
