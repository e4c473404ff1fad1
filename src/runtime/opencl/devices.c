/* Device enumeration. The order of platforms says nothing about their worth: PoCL often comes first
 * on a machine with a GPU. */
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/opencl/opencl.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 1024, DRIVER_TEXT_BYTES = 1024, ANY_VENDOR = 1 };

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

#define FIELD(name) sizeof report->name, &report->name

tunefft_status tf_describe_device(cl_device_id device, tf_report *report)
{
    *report = (tf_report){.info = {.struct_size = sizeof report->info, .device = device}};
    tunefft_device_info *info = &report->info;
    char texts[4][DRIVER_TEXT_BYTES] = {{0}};
    cl_platform_id platform = NULL;
    const struct {
        cl_device_info what;
        size_t bytes;
        void *value;
        uint32_t vendor; /* Only this maker's driver is asked, and it need not answer. */
    } queries[] = {
        {CL_DEVICE_TYPE, FIELD(info.type)},
        {CL_DEVICE_GLOBAL_MEM_SIZE, FIELD(info.memory_bytes)},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, FIELD(info.max_buffer_bytes)},
        {CL_DEVICE_LOCAL_MEM_SIZE, FIELD(info.local_bytes)},
        {CL_DEVICE_MAX_COMPUTE_UNITS, FIELD(info.compute_units)},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, FIELD(info.has_f64)},
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        {CL_DEVICE_NAME, DRIVER_TEXT_BYTES - 1, texts[0]},
        {CL_DEVICE_VENDOR, DRIVER_TEXT_BYTES - 1, texts[1]},
        {CL_DRIVER_VERSION, DRIVER_TEXT_BYTES - 1, texts[2]},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, FIELD(group_work_items)},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, FIELD(dimension_work_items)},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, FIELD(constant_bytes)},
        {CL_DEVICE_VENDOR_ID, FIELD(vendor_id), ANY_VENDOR},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, FIELD(megahertz), ANY_VENDOR},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, FIELD(float_vector_width), ANY_VENDOR},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, FIELD(is_integrated), ANY_VENDOR},
        {0x4000, FIELD(nvidia_major), TF_VENDOR_NVIDIA}, /* From the makers' extensions. */
        {0x4001, FIELD(nvidia_minor), TF_VENDOR_NVIDIA},
        {0x4008, FIELD(nvidia_bus), TF_VENDOR_NVIDIA},
        {0x4037, FIELD(amd_topology), TF_VENDOR_AMD},
        {0x4031, FIELD(amd_work_items), TF_VENDOR_AMD},
        {0x4038, sizeof report->amd_board_name - 1, report->amd_board_name, TF_VENDOR_AMD},
        {0x4043, FIELD(amd_wavefront_width), TF_VENDOR_AMD},
        {0x4108, FIELD(intel_simd_widths), TF_VENDOR_INTEL},
        {0x4254, FIELD(intel_engines_per_core), TF_VENDOR_INTEL},
    };
    for (int i = 0; i < TF_COUNT(queries); i++) {
        const uint32_t vendor = queries[i].vendor;
        if (vendor <= ANY_VENDOR || vendor == report->vendor_id) {
            const cl_int error =
                clGetDeviceInfo(device, queries[i].what, queries[i].bytes, queries[i].value, NULL);
            TF_TRY(vendor ? TUNEFFT_OK : tf_opencl_status(error, "clGetDeviceInfo"));
        }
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
        if (tf_starts_alike(text, part)) {
            return true;
        }
    }
    return false;
}

/* Higher is better: the kind of device first, then whether it is discrete, then its size. That is
 * taken from its facts, since a compute unit means something else to each maker. */
static int64_t merit_of(const tf_report *report, tunefft_preference preference)
{
    const tunefft_device_info *info = &report->info;
    tf_facts facts;
    tf_study_device(report, &facts, &(tf_quirks){0});
    const int64_t kind = info->type & CL_DEVICE_TYPE_GPU   ? 3
                         : info->type & CL_DEVICE_TYPE_CPU ? 2
                                                           : 1;
    const int64_t power = (report->is_integrated ? 0 : INT64_C(1) << 32U) + facts.units;
    return kind * (INT64_C(1) << 40U) + (preference == TUNEFFT_PREFER_LOW_POWER ? -power : power);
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
        tf_report report;
        const tunefft_status status = tf_describe_device(devices[i], &report);
        if (status != TUNEFFT_OK) {
            trouble = status;
            continue;
        }
        const int64_t merit = merit_of(&report, preference);
        const bool matches = is_index ? i == index
                                      : !selector || contains(report.info.name, selector) ||
                                            contains(report.info.platform, selector);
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
