/* One device: what is known about it, and the launcher that runs kernels on it. */
#ifndef TF_RUNTIME_RUNTIME_H
#define TF_RUNTIME_RUNTIME_H

#include "base/log.h"
#include "runtime/launcher.h"

/* What a driver says of its device. It leaves zeros where it has no answer. */
typedef struct tf_report {
    tunefft_device_info info;
    uint32_t vendor_id, megahertz, float_vector_width, is_integrated;
    size_t group_work_items, dimension_work_items[16];
    uint64_t constant_bytes;
    uint32_t nvidia_major, nvidia_minor, amd_wavefront_width, intel_engines_per_core;
    size_t amd_work_items, intel_simd_widths[8];
    char amd_board_name[256];
    uint32_t nvidia_bus;
    unsigned char amd_topology[24]; /* It ends with the PCI bus, device and function. */
} tf_report;

enum { TF_VENDOR_AMD = 0x1002, TF_VENDOR_NVIDIA = 0x10de, TF_VENDOR_INTEL = 0x8086 };

/* What depends on who made a device or its driver, and is none of the planner's business. */
typedef struct tf_quirks {
    char architecture[32];      /* Names the shipped table, such as "nvidia-sm90". */
    char product[256];          /* Where the device's name does not tell products apart. Else "". */
    const char *needed_options; /* By any kernel on this device. */
    const char *build_options;  /* For the library's own kernels. They include the former. */
    /* The standard limit. A kernel that declares its work-group size may get more. */
    uint32_t reported_work_items;
    /* Without these, a buffer that is allocated "on the host" may lie on the device. */
    uint64_t pinning_flags;
    /* The driver keeps its own cache on disk, and asking it for a binary costs a second compile. */
    bool caches_programs;
    /* A kernel may get more local memory than is reported, and asking for more fails cleanly. */
    bool hides_local_memory;
    /* clFinish() waits only if a command has come since the last clFlush(). */
    bool forgets_flushed;
} tf_quirks;

void tf_study_device(const tf_report *report, tf_facts *facts, tf_quirks *quirks);

struct tf_runtime {
    const tf_launcher *launcher; /* NULL if the device is only a profile. */
    void *state;                 /* The launcher's own. */
    tunefft_device_info device;
    tf_facts facts;
    tf_quirks quirks;
    tf_log log;
    struct tf_counters *counters; /* NULL unless its chains count. */
    const char *interface;        /* "CUDA" or "HIP", or NULL for OpenCL. */
};

/* Fills in all but the launcher and its state. */
void tf_runtime_describe(const tf_report *report, tf_log log, tf_runtime *runtime);
tunefft_status tf_runtime_open_profile(const char *name, tf_runtime *runtime);

/* Comes before a public function's first call of a driver. Fails in a child of fork(), and for a
 * profile. `runtime` is NULL if any device will do. */
tunefft_status tf_enter_driver(const tf_runtime *runtime);

/* Waits for the queue even after a failure, so that nothing still uses the host's memory. Returns
 * the first failure, and keeps its message. */
tunefft_status tf_settle(tf_queue *queue, tunefft_status status);

/* Loads a kernel of kernels/tuner/, which knows shared.h, the scalar types and WORDS. */
tunefft_status tf_load_tool(const tf_runtime *runtime, const char *file, const char *name,
                            tunefft_precision precision, uint32_t words, void **kernel);

#endif
