/* Devices that can be planned for without being there, as their drivers would report them. */
#include "base/numbers.h"
#include "runtime/runtime.h"

#include <string.h>

#define GPU(...)                                                                                   \
    {                                                                                              \
        .type = CL_DEVICE_TYPE_GPU, .driver = "profile", __VA_ARGS__                               \
    }
#define GIB ((uint64_t)1 << 30U)

/* The H100's local memory is what the tuner finds by trying. Its driver reports 48 KiB. */
static const struct {
    const char *name;
    tf_report report;
} profiles[] = {
    {"h100",
     {GPU(.name = "NVIDIA H100 80GB HBM3", .vendor = "NVIDIA Corporation", .has_f64 = 1,
          .platform = "NVIDIA CUDA", .memory_bytes = 80 * GIB, .max_buffer_bytes = 20 * GIB,
          .local_bytes = 227 << 10, .compute_units = 132),
      .vendor_id = TF_VENDOR_NVIDIA, .megahertz = 1980, .group_work_items = 1024,
      .dimension_work_items = {1024}, .constant_bytes = 64 << 10, .nvidia_major = 9}},
    {"mi210",
     {GPU(.name = "gfx90a:sramecc+:xnack-", .vendor = "Advanced Micro Devices, Inc.", .has_f64 = 1,
          .platform = "AMD Accelerated Parallel Processing", .memory_bytes = 64 * GIB,
          .max_buffer_bytes = 54 * GIB, .local_bytes = 64 << 10, .compute_units = 104),
      .vendor_id = TF_VENDOR_AMD, .megahertz = 1700, .group_work_items = 256,
      .dimension_work_items = {1024}, .constant_bytes = 54 * GIB, .amd_wavefront_width = 64,
      .amd_work_items = 1024, .amd_board_name = "AMD Instinct MI210"}},
    {"rx6800",
     {GPU(.name = "gfx1030", .vendor = "Advanced Micro Devices, Inc.", .has_f64 = 1,
          .platform = "AMD Accelerated Parallel Processing", .memory_bytes = 16 * GIB,
          .max_buffer_bytes = 13 * GIB, .local_bytes = 64 << 10, .compute_units = 30),
      .vendor_id = TF_VENDOR_AMD, .megahertz = 2475, .group_work_items = 256,
      .dimension_work_items = {1024}, .constant_bytes = 13 * GIB, .amd_wavefront_width = 32,
      .amd_work_items = 1024, .amd_board_name = "AMD Radeon RX 6800"}},
    {"intel-max",
     {GPU(.name = "Intel(R) Data Center GPU Max 1100", .vendor = "Intel(R) Corporation",
          .has_f64 = 1, .platform = "Intel(R) OpenCL Graphics", .memory_bytes = 48 * GIB,
          .max_buffer_bytes = 45 * GIB, .local_bytes = 128 << 10, .compute_units = 448),
      .vendor_id = TF_VENDOR_INTEL, .megahertz = 1550, .group_work_items = 1024,
      .dimension_work_items = {1024}, .constant_bytes = 45 * GIB, .intel_engines_per_core = 8,
      .intel_simd_widths = {16, 32}}},
    {"intel-arc",
     {GPU(.name = "Intel(R) Arc(TM) A770 Graphics", .vendor = "Intel(R) Corporation",
          .platform = "Intel(R) OpenCL Graphics", .memory_bytes = 16 * GIB,
          .max_buffer_bytes = 4 * GIB, .local_bytes = 64 << 10, .compute_units = 512),
      .vendor_id = TF_VENDOR_INTEL, .megahertz = 2400, .group_work_items = 1024,
      .dimension_work_items = {1024}, .constant_bytes = 4 * GIB, .intel_engines_per_core = 16,
      .intel_simd_widths = {8, 16, 32}}},
};

tunefft_status tf_runtime_open_profile(const char *name, tf_runtime *runtime)
{
    for (int i = 0; i < TF_COUNT(profiles); i++) {
        if (strcmp(name, profiles[i].name) == 0) {
            tf_runtime_describe(&profiles[i].report, tf_log_open(NULL, NULL), runtime);
            runtime->quirks.hides_local_memory = false;
            return TUNEFFT_OK;
        }
    }
    return TF_REFUSE("no device profile is called \"%.200s\": there are h100, mi210, rx6800, "
                     "intel-max and intel-arc",
                     name);
}
