/* From source to a kernel: the OpenCL driver compiles it, CUDA assembles the PTX that comes out,
 * and the machine code goes to the cache on disk. HIP loads OpenCL's binary as it is.
 *
 * An image in the cache is the machine code, and then the kernel's `dynamic_bytes`. */
#include "base/numbers.h"
#include "runtime/native/native.h"
#include "runtime/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

typedef struct image {
    unsigned char *data;
    size_t bytes;
} image;

static tunefft_status make_image(const void *code, size_t bytes, uint32_t dynamic_bytes,
                                 image *made)
{
    *made = (image){malloc(bytes + sizeof dynamic_bytes), bytes + sizeof dynamic_bytes};
    if (!made->data) {
        return TF_OUT_OF_MEMORY();
    }
    memcpy(made->data, code, bytes);
    memcpy(made->data + bytes, &dynamic_bytes, sizeof dynamic_bytes);
    return TUNEFFT_OK;
}

static tunefft_status run_linker(const tf_native *state, void *linker, char *ptx,
                                 uint32_t dynamic_bytes, image *made)
{
    enum { INPUT_PTX = 1 };
    void *code = NULL;
    size_t bytes = 0;
    TF_TRY(TF_NATIVE(state, link_add, linker, INPUT_PTX, ptx, strlen(ptx) + 1, "tunefft", 0, NULL,
                     NULL));
    TF_TRY(TF_NATIVE(state, link_complete, linker, &code, &bytes));
    return make_image(code, bytes, dynamic_bytes, made);
}

static tunefft_status assemble(const tf_native *state, const tf_program *program, const char *ptx,
                               image *made)
{
    enum { MAX_REGISTERS = 0, ERROR_LOG = 5, ERROR_LOG_BYTES = 6 };
    char log[2048] = "";
    int options[] = {ERROR_LOG, ERROR_LOG_BYTES, MAX_REGISTERS};
    uintptr_t values[] = {(uintptr_t)log, sizeof log - 1, program->max_registers};
    char *edited = NULL;
    uint32_t dynamic_bytes = 0;
    void *linker = NULL;
    TF_TRY(tf_edit_ptx(ptx, state->overlaps_launches, &edited, &dynamic_bytes));
    tunefft_status status =
        TF_NATIVE(state, link_create, program->max_registers ? 3 : 2, options, values, &linker);
    if (status == TUNEFFT_OK) {
        status = run_linker(state, linker, edited, dynamic_bytes, made);
        TF_NATIVE_QUIETLY(state, link_destroy, linker);
    }
    free(edited);
    return status != TUNEFFT_OK && *log
               ? TF_FAIL(TUNEFFT_ERROR_BUILD, "%s: %s", tf_last_failure.message, log)
               : status;
}

/* The OpenCL driver shares its threads' contexts with CUDA, so the caller's is put back after it.
 */
static tunefft_status compile_with_opencl(const tf_runtime *runtime, const tf_program *program,
                                          image *binary)
{
    tf_native *state = runtime->state;
    tf_runtime *compiler = &state->compiler;
    void *current = NULL;
    const bool knows_current = state->call.get_current(&current) == 0;
    tunefft_status status = TUNEFFT_OK;
    tf_lock(&state->compiling);
    if (!compiler->launcher) {
        status =
            tf_opencl_open(&(tunefft_context_options){.device = runtime->device.device}, compiler);
        tf_log_line(&runtime->log, "opened OpenCL, to compile for %s", runtime->interface);
    }
    if (status == TUNEFFT_OK) {
        status = tf_opencl_compile(compiler, program, &binary->data, &binary->bytes);
    } else if (compiler->launcher) {
        compiler->launcher->close(compiler);
        compiler->launcher = NULL;
    }
    tf_unlock(&state->compiling);
    void *now = current;
    if (knows_current && state->call.get_current(&now) == 0 && now != current) {
        state->call.set_current(current);
    }
    return status;
}

static tunefft_status compile(const tf_runtime *runtime, const tf_program *program, image *made)
{
    const tf_native *state = runtime->state;
    image binary;
    TF_TRY(compile_with_opencl(runtime, program, &binary));
    const tunefft_status status = state->call.link_create
                                      ? assemble(state, program, (const char *)binary.data, made)
                                      : make_image(binary.data, binary.bytes, 0, made);
    free(binary.data);
    return status;
}

static tunefft_status load_image(const tf_native *state, const tf_program *program, image code,
                                 tf_native_kernel *kernel)
{
    enum { MAX_DYNAMIC_BYTES = 8, ALLOWS_LARGE_CLUSTERS = 14 };
    kernel->cluster = program->cluster;
    kernel->starts_early = state->overlaps_launches && program->may_start_early;
    memcpy(&kernel->dynamic_bytes, code.data + code.bytes - sizeof(uint32_t), sizeof(uint32_t));
    TF_TRY(TF_NATIVE(state, load_module, &kernel->module, code.data));
    tunefft_status status =
        TF_NATIVE(state, get_function, &kernel->function, kernel->module, program->name);
    if (status == TUNEFFT_OK && kernel->dynamic_bytes > 0) {
        status = TF_NATIVE(state, set_function_attribute, kernel->function, MAX_DYNAMIC_BYTES,
                           (int)kernel->dynamic_bytes);
    }
    if (status == TUNEFFT_OK && kernel->cluster > 1) {
        status =
            TF_NATIVE(state, set_function_attribute, kernel->function, ALLOWS_LARGE_CLUSTERS, 1);
    }
    if (status != TUNEFFT_OK) {
        TF_NATIVE_QUIETLY(state, unload_module, kernel->module);
    }
    return status;
}

static tunefft_status load(const tf_runtime *runtime, const tf_program *program,
                           tf_native_kernel *kernel)
{
    const tf_native *state = runtime->state;
    image code;
    if (tf_binary_cache_find(&state->disk, program->source, &code.data, &code.bytes)) {
        const tunefft_status status = load_image(state, program, code, kernel);
        free(code.data);
        if (status == TUNEFFT_OK || status == TUNEFFT_ERROR_MEMORY) {
            return status;
        }
        tf_log_line(&runtime->log, "the driver refused a cached binary; compiling again");
    }
    TF_TRY(compile(runtime, program, &code));
    const tunefft_status status = load_image(state, program, code, kernel);
    if (status == TUNEFFT_OK) {
        tf_binary_cache_save(&state->disk, program->source, code.data, code.bytes);
    }
    free(code.data);
    return status;
}

tunefft_status tf_native_load(const tf_runtime *runtime, const tf_program *program, void **kernel)
{
    tf_native_kernel *made = calloc(1, sizeof *made);
    const tunefft_status status = made ? load(runtime, program, made) : TF_OUT_OF_MEMORY();
    if (status != TUNEFFT_OK) {
        free(made);
        return status;
    }
    *kernel = made;
    return TUNEFFT_OK;
}

bool tf_native_has(const tf_runtime *runtime, const tf_program *program)
{
    const tf_native *state = runtime->state;
    return tf_binary_cache_has(&state->disk, program->source);
}

void tf_native_unload(const tf_runtime *runtime, void **kernel)
{
    const tf_native *state = runtime->state;
    if (*kernel) {
        TF_NATIVE_QUIETLY(state, unload_module, ((tf_native_kernel *)*kernel)->module);
        free(*kernel);
        *kernel = NULL;
    }
}
