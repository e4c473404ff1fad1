/* Opens CUDA or HIP, finds the context to work in, and pairs its device with OpenCL's. */
#include "base/numbers.h"
#include "runtime/native/native.h"
#include "runtime/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#define CUDA_NAME(field, cuda, hip, ...) cuda,
#define HIP_NAME(field, cuda, hip, ...) hip,

const tf_driver tf_cuda = {
    "CUDA",
    {"libcuda.so.1", "nvcuda.dll"},
    {TF_ENTRY_POINTS(CUDA_NAME) TF_NEWER_ENTRY_POINTS(CUDA_NAME)},
    .pageable_attribute = 88,
    .platform = "NVIDIA",
    .advice = "Register it with `mkdir -p /etc/OpenCL/vendors && echo libnvidia-opencl.so.1 > "
              "/etc/OpenCL/vendors/nvidia.icd`, or without root put that line into nvidia.icd in a "
              "folder of yours and name the folder in OCL_ICD_VENDORS. A container needs `compute` "
              "in NVIDIA_DRIVER_CAPABILITIES"};

const tf_driver tf_hip = {"HIP",
                          {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                           "amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"},
                          {TF_ENTRY_POINTS(HIP_NAME)},
                          .pageable_attribute = 65,
                          .is_unproven = true,
                          .platform = "AMD",
                          .advice = "Install ROCm's package rocm-opencl-runtime, which puts a file "
                                    "that names libamdocl64.so into /etc/OpenCL/vendors"};

/* The calling thread's own context, while ours has taken its place. */
static _Thread_local void *displaced;

/* Likewise its mode of capture. In the usual ones, allocating or waiting would spoil a capture. */
enum { NO_MODE = -1, RELAXED_MODE = 2 };
static _Thread_local int displaced_mode;

int tf_native_enter(const tf_native *state, bool is_aside)
{
    displaced_mode = RELAXED_MODE;
    if (!is_aside || !state->call.exchange_capture_mode ||
        state->call.exchange_capture_mode(&displaced_mode) != 0) {
        displaced_mode = NO_MODE;
    }
    displaced = state->context;
    const int error = state->call.get_current(&displaced);
    return error || displaced == state->context ? error : state->call.set_current(state->context);
}

static tunefft_status status_of(const tf_native *state, int error, const char *name)
{
    const char *text = NULL;
    if (error && state->call.error_name) {
        state->call.error_name(error, &text);
    }
    return error ? TF_FAIL(error == TF_NATIVE_OUT_OF_MEMORY ? TUNEFFT_ERROR_MEMORY
                                                            : TUNEFFT_ERROR_OPENCL,
                           "%s failed with %s (%d)", name, text ? text : "an error", error)
                 : TUNEFFT_OK;
}

tunefft_status tf_native_leave(const tf_native *state, int error, const char *name)
{
    const int restoring = displaced == state->context ? 0 : state->call.set_current(displaced);
    if (displaced_mode != NO_MODE) {
        state->call.exchange_capture_mode(&displaced_mode);
    }
    if (!name) {
        return TUNEFFT_OK;
    }
    return error ? status_of(state, error, name)
                 : status_of(state, restoring, state->driver->names.set_current);
}

/* For the calls that need no context. */
#define ASK(function, ...)                                                                         \
    TF_TRY(status_of(state, state->call.function(__VA_ARGS__), state->driver->names.function))

#define FIND(field, ...)                                                                           \
    if (driver->names.field &&                                                                     \
        !tf_find_function(library, driver->names.field, &state->call.field)) {                     \
        missing = driver->names.field;                                                             \
    }

static tunefft_status open_driver(tf_native *state)
{
    const tf_driver *driver = state->driver;
    const char *missing = NULL;
    void *library = tf_open_library(driver->libraries);
    if (!library) {
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE, "%s's driver, %s, cannot be loaded", driver->name,
                       driver->libraries[0]);
    }
    TF_ENTRY_POINTS(FIND)
    if (missing) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "%s's driver is too old: it lacks %s",
                       driver->name, missing);
    }
    TF_NEWER_ENTRY_POINTS(FIND)
    return status_of(state, state->call.init(0), driver->names.init) == TUNEFFT_OK
               ? TUNEFFT_OK
               : TUNEFFT_ERROR_NO_DEVICE;
}

static tunefft_status find_context(tf_native *state, int ordinal)
{
    int current_device = 0;
    ASK(get_current, &state->context);
    if (state->context) {
        ASK(get_current_device, &current_device);
    }
    state->device = current_device;
    if (ordinal != -1 && state->call.get_device(&state->device, ordinal) != 0) {
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE, "device is %d, but %s has no such device", ordinal,
                       state->driver->name);
    }
    if (!state->context || state->device != current_device) {
        ASK(retain_primary, &state->context, state->device);
        state->holds_primary = true;
    }
    return TUNEFFT_OK;
}

/* OpenCL lists the devices in another order. Only their facts and their compiler are wanted, so
 * the bus is enough to go by: devices that share one are parts of one card. */
static tunefft_status find_twin(const tf_native *state, tf_report *report)
{
    char address[32] = ""; /* As in "0000:3b:00.0". */
    ASK(get_bus, address, sizeof address - 1, state->device);
    const unsigned long bus = strtoul(address + strcspn(address, ":") + 1, NULL, 16);
    cl_device_id *devices = NULL;
    uint32_t count = 0;
    bool found = false;
    tunefft_status status = tf_list_devices(&devices, &count);
    for (uint32_t i = 0; i < count && !found; i++) {
        const tunefft_status described = tf_describe_device(devices[i], report);
        status = described == TUNEFFT_OK ? status : described;
        found = described == TUNEFFT_OK && strstr(report->info.platform, state->driver->platform) &&
                (report->nvidia_bus | report->amd_topology[21]) == bus;
    }
    free(devices);
    TF_TRY(found || status == TUNEFFT_ERROR_NO_DEVICE ? TUNEFFT_OK : status);
    return found ? TUNEFFT_OK
                 : TF_FAIL(TUNEFFT_ERROR_NO_DEVICE,
                           "%s's OpenCL driver compiles tunefft's kernels, but OpenCL does not "
                           "list the %s device at %s. %s",
                           state->driver->platform, state->driver->name, address,
                           state->driver->advice);
}

/* The pool keeps what it has until a plan goes, so that enqueueing need not ask the system. */
static tunefft_status create_pool(tf_native *state)
{
    enum { PINNED = 1, ON_DEVICE = 1, RELEASE_THRESHOLD = 4 };
    const struct {
        int allocation, handles, location, device;
        void *reserved[9];
    } properties = {PINNED, 0, ON_DEVICE, state->device};
    if (TF_NATIVE(state, create_pool, &state->pool, &properties) != TUNEFFT_OK) {
        state->pool = NULL;
        return TUNEFFT_OK;
    }
    return TF_NATIVE(state, set_pool_attribute, state->pool, RELEASE_THRESHOLD,
                     &(uint64_t){UINT64_MAX});
}

tunefft_status tf_native_open(const tf_driver *driver, int device,
                              const tunefft_context_options *options, tf_runtime *runtime)
{
    if (options->opencl_context || options->device || options->device_selector) {
        return TF_REFUSE("opencl_context, device and device_selector must be NULL for %s",
                         driver->name);
    }
    tf_native *state = calloc(1, sizeof *state);
    if (!state) {
        return TF_OUT_OF_MEMORY();
    }
    *runtime = (tf_runtime){&tf_native_launcher, state};
    state->driver = driver;
    tf_mutex_create(&state->compiling);
    tf_report report;
    int reaches_host = 0;
    TF_TRY(open_driver(state));
    TF_TRY(find_context(state, device));
    TF_TRY(find_twin(state, &report));
    ASK(get_attribute, &reaches_host, driver->pageable_attribute, state->device);
    state->reaches_host = reaches_host;
    report.info.max_buffer_bytes = report.info.memory_bytes;
    tf_runtime_describe(&report, tf_log_open(options->log, options->log_user_data), runtime);
    runtime->interface = driver->name;
    runtime->facts.launches_quickly = true;
    int version = 0;
    /* Since Hopper and CUDA 12.3, both also work in a graph. */
    if (state->call.launch_with && state->call.get_version &&
        state->call.get_version(&version) == 0 && version >= 12030 && runtime->facts.has_ptx &&
        report.nvidia_major >= 9) {
        state->overlaps_launches = true;
        runtime->facts.max_cluster = report.nvidia_major <= 10 ? 16 : 8;
    }
    TF_TRY(create_pool(state));
    return tf_binary_cache_open(runtime, options->kernel_cache_folder, &state->disk);
}

void tf_native_close(tf_runtime *runtime)
{
    tf_native *state = runtime->state;
    if (state->compiler.launcher) {
        state->compiler.launcher->close(&state->compiler);
    }
    if (state->pool) {
        TF_NATIVE_QUIETLY(state, destroy_pool, state->pool);
    }
    if (state->holds_primary) {
        state->call.release_primary(state->device);
    }
    tf_binary_cache_close(&state->disk);
    tf_mutex_destroy(&state->compiling);
    free(state);
}
