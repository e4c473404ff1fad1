/* Works out the facts of a device from its report, and from what is known about its make. */
#include "base/numbers.h"
#include "plan/model/constants.h"
#include "runtime/runtime.h"

#include <stdio.h>
#include <string.h>

/* Some drivers print warnings to standard error, and the library must never print. */
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"
#define INTEL_LARGE_BUFFERS "-cl-intel-greater-than-4GB-buffer-required"

enum { MAX_WORK_ITEMS = 4096, INTEL_FORCE_HOST = 1 << 20 };
enum { INTEL_ENGINE_THREADS = 8, INTEL_THREAD_REGISTERS = 128 };

/* A row holds from its compute capability to the next row's. OpenCL does not tell the size of L2.
 * Smaller cards and slices of cards have it in proportion to their multiprocessors, so it is given
 * in eighths, each of which comes with that many of them. */
static const struct nvidia_generation {
    uint32_t capability;
    uint32_t unit_local_kib;
    uint32_t f64_slowdown;
    uint32_t unit_bytes_per_cycle;
    uint32_t cache_mib; /* 0 if passes gain nothing by meeting there. */
    uint32_t units_per_eighth;
} nvidia_generations[] = {
    {0, 96, 32, 6, 0, 1},        /* Up to Maxwell */
    {60, 64, 2, 10, 0, 1},       /* P100 */
    {61, 96, 32, 6, 0, 1},       /* Other Pascals */
    {70, 96, 2, 10, 0, 1},       /* V100 */
    {72, 96, 32, 6, 0, 1},       /* Xavier */
    {75, 64, 32, 6, 0, 1},       /* Turing */
    {80, 164, 2, 10, 40, 13},    /* A100, A30 */
    {86, 100, 32, 6, 0, 1},      /* Other Amperes */
    {89, 100, 32, 6, 72, 16},    /* Ada */
    {90, 228, 2, 14, 50, 14},    /* Hopper */
    {100, 228, 2, 14, 126, 18},  /* B200 */
    {103, 228, 32, 14, 126, 18}, /* B300 */
    {120, 100, 32, 6, 96, 21},   /* Other Blackwells */
};

static uint32_t known_or(uint32_t value, uint32_t otherwise)
{
    return value ? value : otherwise;
}

static bool is_pocl(const tf_report *report)
{
    return strstr(report->info.platform, "Portable Computing") != NULL;
}

static bool is_rusticl(const tf_report *report)
{
    return strstr(report->info.platform, "rusticl") != NULL;
}

static bool is_intels_driver(const tf_report *report)
{
    return strstr(report->info.platform, "Intel") != NULL;
}

static uint64_t major_version(const char *driver)
{
    uint64_t major = 0;
    return tf_read_number(&driver, &major) ? major : UINT64_MAX;
}

static void study_cpu(const tf_report *report, tf_facts *facts, tf_quirks *quirks)
{
    facts->vector_bytes = 4 * known_or(report->float_vector_width, 4);
    facts->warp_size = 8;
    facts->unit_registers = facts->vector_bytes >= 64 ? 32 : 16;
    /* A few cores cannot fill the memory bus; many have to share it. */
    facts->unit_bytes_per_cycle = facts->units <= 8 ? 6 : 4;
    facts->chain_cache_bytes = facts->local_bytes;
    /* Both loop over the work-items between two barriers, and have to save what crosses one. PoCL
     * loads it again instead, from memory that may have changed. That was seen in version 7, and 6
     * is untested. Intel's runtime takes a negated number to be the same in all work-items. */
    facts->spoils_held_values =
        (is_pocl(report) && major_version(report->info.driver) >= 6) || is_intels_driver(report);
    snprintf(quirks->architecture, sizeof quirks->architecture, "cpu-%ubit",
             8 * facts->vector_bytes);
}

/* Mesa's driver for the CPU imitates a GPU: the lanes of a vector are work-items. */
static void study_llvmpipe(tf_facts *facts)
{
    facts->is_cpu = false;
    facts->warp_size = 8;
    facts->lacks_general_kernels = true;
    facts->max_loop_turns = UINT16_MAX;
}

static void study_nvidia(const tf_report *report, tf_facts *facts, tf_quirks *quirks)
{
    const uint32_t major = report->nvidia_major;
    const struct nvidia_generation *card = nvidia_generations + TF_COUNT(nvidia_generations) - 1;
    while (card->capability > 10 * major + report->nvidia_minor) {
        card--;
    }
    facts->unit_local_bytes = card->unit_local_kib << 10U;
    facts->f64_slowdown = card->f64_slowdown;
    facts->unit_bytes_per_cycle = card->unit_bytes_per_cycle;
    /* PoCL and Mesa give the card's vendor ID too, but have compilers of their own. */
    const bool is_own_driver = strstr(report->info.platform, "NVIDIA") != NULL;
    quirks->hides_local_memory = is_own_driver && major >= 7;
    /* Older cards have no acquire and release. */
    facts->groups_may_wait = facts->has_ptx = is_own_driver && major >= 8;
    if (facts->groups_may_wait) {
        const uint64_t eighths = tf_min(tf_max(facts->units / card->units_per_eighth, 1), 8);
        facts->chain_cache_bytes = (uint32_t)eighths * (card->cache_mib << 20U) / 8;
    }
    snprintf(quirks->architecture, sizeof quirks->architecture, "nvidia-sm%u%u", major,
             report->nvidia_minor);
}

static void study_amd(const tf_report *report, tf_facts *facts, tf_quirks *quirks)
{
    facts->warp_size = known_or(report->amd_wavefront_width, 64);
    facts->f64_slowdown = facts->warp_size == 64 ? 2 : 16;
    facts->avoids_spills = true;
    /* AMD's own driver answers the standard query with the size that it prefers. */
    facts->max_work_items =
        (uint32_t)tf_max(facts->max_work_items, tf_min(report->amd_work_items, MAX_WORK_ITEMS));
    facts->grants_all_local = report->amd_work_items > 0;
    tf_copy_name(quirks->product, sizeof quirks->product, report->amd_board_name);
    /* The name is the architecture and its modes, as in "gfx90a:sramecc+:xnack-". */
    const int length = (int)strspn(report->info.name, "abcdefghijklmnopqrstuvwxyz0123456789");
    snprintf(quirks->architecture, sizeof quirks->architecture, "amd-%.*s",
             length < 16 ? length : 16, report->info.name);
}

/* 0 unless the device also has the wanted one. */
static uint32_t least_simd_width(const tf_report *report, uint32_t wanted)
{
    uint32_t least = wanted;
    bool has_wanted = false;
    for (int i = 0; i < TF_COUNT(report->intel_simd_widths) && report->intel_simd_widths[i]; i++) {
        least = (uint32_t)tf_min(least, report->intel_simd_widths[i]);
        has_wanted = has_wanted || report->intel_simd_widths[i] == wanted;
    }
    return has_wanted ? least : 0;
}

static void study_intel(const tf_report *report, tf_facts *facts, tf_quirks *quirks)
{
    facts->warp_size = 16;
    /* After any spill its compiler starts again without unrolling, and all arrays go to memory. */
    facts->avoids_spills = facts->loses_unroll_hints = is_intels_driver(report);
    const uint32_t least = least_simd_width(report, facts->warp_size);
    facts->least_simd_width = least;
    /* A thread has 128 registers of the narrowest width, which its work-items share. The compiler
     * needs a third more than the cost model expects. */
    facts->item_registers = INTEL_THREAD_REGISTERS * least / facts->warp_size * 3 / 4;
    /* Mesa counts cores, and other drivers their vector engines. */
    const uint32_t engines = known_or(report->intel_engines_per_core, is_rusticl(report) ? 1 : 16);
    facts->units = (uint32_t)tf_max(facts->units / engines, 1);
    quirks->pinning_flags = is_intels_driver(report) ? INTEL_FORCE_HOST : 0;
    const uint32_t threads = least ? engines * INTEL_ENGINE_THREADS : 0;
    facts->unit_work_items = threads * facts->warp_size;
    facts->unit_registers = known_or(threads * INTEL_THREAD_REGISTERS * least, 32768);
    /* Without this option, addresses past 4 GiB in a buffer silently wrap around. A flag lets the
     * caller make such a buffer whatever limit is reported. Mesa's drivers lack the option. */
    if (is_intels_driver(report) && report->info.memory_bytes > (uint64_t)4 << 30U) {
        quirks->needed_options = INTEL_LARGE_BUFFERS;
        quirks->build_options = BUILD_OPTIONS " " INTEL_LARGE_BUFFERS;
    }
    snprintf(quirks->architecture, sizeof quirks->architecture, "intel-gpu");
}

void tf_study_device(const tf_report *report, tf_facts *facts, tf_quirks *quirks)
{
    const tunefft_device_info *info = &report->info;
    /* Beyond this, a CPU's tile has left the caches, and a driver's stack may be at risk. */
    const uint32_t local_bytes = (uint32_t)tf_min(info->local_bytes, 2U << 20U);
    const uint64_t work_items = tf_min(report->group_work_items, report->dimension_work_items[0]);
    *facts = (tf_facts){.has_f64 = info->has_f64,
                        .max_work_items = (uint32_t)tf_min(work_items, MAX_WORK_ITEMS),
                        .local_bytes = local_bytes,
                        .constant_bytes = report->constant_bytes,
                        .max_buffer_bytes = info->max_buffer_bytes,
                        .memory_bytes = info->memory_bytes,
                        .is_cpu =
                            (info->type & CL_DEVICE_TYPE_CPU) && !(info->type & CL_DEVICE_TYPE_GPU),
                        .needs_packed_structs = is_rusticl(report),
                        .units = known_or(info->compute_units, 1),
                        .megahertz = known_or(report->megahertz, 2000),
                        .warp_size = 32,
                        .vector_bytes = 16,
                        .unit_registers = 65536,
                        .unit_local_bytes = local_bytes,
                        .f64_slowdown = 4,
                        .unit_bytes_per_cycle = 8};
    *quirks = (tf_quirks){.architecture = "other",
                          .needed_options = "",
                          .build_options = BUILD_OPTIONS,
                          .reported_work_items = facts->max_work_items,
                          .caches_programs = is_pocl(report),
                          .forgets_flushed = is_rusticl(report)};
    if (strstr(info->name, "llvmpipe")) {
        study_llvmpipe(facts);
    } else if (facts->is_cpu) {
        study_cpu(report, facts, quirks);
    } else if (strcmp(info->platform, "Oclgrind") == 0) {
        /* The simulator runs each work-group to its end on a thread of the system. Version 21.10
         * stops at what `restrict` turns into. */
        facts->groups_may_wait = true;
        quirks->build_options = BUILD_OPTIONS " -Drestrict=";
    } else if (report->vendor_id == TF_VENDOR_NVIDIA) {
        study_nvidia(report, facts, quirks);
    } else if (report->vendor_id == TF_VENDOR_AMD) {
        study_amd(report, facts, quirks);
    } else if (report->vendor_id == TF_VENDOR_INTEL) {
        study_intel(report, facts, quirks);
    }
    facts->model = tf_find_model(quirks->architecture);
}
