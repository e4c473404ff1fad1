/* The ways to a device. CUDA and HIP are given host arrays, so that no call of their drivers is
 * needed here: the library moves the data, and launches as it does for a program's pointers. */
#include "ways.h"

#include "base/os.h"
#include "tunefft_cuda.h"
#include "tunefft_hip.h"
#include "tunefft_host.h"
#include "tunefft_svm.h"

#include <stdio.h>
#include <string.h>

enum { SVM_CAPABILITIES = 0x1053, USM_DEVICE_CAPABILITIES = 0x4191, MAX_ORDINAL = 64 };
enum { INPUT, OUTPUT, FILTER, SPECTRUM, ARRAYS };

typedef struct opencl {
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
} opencl;

typedef struct memory_kind {
    void *(*allocate)(const opencl *driver, size_t bytes);
    void (*release)(const opencl *driver, void *array);
    cl_int (*copy)(const opencl *driver, void *array, void *host, size_t bytes, bool is_upload);
    tunefft_status (*enqueue)(const tunefft_plan *plan, tunefft_direction direction,
                              cl_command_queue queue, void *const *arrays);
} memory_kind;

/* ---- Buffers ---- */

static void *allocate_buffer(const opencl *driver, size_t bytes)
{
    return clCreateBuffer(driver->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
}

static void release_buffer(const opencl *driver, void *array)
{
    (void)driver;
    clReleaseMemObject(array);
}

static cl_int copy_buffer(const opencl *driver, void *array, void *host, size_t bytes,
                          bool is_upload)
{
    return is_upload
               ? clEnqueueWriteBuffer(driver->queue, array, CL_TRUE, 0, bytes, host, 0, NULL, NULL)
               : clEnqueueReadBuffer(driver->queue, array, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
}

static tunefft_status enqueue_buffers(const tunefft_plan *plan, tunefft_direction direction,
                                      cl_command_queue queue, void *const *arrays)
{
    void *input = arrays[INPUT] ? arrays[INPUT] : arrays[OUTPUT];
    if (!arrays[FILTER]) {
        return tunefft_enqueue(plan, direction, queue, input, arrays[OUTPUT], NULL, 0, NULL, NULL);
    }
    const tunefft_status status =
        tunefft_enqueue_filter(plan, queue, arrays[FILTER], 0, arrays[SPECTRUM], 0, NULL, NULL);
    return status ? status
                  : tunefft_enqueue_convolution(plan, queue, input, arrays[SPECTRUM],
                                                arrays[OUTPUT], NULL, 0, NULL, NULL);
}

static const memory_kind buffers = {allocate_buffer, release_buffer, copy_buffer, enqueue_buffers};

/* ---- Pointers. An old loader lacks their functions, so those are looked up. ---- */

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

static void *allocate_svm(const opencl *driver, size_t bytes)
{
    return svm.allocate(driver->context, CL_MEM_READ_WRITE, bytes, 0);
}

static void *allocate_usm(const opencl *driver, size_t bytes)
{
    return usm.allocate(driver->context, driver->device, NULL, bytes, 0, NULL);
}

static void release_svm(const opencl *driver, void *array)
{
    svm.release(driver->context, array);
}

static void release_usm(const opencl *driver, void *array)
{
    usm.release(driver->context, array);
}

static cl_int copy_svm(const opencl *driver, void *array, void *host, size_t bytes, bool is_upload)
{
    return svm.copy(driver->queue, CL_TRUE, is_upload ? array : host, is_upload ? host : array,
                    bytes, 0, NULL, NULL);
}

static cl_int copy_usm(const opencl *driver, void *array, void *host, size_t bytes, bool is_upload)
{
    return usm.copy(driver->queue, CL_TRUE, is_upload ? array : host, is_upload ? host : array,
                    bytes, 0, NULL, NULL);
}

static tunefft_status enqueue_pointers(const tunefft_plan *plan, tunefft_direction direction,
                                       cl_command_queue queue, void *const *arrays)
{
    const void *input = arrays[INPUT] ? arrays[INPUT] : arrays[OUTPUT];
    if (!arrays[FILTER]) {
        return tunefft_svm_enqueue(plan, direction, queue, input, arrays[OUTPUT], NULL, 0, NULL,
                                   NULL);
    }
    const tunefft_status status =
        tunefft_svm_enqueue_filter(plan, queue, arrays[FILTER], arrays[SPECTRUM], 0, NULL, NULL);
    return status ? status
                  : tunefft_svm_enqueue_convolution(plan, queue, input, arrays[SPECTRUM],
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

static const char *failure_of(cl_int error, const char *action)
{
    static char message[128];
    snprintf(message, sizeof message, "%s failed with OpenCL's error %d", action, (int)error);
    return error == CL_SUCCESS ? NULL : message;
}

static const char *run_on_queue(const way *chosen, const tunefft_plan *plan,
                                const tunefft_plan_info *info, const sample *data, void *output)
{
    const memory_kind *memory = chosen->memory;
    void *const contents[ARRAYS] = {data->input, output, data->filter};
    const size_t bytes[ARRAYS] = {data->is_in_place ? 0 : data->input_bytes, data->output_bytes,
                                  data->filter_bytes, (size_t)info->filter_spectrum_bytes};
    void *arrays[ARRAYS] = {NULL};
    opencl driver;
    tunefft_context_get_opencl(chosen->context, &driver.context, &driver.device, &driver.queue);

    const char *failure = NULL;
    for (int i = 0; i < ARRAYS && !failure; i++) {
        arrays[i] = bytes[i] ? memory->allocate(&driver, bytes[i]) : NULL;
        if (bytes[i] && !arrays[i]) {
            failure = "the device's memory could not be allocated";
        } else if (bytes[i] && contents[i]) {
            failure = failure_of(memory->copy(&driver, arrays[i], contents[i], bytes[i], true),
                                 "the upload");
        }
    }
    if (!failure &&
        memory->enqueue(plan, data->subject.problem.directions, driver.queue, arrays) != 0) {
        failure = tunefft_last_error();
    }
    if (!failure) {
        failure = failure_of(memory->copy(&driver, arrays[OUTPUT], output, bytes[OUTPUT], false),
                             "the transform or its download");
    }
    clFinish(driver.queue);
    for (int i = 0; i < ARRAYS; i++) {
        if (arrays[i]) {
            memory->release(&driver, arrays[i]);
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
                                          .recipe = recipe};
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
    const char *platform; /* Part of the name of its maker's OpenCL platform. */
    tunefft_status (*open)(int, const tunefft_context_options *, tunefft_context **);
} natives[] = {{"cuda", "NVIDIA", tunefft_cuda_context_create},
               {"hip", "AMD", tunefft_hip_context_create}};

/* It numbers the devices in its own way, so each is opened until the right one comes. */
static void add_native(way_list *list, const struct native_interface *native, cl_device_id device)
{
    tunefft_status status = TUNEFFT_OK;
    for (int ordinal = 0; ordinal < MAX_ORDINAL && status == TUNEFFT_OK; ordinal++) {
        tunefft_context *context = NULL;
        tunefft_device_info info = {.struct_size = sizeof info};
        status = native->open(ordinal, NULL, &context);
        if (context && !tunefft_context_get_device_info(context, &info) && info.device == device) {
            list->ways[list->count++] = (way){native->name, context, true, NULL};
            return;
        }
        tunefft_context_destroy(context);
    }
    const bool is_broken = status != TUNEFFT_OK && status != TUNEFFT_ERROR_NO_DEVICE;
    list->broken += is_broken;
    printf("%s: %s: %s\n", native->name, is_broken ? "FAILED" : "absent", tunefft_last_error());
}

way_list ways_open(tunefft_context *context, const char *selector)
{
    way_list list = {0};
    tunefft_device_info info = {.struct_size = sizeof info};
    tunefft_context_get_device_info(context, &info);
    if (tunefft_context_get_opencl(context, NULL, NULL, NULL) != TUNEFFT_OK) {
        return (way_list){1, {{selector, context}}};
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
