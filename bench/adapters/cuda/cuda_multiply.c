/* Runs cuda_multiply.ptx through the CUDA driver, which is loaded only here so that the program
 * starts on machines without one. */
#include "cuda_multiply.h"

#include "adapters/loader.h"
#include "cuda_memory.h"

#include <cuda.h>
#include <dlfcn.h>

extern const char *const tf_multiply_source_text;

enum { BLOCK_THREADS = 256 };

static struct {
    __typeof__(cuModuleLoadData) *load_module;
    __typeof__(cuModuleGetFunction) *get_function;
    __typeof__(cuLaunchKernel) *launch;
} driver;

static CUfunction kernel;

static row_status translate(CUresult code, const char *call)
{
    return code == CUDA_SUCCESS ? ROW_OK : note(ROW_FAILED, "%s gave error %d", call, (int)code);
}

row_status cuda_multiply_load(void)
{
    if (kernel) {
        return ROW_OK;
    }
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        return note(ROW_FAILED, "cannot load the CUDA driver: %s", dlerror());
    }
    TRY(find_function(library, "cuModuleLoadData", &driver.load_module));
    TRY(find_function(library, "cuModuleGetFunction", &driver.get_function));
    TRY(find_function(library, "cuLaunchKernel", &driver.launch));
    CUmodule module = NULL;
    TRY(translate(driver.load_module(&module, tf_multiply_source_text), "cuModuleLoadData"));
    return translate(driver.get_function(&kernel, module, "multiply"), "cuModuleGetFunction");
}

row_status cuda_multiply(cuda_product product)
{
    if (product.count > UINT32_MAX) {
        return note(ROW_UNSUPPORTED, "the multiply kernel has 32-bit indices");
    }
    uint32_t pairs = (uint32_t)((product.count + 1) / 2);
    uint32_t period = (uint32_t)product.period;
    void *arguments[] = {&product.spectra, &product.filter, &pairs, &period, &product.scale};
    const unsigned blocks = (pairs + BLOCK_THREADS - 1) / BLOCK_THREADS;
    return translate(
        driver.launch(kernel, blocks, 1, 1, BLOCK_THREADS, 1, 1, 0, cuda_stream, arguments, NULL),
        "cuLaunchKernel");
}
