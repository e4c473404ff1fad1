/* Device enumeration. The order of platforms says nothing about their worth: PoCL often comes first
 * on a machine with a GPU. */
#include "runtime/devices.h"

#include "base/numbers.h"
#include "base/text.h"
#include "runtime/opencl.h"
#include "runtime/quirks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 1024, DRIVER_TEXT_BYTES = 1024 };

/* One driver's failure must not hide the devices of the others. So a shortage only sets `*trouble`
 * and the message, which stand if no device will do. */
static bool has_answered(cl_int error, const char *call, tunefft_status *trouble)
{
    *trouble = tf_is_shortage(error) ? tf_opencl_failure(error, call) : *trouble;
    return error == CL_SUCCESS;
}

static tunefft_status list_devices(cl_device_id **devices, uint32_t *count, tunefft_status *trouble)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (!has_answered(clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count),
                      "clGetPlatformIDs", trouble)) {
        platform_count = 0;
    }
    *count = 0;
    *devices = calloc(MAX_DEVICES, sizeof(cl_device_id));
    if (!*devices) {
        return TF_OUT_OF_MEMORY();
    }
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS && *count < MAX_DEVICES; i++) {
        cl_uint found = 0;
        if (has_answered(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - *count,
                                        *devices + *count, &found),
                         "clGetDeviceIDs", trouble)) {
            *count = (uint32_t)tf_min((uint64_t)*count + found, MAX_DEVICES);
        }
    }
    if (*count > 0) {
        return TUNEFFT_OK;
    }
    free(*devices);
    *devices = NULL;
    TF_TRY(*trouble);
    return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE,
                   "no OpenCL device was found. Install your GPU's OpenCL driver or, to run on the "
                   "CPU, PoCL (on Debian and Ubuntu: apt install pocl-opencl-icd)");
}

tunefft_status tf_list_devices(cl_device_id **devices, uint32_t *count)
{
    tunefft_status trouble = TUNEFFT_OK;
    return list_devices(devices, count, &trouble);
}

tunefft_status tf_describe_device(cl_device_id device, tunefft_device_info *info)
{
    *info = (tunefft_device_info){.struct_size = sizeof *info, .device = device};
    char texts[4][DRIVER_TEXT_BYTES] = {{0}};
    cl_platform_id platform = NULL;
    const struct {
        cl_device_info what;
        size_t bytes;
        void *value;
    } queries[] = {
        {CL_DEVICE_TYPE, sizeof info->type, &info->type},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &info->max_buffer_bytes},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &info->local_bytes},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info->compute_units},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, sizeof(cl_uint), &info->has_f64},
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        {CL_DEVICE_NAME, DRIVER_TEXT_BYTES - 1, texts[0]},
        {CL_DEVICE_VENDOR, DRIVER_TEXT_BYTES - 1, texts[1]},
        {CL_DRIVER_VERSION, DRIVER_TEXT_BYTES - 1, texts[2]},
    };
    for (int i = 0; i < TF_COUNT(queries); i++) {
        TF_TRY(TF_CL(clGetDeviceInfo, device, queries[i].what, queries[i].bytes, queries[i].value,
                     NULL));
    }
    TF_TRY(TF_CL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, DRIVER_TEXT_BYTES - 1, texts[3],
                 NULL));
    info->has_f64 = info->has_f64 != 0;
    tf_copy_name(info->name, sizeof info->name, texts[0]);
    tf_copy_name(info->vendor, sizeof info->vendor, texts[1]);
    tf_copy_name(info->driver, sizeof info->driver, texts[2]);
    tf_copy_name(info->platform, sizeof info->platform, texts[3]);
    return TUNEFFT_OK;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++) {
        if (strncasecmp(text, part, strlen(part)) == 0) {
            return true;
        }
    }
    return false;
}

/* Higher is better: the kind of device first, then whether it is discrete, then its size. That is
 * taken from its facts, since a compute unit means something else to each maker. */
static tunefft_status find_merit(const tunefft_device_info *info, tunefft_preference preference,
                                 int64_t *merit)
{
    tf_facts facts;
    tf_quirks quirks;
    TF_TRY(tf_study_device(info, &facts, &quirks));
    cl_bool integrated = CL_FALSE;
    clGetDeviceInfo(info->device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof integrated, &integrated,
                    NULL);
    const int64_t kind = info->type & CL_DEVICE_TYPE_GPU   ? 3
                         : info->type & CL_DEVICE_TYPE_CPU ? 2
                                                           : 1;
    const int64_t power = (integrated ? 0 : INT64_C(1) << 32U) + facts.units;
    *merit = kind * (INT64_C(1) << 40U) + (preference == TUNEFFT_PREFER_LOW_POWER ? -power : power);
    return TUNEFFT_OK;
}

tunefft_status tf_choose_device(const char *selector, tunefft_preference preference,
                                cl_device_id *device)
{
    cl_device_id *devices = NULL;
    uint32_t count = 0;
    tunefft_status trouble = TUNEFFT_OK;
    TF_TRY(list_devices(&devices, &count, &trouble));

    /* A number as large as "4090" is part of a name. */
    const char *end = selector;
    uint64_t index = 0;
    const bool is_index = selector && tf_read_number(&end, &index) && !*end && index < 100;
    int64_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        tunefft_device_info info;
        int64_t merit = 0;
        tunefft_status status = tf_describe_device(devices[i], &info);
        if (status == TUNEFFT_OK) {
            status = find_merit(&info, preference, &merit);
        }
        if (status != TUNEFFT_OK) {
            trouble = status;
            continue;
        }
        const bool matches = is_index ? i == index
                                      : !selector || contains(info.name, selector) ||
                                            contains(info.platform, selector);
        if (matches && merit > best) {
            best = merit;
            *device = devices[i];
        }
    }
    free(devices);
    if (best == 0) {
        TF_TRY(trouble);
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE,
                       "no device matches \"%.200s\" among the %" PRIu32
                       " that `tunefft devices` lists: give an index or part of a name",
                       selector ? selector : "", count);
    }
    return TUNEFFT_OK;
}
