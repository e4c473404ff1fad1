/* The launcher for a vendor's own interface, CUDA or HIP. The two have the same calls under other
 * names, so one table of entry points serves both. The vendor's OpenCL driver does the compiling.
 */
#ifndef TF_RUNTIME_NATIVE_H
#define TF_RUNTIME_NATIVE_H

#include "base/os.h"
#include "runtime/binary_cache.h"

/* Each entry point: our name, CUDA's, HIP's or NULL if it has none that we use, and the parameters.
 * All return an error code. Handles and device pointers are `void *`, and enums are `int`. */
// clang-format off
#define TF_ENTRY_POINTS(X) \
    X(init, "cuInit", "hipInit", unsigned) \
    X(error_name, "cuGetErrorName", NULL, int, const char **) \
    X(get_device, "cuDeviceGet", "hipDeviceGet", int *, int) \
    X(get_bus, "cuDeviceGetPCIBusId", "hipDeviceGetPCIBusId", char *, int, int) \
    X(get_attribute, "cuDeviceGetAttribute", "hipDeviceGetAttribute", int *, int, int) \
    X(get_current, "cuCtxGetCurrent", "hipCtxGetCurrent", void **) \
    X(set_current, "cuCtxSetCurrent", "hipCtxSetCurrent", void *) \
    X(get_current_device, "cuCtxGetDevice", "hipGetDevice", int *) \
    X(retain_primary, "cuDevicePrimaryCtxRetain", "hipDevicePrimaryCtxRetain", void **, int) \
    X(release_primary, "cuDevicePrimaryCtxRelease_v2", "hipDevicePrimaryCtxRelease", int) \
    X(link_create, "cuLinkCreate_v2", NULL, unsigned, int *, uintptr_t *, void **) \
    X(link_add, "cuLinkAddData_v2", NULL, \
      void *, int, void *, size_t, const char *, unsigned, int *, void **) \
    X(link_complete, "cuLinkComplete", NULL, void *, void **, size_t *) \
    X(link_destroy, "cuLinkDestroy", NULL, void *) \
    X(load_module, "cuModuleLoadData", "hipModuleLoadData", void **, const void *) \
    X(unload_module, "cuModuleUnload", "hipModuleUnload", void *) \
    X(get_function, "cuModuleGetFunction", "hipModuleGetFunction", void **, void *, const char *) \
    X(set_function_attribute, "cuFuncSetAttribute", NULL, void *, int, int) \
    X(launch, "cuLaunchKernel", "hipModuleLaunchKernel", void *, unsigned, unsigned, unsigned, \
      unsigned, unsigned, unsigned, unsigned, void *, void **, void **) \
    X(allocate, "cuMemAlloc_v2", "hipMalloc", void **, size_t) \
    X(release, "cuMemFree_v2", "hipFree", void *) \
    X(pin, "cuMemHostAlloc", "hipHostMalloc", void **, size_t, unsigned) \
    X(unpin, "cuMemFreeHost", "hipHostFree", void *) \
    X(describe_pointer, "cuPointerGetAttributes", NULL, unsigned, int *, void **, void *) \
    X(get_range, NULL, "hipMemGetAddressRange", uintptr_t *, size_t *, void *) \
    X(create_pool, "cuMemPoolCreate", "hipMemPoolCreate", void **, const void *) \
    X(set_pool_attribute, "cuMemPoolSetAttribute", "hipMemPoolSetAttribute", void *, int, void *) \
    X(trim_pool, "cuMemPoolTrimTo", "hipMemPoolTrimTo", void *, size_t) \
    X(destroy_pool, "cuMemPoolDestroy", "hipMemPoolDestroy", void *) \
    X(borrow, "cuMemAllocFromPoolAsync", "hipMallocFromPoolAsync", \
      void **, size_t, void *, void *) \
    X(give_back, "cuMemFreeAsync", "hipFreeAsync", void *, void *) \
    X(fill, "cuMemsetD32Async", "hipMemsetD32Async", void *, unsigned, size_t, void *) \
    X(upload, "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync", void *, const void *, size_t, void *) \
    X(download, "cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync", void *, void *, size_t, void *) \
    X(create_stream, "cuStreamCreate", "hipStreamCreateWithFlags", void **, unsigned) \
    X(destroy_stream, "cuStreamDestroy_v2", "hipStreamDestroy", void *) \
    X(get_stream_context, "cuStreamGetCtx", NULL, void *, void **) \
    X(is_capturing, "cuStreamIsCapturing", "hipStreamIsCapturing", void *, int *) \
    X(create_event, "cuEventCreate", "hipEventCreateWithFlags", void **, unsigned) \
    X(record_event, "cuEventRecord", "hipEventRecord", void *, void *) \
    X(await_event, "cuStreamWaitEvent", "hipStreamWaitEvent", void *, void *, unsigned) \
    X(destroy_event, "cuEventDestroy_v2", "hipEventDestroy", void *) \
    X(query_stream, "cuStreamQuery", "hipStreamQuery", void *) \
    X(finish_stream, "cuStreamSynchronize", "hipStreamSynchronize", void *)

/* Those that an older driver lacks, at the price of some speed. */
#define TF_NEWER_ENTRY_POINTS(X) \
    X(exchange_capture_mode, "cuThreadExchangeStreamCaptureMode", NULL, int *) \
    X(get_version, "cuDriverGetVersion", NULL, int *) \
    X(get_stream_number, "cuStreamGetId", NULL, void *, uint64_t *) \
    X(launch_with, "cuLaunchKernelEx", NULL, const void *, void *, void **, void **)
// clang-format on

#define TF_ENTRY_POINT(field, cuda, hip, ...) int (*field)(__VA_ARGS__);
#define TF_ENTRY_NAME(field, cuda, hip, ...) const char *field;

typedef struct tf_entry_points {
    TF_ENTRY_POINTS(TF_ENTRY_POINT)
    TF_NEWER_ENTRY_POINTS(TF_ENTRY_POINT)
} tf_entry_points;

/* The first argument of `launch_with`. */
typedef struct tf_launch_attribute {
    uint64_t name;
    unsigned values[16];
} tf_launch_attribute;

typedef struct tf_launch_settings {
    unsigned groups[3], work_items[3], dynamic_bytes;
    void *stream;
    const tf_launch_attribute *attributes;
    unsigned attribute_count;
} tf_launch_settings;

typedef struct tf_driver {
    const char *name;
    const char *libraries[7]; /* Its versions on all systems. */
    struct {
        TF_ENTRY_POINTS(TF_ENTRY_NAME)
        TF_NEWER_ENTRY_POINTS(TF_ENTRY_NAME)
    } names;
    int pageable_attribute; /* Whether the device reaches all of the host's memory. */
    bool is_unproven;
    /* Its OpenCL driver: part of the platform's name, and what to do if there is none. */
    const char *platform;
    const char *advice;
} tf_driver;

extern const tf_driver tf_cuda, tf_hip;

typedef struct tf_native {
    const tf_driver *driver;
    tf_entry_points call;
    int device;
    void *context;
    bool holds_primary, reaches_host;
    bool overlaps_launches; /* A kernel may start before the one ahead of it has ended. */
    void *pool;             /* For scratch. NULL if the device has no pools. */
    tf_binary_cache disk;
    tf_mutex compiling;
    tf_runtime compiler; /* Opened at the first miss of the cache, as its context is large. */
} tf_native;

/* Close the runtime if it has got a launcher, even after a failure. */
tunefft_status tf_native_open(const tf_driver *driver, int device,
                              const tunefft_context_options *options, tf_runtime *runtime);
void tf_native_close(tf_runtime *runtime);

/* Makes our context the thread's current one, and returns an error code. The second puts the one
 * before back, and turns the code of the call `name` into a status. */
int tf_native_enter(const tf_native *state, bool is_aside);
tunefft_status tf_native_leave(const tf_native *state, int error, const char *name);

#define TF_NATIVE_CALL(state, is_aside, name, function, ...)                                       \
    tf_native_leave(state,                                                                         \
                    tf_native_enter(state, is_aside) ? TF_NATIVE_NO_CONTEXT                        \
                                                     : (state)->call.function(__VA_ARGS__),        \
                    name)

/* Calls an entry point in our context, aside from any graph that is being captured, and gives a
 * status. The second is quicker, and for what a graph may hold. The third is for clearing up, which
 * must leave the message of an earlier failure as it is. */
#define TF_NATIVE(state, function, ...)                                                            \
    TF_NATIVE_CALL(state, true, (state)->driver->names.function, function, __VA_ARGS__)
#define TF_NATIVE_ENQUEUE(state, function, ...)                                                    \
    TF_NATIVE_CALL(state, false, (state)->driver->names.function, function, __VA_ARGS__)
#define TF_NATIVE_QUIETLY(state, function, ...)                                                    \
    TF_NATIVE_CALL(state, true, NULL, function, __VA_ARGS__)

/* These codes are the same in CUDA and HIP. */
enum { TF_NATIVE_OUT_OF_MEMORY = 2, TF_NATIVE_NO_CONTEXT = 201, TF_NATIVE_NOT_READY = 600 };

typedef struct tf_native_kernel {
    void *module, *function;
    uint32_t dynamic_bytes; /* The local memory that each launch has to ask for. */
    uint32_t cluster;
    bool starts_early;
} tf_native_kernel;

extern const tf_launcher tf_native_launcher;
tunefft_status tf_native_load(const tf_runtime *runtime, const tf_program *program, void **kernel);
bool tf_native_has(const tf_runtime *runtime, const tf_program *program);
void tf_native_unload(const tf_runtime *runtime, void **kernel);

/* Turns the PTX of an OpenCL program into PTX for CUDA. The caller frees `*edited`. */
tunefft_status tf_edit_ptx(const char *ptx, bool overlaps, char **edited, uint32_t *dynamic_bytes);

#endif
