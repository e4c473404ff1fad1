/* Fills in the facts of a device: what OpenCL reports, and then what is known about its make. */
#include "runtime/quirks.h"

#include "base/numbers.h"
#include "base/text.h"
#include "codegen/codegen.h"
#include "runtime/opencl.h"

#include <stdio.h>
#include <string.h>

/* Some drivers print warnings to standard error, and the library must never print. */
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"
#define INTEL_LARGE_BUFFERS "-cl-intel-greater-than-4GB-buffer-required"

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

/* From cl_nv_device_attribute_query and cl_amd_device_attribute_query. */
enum { NV_MAJOR = 0x4000, NV_MINOR = 0x4001, AMD_WAVEFRONT_WIDTH = 0x4043 };

static uint32_t query(cl_device_id device, cl_device_info what, uint32_t otherwise)
{
    cl_uint value = 0;
    const cl_int error = clGetDeviceInfo(device, what, sizeof value, &value, NULL);
    return error == CL_SUCCESS && value != 0 ? value : otherwise;
}

static bool is_pocl(const tunefft_device_info *info)
{
    return strstr(info->platform, "Portable Computing") != NULL;
}

static bool is_intels_driver(const tunefft_device_info *info)
{
    return strstr(info->platform, "Intel") != NULL;
}

static uint64_t major_version(const char *driver)
{
    uint64_t major = 0;
    return tf_read_number(&driver, &major) ? major : UINT64_MAX;
}

static void study_cpu(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks)
{
    facts->vector_bytes = 4 * query(info->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 4);
    facts->warp_size = 8;
    facts->unit_registers = facts->vector_bytes >= 64 ? 32 : 16;
    /* A few cores cannot fill the memory bus; many have to share it. */
    facts->unit_bytes_per_cycle = facts->units <= 8 ? 6 : 4;
    facts->chain_cache_bytes = facts->local_bytes;
    /* Both loop over the work-items between two barriers, and have to save what crosses one. PoCL
     * loads it again instead, from memory that may have changed. That was seen in version 7, and 6
     * is untested. Intel's runtime takes a negated number to be the same in all work-items. */
    facts->spoils_held_values =
        (is_pocl(info) && major_version(info->driver) >= 6) || is_intels_driver(info);
    snprintf(quirks->family, sizeof quirks->family, "cpu-%ubit", 8 * facts->vector_bytes);
}

static void study_nvidia(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks)
{
    const uint32_t major = query(info->device, NV_MAJOR, 0);
    const uint32_t minor = query(info->device, NV_MINOR, 0);
    const bool for_data_centres = minor == 0 && major >= 6 && major <= 10;
    const uint32_t local_kib = !for_data_centres ? 96 : major >= 9 ? 228 : major == 8 ? 164 : 96;
    facts->unit_local_bytes = local_kib << 10U;
    facts->f64_slowdown = for_data_centres ? 2 : 32;
    facts->unit_bytes_per_cycle = !for_data_centres ? 6 : major >= 9 ? 14 : 10;
    quirks->hides_local_memory = major >= 7;
    /* Older cards have no acquire and release, and no L2 cache worth meeting in. */
    facts->groups_may_wait = facts->has_ptx = major >= 8;
    if (facts->groups_may_wait && for_data_centres) {
        facts->chain_cache_bytes = (major == 8 ? 40U : 50U) << 20U;
    }
    snprintf(quirks->family, sizeof quirks->family, "nvidia-sm%u%u", major, minor);
}

static void study_amd(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks)
{
    facts->warp_size = query(info->device, AMD_WAVEFRONT_WIDTH, 64);
    facts->f64_slowdown = facts->warp_size == 64 ? 2 : 16;
    facts->avoids_spills = true;
    /* The name is the architecture and its modes, as in "gfx90a:sramecc+:xnack-". */
    const int length = (int)strspn(info->name, "abcdefghijklmnopqrstuvwxyz0123456789");
    snprintf(quirks->family, sizeof quirks->family, "amd-%.*s", length < 16 ? length : 16,
             info->name);
}

static void study_intel(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks)
{
    facts->warp_size = 16;
    facts->units =
        (uint32_t)tf_max(facts->units / 16, 1); /* It counts vector engines, not cores. */
    facts->unit_registers = 32768;
    /* Without this option, addresses past 4 GiB in a buffer silently wrap around. A flag lets the
     * caller make such a buffer whatever limit is reported. Mesa's drivers lack the option. */
    if (is_intels_driver(info) && info->memory_bytes > (uint64_t)4 << 30U) {
        quirks->needed_options = INTEL_LARGE_BUFFERS;
        quirks->build_options = BUILD_OPTIONS " " INTEL_LARGE_BUFFERS;
    }
    snprintf(quirks->family, sizeof quirks->family, "intel-gpu");
}

static tunefft_status query_work_items(cl_device_id device, uint32_t *limit)
{
    size_t in_group = 0;
    size_t by_dimension[16] = {0};
    TF_TRY(TF_CL(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof in_group, &in_group,
                 NULL));
    TF_TRY(TF_CL(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension,
                 by_dimension, NULL));
    *limit = (uint32_t)tf_min(tf_min(in_group, by_dimension[0]), 4096);
    return TUNEFFT_OK;
}

tunefft_status tf_study_device(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks)
{
    /* Beyond this, a CPU's tile has left the caches, and a driver's stack may be at risk. */
    const uint32_t local_bytes = (uint32_t)tf_min(info->local_bytes, 2U << 20U);
    *facts = (tf_facts){.has_f64 = info->has_f64,
                        .local_bytes = local_bytes,
                        .max_buffer_bytes = info->max_buffer_bytes,
                        .memory_bytes = info->memory_bytes,
                        .is_cpu =
                            (info->type & CL_DEVICE_TYPE_CPU) && !(info->type & CL_DEVICE_TYPE_GPU),
                        .units = (uint32_t)tf_max(info->compute_units, 1),
                        .megahertz = query(info->device, CL_DEVICE_MAX_CLOCK_FREQUENCY, 2000),
                        .warp_size = 32,
                        .vector_bytes = 16,
                        .unit_registers = 65536,
                        .unit_local_bytes = local_bytes,
                        .f64_slowdown = 4,
                        .unit_bytes_per_cycle = 8};
    *quirks = (tf_quirks){.family = "other",
                          .needed_options = "",
                          .build_options = BUILD_OPTIONS,
                          .caches_programs = is_pocl(info)};
    TF_TRY(query_work_items(info->device, &facts->max_work_items));
    TF_TRY(TF_CL(clGetDeviceInfo, info->device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                 sizeof facts->constant_bytes, &facts->constant_bytes, NULL));

    const uint32_t vendor = query(info->device, CL_DEVICE_VENDOR_ID, 0);
    if (facts->is_cpu) {
        study_cpu(info, facts, quirks);
    } else if (strcmp(info->platform, "Oclgrind") == 0) {
        /* The simulator runs each work-group to its end on a thread of the system. Version 21.10
         * stops at what `restrict` turns into. */
        facts->groups_may_wait = true;
        quirks->build_options = BUILD_OPTIONS " -Drestrict=";
    } else if (vendor == VENDOR_NVIDIA) {
        study_nvidia(info, facts, quirks);
    } else if (vendor == VENDOR_AMD) {
        study_amd(info, facts, quirks);
    } else if (vendor == VENDOR_INTEL) {
        study_intel(info, facts, quirks);
    }
    return TUNEFFT_OK;
}

void tf_write_build_options(const tf_quirks *quirks, const char *source, char *options, size_t size)
{
    /* Behind the user's code all names have a prefix, and a plain one would be the user's. */
    static const char plain[] = "#define MAX_REGISTERS ";
    static const char prefixed[] = "#define " TF_RESERVED_PREFIX "MAX_REGISTERS ";
    const char *line = strstr(source, prefixed);
    const char *name = line ? prefixed : plain;
    line = line ? line : strstr(source, plain);
    uint64_t registers = 0;
    if (line && tf_skip(&line, name) && tf_read_number(&line, &registers) && registers > 0) {
        snprintf(options, size, "%s -cl-nv-maxrregcount=%u", quirks->build_options,
                 (unsigned)registers);
    } else {
        snprintf(options, size, "%s", quirks->build_options);
    }
}
