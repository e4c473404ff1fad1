/* The ways to a device. The queue of tunefft_queue.h holds the memory of all but OpenCL's pointers,
 * so that no call of CUDA's or HIP's driver is needed here. */
#include "ways.h"

#include "base/os.h"
#include "tunefft_cuda.h"
#include "tunefft_hip.h"
#include "tunefft_host.h"
#include "tunefft_queue.h"
#include "tunefft_svm.h"

#include <stdio.h>
#include <string.h>

enum { SVM_CAPABILITIES = 0x1053, USM_DEVICE_CAPABILITIES = 0x4191, MAX_ORDINAL = 64 };
enum { INPUT, OUTPUT, FILTER, SPECTRUM, FACTOR, ARRAYS };

typedef struct driver_handles {
    tunefft_queue *queue;
    void *stream;       /* The queue's, or its cl_command_queue. */
    cl_context context; /* These two are NULL with CUDA and HIP. */
    cl_device_id device;
} driver_handles;

typedef struct memory_kind {
    void *(*allocate)(const driver_handles *driver, size_t bytes);
    void (*release)(const driver_handles *driver, void *array); /* NULL if the queue does that. */
    /* Waits, and returns NULL or why it failed. */
    const char *(*copy)(const driver_handles *driver, void *array, void *host, size_t bytes,
                        bool is_upload);
    tunefft_status (*enqueue)(const tunefft_plan *plan, tunefft_direction direction, void *stream,
                              void *const *arrays);
} memory_kind;

/* ---- The queue's own memory ---- */

static void *allocate_in_queue(const driver_handles *driver, size_t bytes)
{
    tunefft_place place;
    tunefft_queue_allocate(driver->queue, bytes, NULL, &place);
    return place.base;
}

static const char *copy_in_queue(const driver_handles *driver, void *array, void *host,
                                 size_t bytes, bool is_upload)
{
    const tunefft_place place = {array, .is_pointer = !driver->context};
    const bool has_failed = tunefft_queue_copy(driver->queue, &place, host, bytes, !is_upload) ||
                            tunefft_queue_wait(driver->queue);
    return has_failed ? tunefft_last_error() : NULL;
}

static tunefft_status enqueue_buffers(const tunefft_plan *plan, tunefft_direction direction,
                                      void *queue, void *const *arrays)
{
    const tunefft_enqueue_options options = {sizeof options, .factor = arrays[FACTOR]};
    if (!arrays[FILTER]) {
        return tunefft_enqueue(plan, direction, queue, arrays[INPUT], arrays[OUTPUT], &options, 0,
                               NULL, NULL);
    }
    const tunefft_status status =
        tunefft_enqueue_filter(plan, queue, arrays[FILTER], 0, arrays[SPECTRUM], 0, NULL, NULL);
    return status ? status
                  : tunefft_enqueue_convolution(plan, queue, arrays[INPUT], arrays[SPECTRUM],
                                                arrays[OUTPUT], NULL, 0, NULL, NULL);
}

/* CUDA's functions and HIP's differ only in the type of the stream. */
#define NATIVE_POINTERS(api)                                                                       \
    static tunefft_status enqueue_##api(const tunefft_plan *plan, tunefft_direction direction,     \
                                        void *stream, void *const *arrays)                         \
    {                                                                                              \
        const tunefft_pointer_options options = {sizeof options, .factor = arrays[FACTOR]};        \
        if (!arrays[FILTER]) {                                                                     \
            return tunefft_##api##_enqueue(plan, direction, stream, arrays[INPUT], arrays[OUTPUT], \
                                           &options);                                              \
        }                                                                                          \
        const tunefft_status status =                                                              \
            tunefft_##api##_enqueue_filter(plan, stream, arrays[FILTER], arrays[SPECTRUM]);        \
        return status ? status                                                                     \
                      : tunefft_##api##_enqueue_convolution(                                       \
                            plan, stream, arrays[INPUT], arrays[SPECTRUM], arrays[OUTPUT], NULL);  \
    }                                                                                              \
    static const memory_kind api##_pointers = {allocate_in_queue, NULL, copy_in_queue,             \
                                               enqueue_##api}

static const memory_kind buffers = {allocate_in_queue, NULL, copy_in_queue, enqueue_buffers};
NATIVE_POINTERS(cuda);
NATIVE_POINTERS(hip);

/* ---- OpenCL's pointers. An old loader lacks their functions, so those are looked up. ---- */

typedef cl_int(CL_API_CALL *pointer_copier)(cl_command_queue, cl_bool, void *, const void *, size_t,
                                            cl_uint, const cl_event *, cl_event *);

static struct {
    void *(CL_API_CALL *allocate)(cl_context, cl_bitfield, size_t, cl_uint);
    void(CL_API_CALL *release)(cl_context, void *);
    pointer_copier copy;
} svm;

static struct {
    void *(CL_API_CALL *allocate)(cl_context, cl_device_id, const cl_bitfield *, size_t, cl_uint,
                                  cl_int *);
    cl_int(CL_API_CALL *release)(cl_context, void *);
    pointer_copier copy;
} usm;

static void *allocate_svm(const driver_handles *driver, size_t bytes)
{
    return svm.allocate(driver->context, CL_MEM_READ_WRITE, bytes, 0);
}

static void *allocate_usm(const driver_handles *driver, size_t bytes)
{
    return usm.allocate(driver->context, driver->device, NULL, bytes, 0, NULL);
}

static void release_svm(const driver_handles *driver, void *array)
{
    svm.release(driver->context, array);
}

static void release_usm(const driver_handles *driver, void *array)
{
    usm.release(driver->context, array);
}

static const char *copy_with(pointer_copier copy, void *queue, void *array, void *host,
                             size_t bytes, bool is_upload)
{
    static char message[128];
    const cl_int error = copy(queue, CL_TRUE, is_upload ? array : host, is_upload ? host : array,
                              bytes, 0, NULL, NULL);
    snprintf(message, sizeof message, "%s failed with OpenCL's error %d",
             is_upload ? "the upload" : "the transform or its download", (int)error);
    return error == CL_SUCCESS ? NULL : message;
}

static const char *copy_svm(const driver_handles *driver, void *array, void *host, size_t bytes,
                            bool is_upload)
{
    return copy_with(svm.copy, driver->stream, array, host, bytes, is_upload);
}

static const char *copy_usm(const driver_handles *driver, void *array, void *host, size_t bytes,
                            bool is_upload)
{
    return copy_with(usm.copy, driver->stream, array, host, bytes, is_upload);
}

static tunefft_status enqueue_pointers(const tunefft_plan *plan, tunefft_direction direction,
                                       void *queue, void *const *arrays)
{
    const tunefft_pointer_options options = {sizeof options, .factor = arrays[FACTOR]};
    if (!arrays[FILTER]) {
        return tunefft_svm_enqueue(plan, direction, queue, arrays[INPUT], arrays[OUTPUT], &options,
                                   0, NULL, NULL);
    }
    const tunefft_status status =
        tunefft_svm_enqueue_filter(plan, queue, arrays[FILTER], arrays[SPECTRUM], 0, NULL, NULL);
    return status ? status
                  : tunefft_svm_enqueue_convolution(plan, queue, arrays[INPUT], arrays[SPECTRUM],
                                                    arrays[OUTPUT], NULL, 0, NULL, NULL);
}

static const memory_kind svm_pointers = {allocate_svm, release_svm, copy_svm, enqueue_pointers};
static const memory_kind usm_pointers = {allocate_usm, release_usm, copy_usm, enqueue_pointers};

static bool has_any_of(cl_device_id device, cl_device_info capabilities)
{
    cl_bitfield bits = 0;
    clGetDeviceInfo(device, capabilities, sizeof bits, &bits, NULL);
    return bits != 0;
}

/* An older driver may print a complaint if it is asked. */
static bool find_svm(cl_device_id device)
{
    char version[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    return strstr(version, "OpenCL 1.") != version && has_any_of(device, SVM_CAPABILITIES) &&
           tf_find_function(NULL, "clSVMAlloc", &svm.allocate) &&
           tf_find_function(NULL, "clSVMFree", &svm.release) &&
           tf_find_function(NULL, "clEnqueueSVMMemcpy", &svm.copy);
}

static bool find_in(cl_platform_id platform, const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool find_usm(cl_device_id device)
{
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return find_in(platform, "clDeviceMemAllocINTEL", &usm.allocate) &&
           find_in(platform, "clMemFreeINTEL", &usm.release) &&
           find_in(platform, "clEnqueueMemcpyINTEL", &usm.copy) &&
           has_any_of(device, USM_DEVICE_CAPABILITIES);
}

/* ---- Running ---- */

/* It leaves what it has allocated in `arrays`. */
static const char *run_with(const memory_kind *memory, const driver_handles *driver,
                            const tunefft_plan *plan, const tunefft_plan_info *info,
                            const sample *data, void *output, void **arrays)
{
    void *const contents[ARRAYS] = {data->input, output, data->filter, NULL, data->factor};
    const size_t bytes[ARRAYS] = {
        data->is_in_place ? 0 : data->input_bytes, data->output_bytes, data->filter_bytes,
        data->filter ? (size_t)info->filter_spectrum_bytes : 0, data->factor_bytes};
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = bytes[i] ? memory->allocate(driver, bytes[i]) : NULL;
        if (bytes[i] && !arrays[i]) {
            return "the device's memory could not be allocated";
        }
        const char *failure = bytes[i] && contents[i]
                                  ? memory->copy(driver, arrays[i], contents[i], bytes[i], true)
                                  : NULL;
        if (failure) {
            return failure;
        }
    }
    void *passed[ARRAYS];
    memcpy(passed, arrays, sizeof passed);
    passed[INPUT] = arrays[data->is_in_place ? OUTPUT : INPUT];
    if (memory->enqueue(plan, data->subject.problem.directions, driver->stream, passed)) {
        return tunefft_last_error();
    }
    return memory->copy(driver, arrays[OUTPUT], output, bytes[OUTPUT], false);
}

static const char *run_on_queue(const way *chosen, const tunefft_plan *plan,
                                const tunefft_plan_info *info, const sample *data, void *output)
{
    void *arrays[ARRAYS] = {NULL};
    driver_handles driver = {0};
    tunefft_context_get_opencl(chosen->context, &driver.context, &driver.device, NULL);
    if (tunefft_queue_create(chosen->context, &driver.queue, &driver.stream) != TUNEFFT_OK) {
        return tunefft_last_error();
    }
    const char *failure = run_with(chosen->memory, &driver, plan, info, data, output, arrays);
    tunefft_queue_destroy(driver.queue);
    for (int i = 0; i < ARRAYS && chosen->memory->release; i++) {
        if (arrays[i]) {
            chosen->memory->release(&driver, arrays[i]);
        }
    }
    return failure;
}

/* One slice holds the batch, which the recipe was chosen for. That also makes a CPU copy. */
static const char *run_on_host_arrays(const way *chosen, const char *recipe, const sample *data,
                                      void *output)
{
    const suite_entry *subject = &data->subject;
    const void *input = data->is_in_place ? output : data->input;
    const tunefft_host_options options = {.struct_size = sizeof options,
                                          .slice_bytes = data->input_bytes + data->output_bytes,
                                          .recipe = recipe,
                                          .factor = data->factor};
    const tunefft_status status =
        data->is_convolution
            ? tunefft_convolve(chosen->context, &subject->convolution, input, data->filter, output,
                               &options)
            : tunefft_transform(chosen->context, &subject->problem, subject->problem.directions,
                                input, output, &options);
    return status == TUNEFFT_OK ? NULL : tunefft_last_error();
}

const char *way_run(const way *chosen, const tunefft_plan *plan, const tunefft_plan_info *info,
                    const sample *data, void *output)
{
    return chosen->memory ? run_on_queue(chosen, plan, info, data, output)
                          : run_on_host_arrays(chosen, info->recipe, data, output);
}

/* ---- Finding the ways ---- */

static const struct native_interface {
    const char *name;
    const char *name_on_host;
    const char *platform; /* Part of the name of its maker's OpenCL platform. */
    tunefft_status (*open)(int, const tunefft_context_options *, tunefft_context **);
    const memory_kind *pointers;
} natives[] = {{"cuda", "cudahost", "NVIDIA", tunefft_cuda_context_create, &cuda_pointers},
               {"hip", "hiphost", "AMD", tunefft_hip_context_create, &hip_pointers}};

static void add_ways(way_list *list, const struct native_interface *native,
                     tunefft_context *context, bool owns_context)
{
    list->ways[list->count++] = (way){native->name, context, owns_context, native->pointers};
    list->ways[list->count++] = (way){native->name_on_host, context, false, NULL};
}

/* It numbers the devices in its own way, so each is opened until the right one comes. */
static void add_native(way_list *list, const struct native_interface *native, cl_device_id device)
{
    tunefft_status status = TUNEFFT_OK;
    for (int ordinal = 0; ordinal < MAX_ORDINAL && status == TUNEFFT_OK; ordinal++) {
        tunefft_context *context = NULL;
        tunefft_device_info info = {.struct_size = sizeof info};
        status = native->open(ordinal, NULL, &context);
        if (context && !tunefft_context_get_device_info(context, &info) && info.device == device) {
            add_ways(list, native, context, true);
            return;
        }
        tunefft_context_destroy(context);
    }
    const bool is_broken = status != TUNEFFT_OK && status != TUNEFFT_ERROR_NO_DEVICE;
    list->broken += is_broken;
    printf("%s: %s: %s\n", native->name, is_broken ? "FAILED" : "absent", tunefft_last_error());
}

way_list ways_open(tunefft_context *context)
{
    way_list list = {0};
    tunefft_device_info info = {.struct_size = sizeof info};
    tunefft_context_get_device_info(context, &info);
    if (tunefft_context_get_opencl(context, NULL, NULL, NULL) != TUNEFFT_OK) {
        add_ways(&list, &natives[!strstr(info.platform, natives->platform)], context, false);
        return list;
    }
    list.ways[list.count++] = (way){"buffers", context, false, &buffers};
    if (find_svm(info.device)) {
        list.ways[list.count++] = (way){"svm", context, false, &svm_pointers};
    }
    if (find_usm(info.device)) {
        list.ways[list.count++] = (way){"usm", context, false, &usm_pointers};
    }
    list.ways[list.count++] = (way){"host", context, false, NULL};
    for (size_t i = 0; i < sizeof natives / sizeof *natives; i++) {
        if (strstr(info.platform, natives[i].platform)) {
            add_native(&list, &natives[i], info.device);
        }
    }
    return list;
}

void ways_close(way_list *list)
{
    for (int i = 0; i < list->count; i++) {
        if (list->ways[i].owns_context) {
            tunefft_context_destroy(list->ways[i].context);
        }
    }
}
