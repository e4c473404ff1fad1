/* The functions behind double.h. The linker hands them to the library, in place of dlopen()'s. */
#define _GNU_SOURCE
#include "double.h"

#include "base/numbers.h"
#include "double_programs.h"
#include "runtime/native/native.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HANDLES = 256, INVALID_VALUE = 1 };

typedef enum sort { GONE, MEMORY, CALLERS_MEMORY, MODULE, STREAM, EVENT, POOL, LINKER } sort;

typedef struct handle {
    sort is;
    char *start;
    size_t bytes;
    void *context;
} handle;

driver_double driver;
char primary_contexts[2], own_context;

static handle handles[MAX_HANDLES];
static tunefft_context *real;
static cl_context opencl;
static cl_command_queue queue;
static bool is_hip;

/* ---- Bookkeeping ---- */

static void *make(sort is, size_t bytes)
{
    handle *made = handles;
    while (made->is != GONE) {
        REQUIRE(++made < handles + MAX_HANDLES);
    }
    *made = (handle){is,
                     LOADER(char *, "clSVMAlloc", cl_context, cl_mem_flags, size_t,
                            cl_uint)(opencl, CL_MEM_READ_WRITE, bytes, 0),
                     bytes, driver.current};
    driver.live_handles += is != CALLERS_MEMORY;
    return memset(made->start, 0xFF, bytes);
}

static handle *find(const void *pointer)
{
    for (handle *known = handles; known < handles + MAX_HANDLES; known++) {
        if (known->is != GONE && (uintptr_t)pointer - (uintptr_t)known->start < known->bytes) {
            return known;
        }
    }
    return NULL;
}

static void *use(const void *pointer, sort is)
{
    const handle *known = find(pointer);
    REQUIRE(known && known->is == is && known->context == driver.current);
    return known->start;
}

static int drop(void *pointer, sort is)
{
    LOADER(void, "clSVMFree", cl_context, void *)(opencl, use(pointer, is));
    find(pointer)->is = GONE;
    driver.live_handles--;
    return 0;
}

bool double_can_run(void)
{
    tunefft_context *context = NULL;
    cl_device_id device = NULL;
    cl_bitfield sharing = 0;
    REQUIRE(tunefft_context_create(NULL, &context) == TUNEFFT_OK);
    tunefft_context_get_opencl(context, NULL, &device, NULL);
    clGetDeviceInfo(device, 0x1053, sizeof sharing, &sharing, NULL);
    tunefft_context_destroy(context);
    return sharing & 2U;
}

void double_reset(void)
{
    if (!real) {
        REQUIRE(tunefft_context_create(NULL, &real) == TUNEFFT_OK);
        tunefft_context_get_opencl(real, &opencl, NULL, &queue);
    }
    for (handle *known = handles; known < handles + MAX_HANDLES; known++) {
        if (known->is != GONE) {
            driver.current = known->context;
            drop(known->start, known->is);
        }
    }
    driver = (driver_double){.failure = INVALID_VALUE, .bus = "0000:00:00.0"};
}

void *double_allocate(size_t bytes)
{
    return make(CALLERS_MEMORY, bytes);
}

static bool fails(const char *name)
{
    const size_t length = strlen(driver.log);
    snprintf(driver.log + length, sizeof driver.log - length, "%s ", name);
    driver.failed = ++driver.calls == driver.failing_call ? name : driver.failed;
    return driver.calls == driver.failing_call;
}

/* A call, which has its effects unless it is the one to fail. */
#define CALL(...) (fails(__func__) ? driver.failure : (__VA_ARGS__, 0))

/* ---- Threads ---- */

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.
tunefft_status __wrap_tf_try_each(tunefft_status (*work)(void *job, uint64_t index), void *job,
                                  uint64_t count);

/* The items take turns, so that the calls have a fixed order. Like a new thread, each starts
 * without a context. */
tunefft_status __wrap_tf_try_each(tunefft_status (*work)(void *job, uint64_t index), void *job,
                                  uint64_t count)
{
    void *const callers = driver.current;
    tunefft_status status = TUNEFFT_OK;
    for (uint64_t i = 0; i < count && status == TUNEFFT_OK; i++) {
        driver.current = NULL;
        status = work(job, i);
    }
    driver.current = callers;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

/* ---- The entry points. None reads all of its arguments. ---- */

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

static int init(unsigned flags)
{
    return CALL((void)0);
}
static int error_name(int error, const char **name)
{
    *name = "SOME_ERROR";
    return 0;
}
static int get_device(int *device, int ordinal)
{
    return ordinal < 0 || ordinal > 1 ? INVALID_VALUE : CALL(*device = ordinal);
}
static int get_bus(char *text, int room, int device)
{
    return CALL(snprintf(text, (size_t)room, "%s", driver.bus));
}
static int get_attribute(int *value, int what, int device)
{
    return what != (is_hip ? 65 : 88) ? INVALID_VALUE : CALL(*value = driver.reaches_host);
}
static int get_current(void **context)
{
    *context = driver.current;
    return 0;
}
static int set_current(void *context)
{
    driver.current = context;
    return 0;
}
static int get_current_device(int *device)
{
    return CALL(*device = driver.current == &primary_contexts[1]);
}
static int retain(void **context, int device)
{
    return CALL(*context = &primary_contexts[device], driver.live_handles++);
}
static int release_primary(int device)
{
    return CALL(driver.live_handles--);
}
static int link_create(unsigned count, int *options, void **values, void **linker)
{
    return CALL(*linker = make(LINKER, 1 << 20));
}
static int link_add(void *linker, int kind, void *data, size_t bytes, const char *name,
                    unsigned count, int *options, void **values)
{
    return CALL(memcpy(use(linker, LINKER), data, bytes));
}
static int link_complete(void *linker, void **code, size_t *bytes)
{
    return CALL(*code = use(linker, LINKER), *bytes = strlen(linker) + 1);
}
static int link_destroy(void *linker)
{
    return CALL(drop(linker, LINKER));
}
static int load(module **loaded, const void *image)
{
    return CALL(*loaded = make(MODULE, sizeof(module)), **loaded = double_build(opencl, image));
}
static int unload(void *loaded)
{
    return CALL(drop(loaded, MODULE));
}
static int get_function(void **function, module *loaded, const char *name)
{
    return CALL(*function = use(loaded, MODULE),
                snprintf(loaded->name, sizeof loaded->name, "%s", name));
}
static int allow_bytes(module *function, int what, int bytes)
{
    return CALL(use(function, MODULE), function->allowed_bytes = bytes);
}

static int launch(module *function, unsigned groups, unsigned y, unsigned z, unsigned work_items,
                  unsigned item_y, unsigned item_z, unsigned bytes, void *stream, void **values,
                  void **extra)
{
    driver.dynamic_bytes = bytes;
    return (int)bytes > function->allowed_bytes
               ? INVALID_VALUE
               : CALL(double_run(queue, use(function, MODULE), groups, work_items, values));
}

static int allocate(void **memory, size_t bytes)
{
    return CALL(*memory = make(MEMORY, bytes));
}
static int release(void *memory)
{
    return CALL(drop(memory, MEMORY));
}

static int get_range(char **start, size_t *bytes, void *pointer)
{
    const handle *known = find(pointer);
    return known ? CALL(*start = known->start, *bytes = known->bytes) : INVALID_VALUE;
}

static int describe(unsigned count, int *what, void **answers, void *pointer)
{
    const handle *known = find(pointer);
    const bool is_reachable = known && (known->context == &primary_contexts[1]) ==
                                           (driver.current == &primary_contexts[1]);
    return CALL(*(void **)answers[0] = is_reachable ? pointer : NULL,
                *(void **)answers[1] = known ? known->start : NULL,
                *(size_t *)answers[2] = known ? known->bytes : 0);
}

static int create_pool(void **pool, const void *properties)
{
    return CALL(*pool = make(POOL, 1));
}
static int set_pool(void *pool, int what, void *value)
{
    return CALL(use(pool, POOL));
}
static int trim_pool(void *pool, size_t bytes)
{
    return CALL(use(pool, POOL));
}
static int destroy_pool(void *pool)
{
    return CALL(drop(pool, POOL));
}
static int borrow(void **memory, size_t bytes, void *pool, void *stream)
{
    return CALL(use(pool, POOL), *memory = make(MEMORY, bytes));
}
static int give_back(void *memory, void *stream)
{
    return CALL(drop(memory, MEMORY));
}
static int fill(void *memory, unsigned word, size_t count, void *stream)
{
    return CALL(memset(memory, (int)(word & 0xFFU), count * sizeof word));
}
static int copy(void *to, const void *from, size_t bytes, void *stream)
{
    return CALL(use(stream, STREAM), memcpy(to, from, bytes));
}
static int pin(void **memory, size_t bytes, unsigned flags)
{
    return CALL(*memory = make(MEMORY, bytes));
}
static int create_stream(void **stream, unsigned flags)
{
    return CALL(*stream = make(STREAM, 1));
}
static int destroy_stream(void *stream)
{
    return CALL(drop(stream, STREAM));
}

/* A stream of the caller's is the address of its context. */
static int stream_context(void *stream, void **context)
{
    return CALL(*context = stream && !find(stream) ? stream : driver.current);
}
static int is_capturing(void *stream, int *status)
{
    return CALL(*status = driver.is_capturing);
}
static int finish(void *stream)
{
    return CALL(stream ? use(stream, STREAM) : NULL);
}
static int create_event(void **event, unsigned flags)
{
    return CALL(*event = make(EVENT, 1));
}
static int record_event(void *event, void *stream)
{
    return CALL(use(event, EVENT), stream ? use(stream, STREAM) : NULL);
}
static int await_event(void *stream, void *event, unsigned flags)
{
    return CALL(use(stream, STREAM), use(event, EVENT));
}
static int destroy_event(void *event)
{
    return CALL(drop(event, EVENT));
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)

#define ENTRY(function, cuda, hip)                                                                 \
    {                                                                                              \
        (void (*)(void))(function),                                                                \
        {                                                                                          \
            cuda, hip                                                                              \
        }                                                                                          \
    }

/* The names are those of cuda.h 13.0, and of hip_runtime_api.h 5.2. */
static const struct {
    void (*function)(void);
    const char *names[2];
} entries[] = {
    ENTRY(init, "cuInit", "hipInit"),
    ENTRY(error_name, "cuGetErrorName", ""),
    ENTRY(get_device, "cuDeviceGet", "hipDeviceGet"),
    ENTRY(get_bus, "cuDeviceGetPCIBusId", "hipDeviceGetPCIBusId"),
    ENTRY(get_attribute, "cuDeviceGetAttribute", "hipDeviceGetAttribute"),
    ENTRY(get_current, "cuCtxGetCurrent", "hipCtxGetCurrent"),
    ENTRY(set_current, "cuCtxSetCurrent", "hipCtxSetCurrent"),
    ENTRY(get_current_device, "cuCtxGetDevice", "hipGetDevice"),
    ENTRY(retain, "cuDevicePrimaryCtxRetain", "hipDevicePrimaryCtxRetain"),
    ENTRY(release_primary, "cuDevicePrimaryCtxRelease_v2", "hipDevicePrimaryCtxRelease"),
    ENTRY(link_create, "cuLinkCreate_v2", ""),
    ENTRY(link_add, "cuLinkAddData_v2", ""),
    ENTRY(link_complete, "cuLinkComplete", ""),
    ENTRY(link_destroy, "cuLinkDestroy", ""),
    ENTRY(load, "cuModuleLoadData", "hipModuleLoadData"),
    ENTRY(unload, "cuModuleUnload", "hipModuleUnload"),
    ENTRY(get_function, "cuModuleGetFunction", "hipModuleGetFunction"),
    ENTRY(allow_bytes, "cuFuncSetAttribute", ""),
    ENTRY(launch, "cuLaunchKernel", "hipModuleLaunchKernel"),
    ENTRY(allocate, "cuMemAlloc_v2", "hipMalloc"),
    ENTRY(release, "cuMemFree_v2", "hipFree"),
    ENTRY(pin, "cuMemHostAlloc", "hipHostMalloc"),
    ENTRY(release, "cuMemFreeHost", "hipHostFree"),
    ENTRY(describe, "cuPointerGetAttributes", ""),
    ENTRY(get_range, "", "hipMemGetAddressRange"),
    ENTRY(create_pool, "cuMemPoolCreate", "hipMemPoolCreate"),
    ENTRY(set_pool, "cuMemPoolSetAttribute", "hipMemPoolSetAttribute"),
    ENTRY(trim_pool, "cuMemPoolTrimTo", "hipMemPoolTrimTo"),
    ENTRY(destroy_pool, "cuMemPoolDestroy", "hipMemPoolDestroy"),
    ENTRY(borrow, "cuMemAllocFromPoolAsync", "hipMallocFromPoolAsync"),
    ENTRY(give_back, "cuMemFreeAsync", "hipFreeAsync"),
    ENTRY(fill, "cuMemsetD32Async", "hipMemsetD32Async"),
    ENTRY(copy, "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync"),
    ENTRY(copy, "cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync"),
    ENTRY(create_stream, "cuStreamCreate", "hipStreamCreateWithFlags"),
    ENTRY(destroy_stream, "cuStreamDestroy_v2", "hipStreamDestroy"),
    ENTRY(stream_context, "cuStreamGetCtx", ""),
    ENTRY(is_capturing, "cuStreamIsCapturing", "hipStreamIsCapturing"),
    ENTRY(create_event, "cuEventCreate", "hipEventCreateWithFlags"),
    ENTRY(record_event, "cuEventRecord", "hipEventRecord"),
    ENTRY(await_event, "cuStreamWaitEvent", "hipStreamWaitEvent"),
    ENTRY(destroy_event, "cuEventDestroy_v2", "hipEventDestroy"),
    ENTRY(finish, "cuStreamQuery", "hipStreamQuery"),
    ENTRY(finish, "cuStreamSynchronize", "hipStreamSynchronize"),
};

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names.
void *__wrap_tf_open_library(const char *const *names);
bool __real_tf_find_function(void *library, const char *name, void *function);
bool __wrap_tf_find_function(void *library, const char *name, void *function);

void *__wrap_tf_open_library(const char *const *names)
{
    is_hip = strstr(*names, "hip") != NULL;
    return driver.lacks && strcmp(driver.lacks, "lib") == 0 ? NULL : &driver;
}

bool __wrap_tf_find_function(void *library, const char *name, void *function)
{
    for (int i = 0; library && i < TF_COUNT(entries); i++) {
        if (strcmp(entries[i].names[is_hip], name) == 0 &&
            !(driver.lacks && strcmp(driver.lacks, name) == 0)) {
            memcpy(function, &entries[i].function, sizeof entries[i].function);
            return true;
        }
    }
    return !library && __real_tf_find_function(library, name, function);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
