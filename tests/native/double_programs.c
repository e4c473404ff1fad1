/* The functions behind double_programs.h, and the compiler that the library gets in tests. */
#define _GNU_SOURCE
#include "double_programs.h"

#include "runtime/native/native.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PROGRAMS = 32 };

static const char marker[] = "// source ";

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.
tunefft_status __wrap_tf_opencl_compile(const tf_runtime *runtime, const tf_program *program,
                                        unsigned char **binary, size_t *bytes);

tunefft_status __wrap_tf_opencl_compile(const tf_runtime *runtime, const tf_program *program,
                                        unsigned char **binary, size_t *bytes)
{
    (void)runtime;
    driver.compilations++;
    char *text = calloc(2 * strlen(program->source) + 256, 1);
    if (!text) {
        return TF_OUT_OF_MEMORY();
    }
    *bytes = (size_t)sprintf(
        text, "\n.address_size 64\n.entry k() { .shared .align 8 .b8 tile[%d]; }\n%s",
        driver.has_large_tiles ? 65536 : 8, marker);
    for (const char *at = program->source; *at; at++) {
        text[(*bytes)++] = (char)('a' + *at / 16);
        text[(*bytes)++] = (char)('a' + *at % 16);
    }
    ++*bytes;
    *binary = (unsigned char *)text;
    return TUNEFFT_OK;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

module double_build(cl_context opencl, const char *image)
{
    static struct {
        char *code;
        module built;
    } known[MAX_PROGRAMS], *next = known;
    const char *code = strstr(image, marker) + strlen(marker);
    for (int i = 0; known + i < next; i++) {
        if (strcmp(known[i].code, code) == 0) {
            return known[i].built;
        }
    }
    char *source = calloc(strlen(code) / 2 + 1, 1);
    for (size_t i = 0; code[2 * i]; i++) {
        source[i] = (char)(16 * (code[2 * i] - 'a') + code[2 * i + 1] - 'a');
    }
    REQUIRE(next < known + MAX_PROGRAMS);
    next->code = strdup(code);
    next->built = (module){clCreateProgramWithSource(opencl, 1, (const char **)&source, NULL, NULL),
                           strstr(source, "typedef double scalar_t"), source};
    /* With the library's own options, a driver finds what other tests have compiled. */
    REQUIRE(!clBuildProgram(next->built.program, 0, NULL, "-cl-std=CL1.2 -w", NULL, NULL));
    return next++->built;
}

/* Where the kernel's parameters are listed. Those of a pass are in a macro. */
static const char *find_parameters(const module *loaded)
{
    char start[64];
    snprintf(start, sizeof start, "void %s(", loaded->name);
    const char *before = strcmp(loaded->name, "tunefft_pass") == 0 ? "PARAMETERS global" : start;
    const char *found = strstr(loaded->source, before);
    REQUIRE(found);
    return found + strlen(before);
}

static size_t value_bytes(const char *type, bool is_f64)
{
    if (strstr(type, "arguments_t")) {
        return is_f64 ? sizeof(TF_ARGUMENTS(double)) : sizeof(TF_ARGUMENTS(float));
    }
    if (strstr(type, "factors_t")) {
        return is_f64 ? sizeof(TF_FACTORS(double)) : sizeof(TF_FACTORS(float));
    }
    return strstr(type, "tf_numbers") ? sizeof(tf_numbers) : sizeof(uint64_t);
}

void double_run(cl_command_queue queue, const module *loaded, size_t groups, size_t work_items,
                void **values)
{
    cl_kernel kernel = clCreateKernel(loaded->program, loaded->name, NULL);
    cl_uint count = 0;
    cl_int error = clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    const char *parameter = find_parameters(loaded);
    for (cl_uint i = 0; i < count; i++) {
        char type[128];
        const size_t length = strcspn(parameter, i + 1 < count ? "," : ")\n");
        snprintf(type, sizeof type, "%.*s", (int)length, parameter);
        parameter += length + strspn(parameter + length, ", \n");
        const size_t bytes = value_bytes(type, loaded->is_f64);
        error |= strchr(type, '*') ? LOADER(cl_int, "clSetKernelArgSVMPointer", cl_kernel, cl_uint,
                                            void *)(kernel, i, *(void **)values[i])
                                   : clSetKernelArg(kernel, i, bytes, values[i]);
    }
    const size_t size = groups * work_items;
    if (!driver.is_idle || strcmp(loaded->name, "tunefft_pass") != 0) {
        error |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &work_items, 0, NULL, NULL);
        error |= clFinish(queue);
    }
    clReleaseKernel(kernel);
    REQUIRE(error == CL_SUCCESS);
}
