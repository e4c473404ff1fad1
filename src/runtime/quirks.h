/* Everything that depends on who made a device or its driver. No other file names a vendor. */
#ifndef TF_RUNTIME_QUIRKS_H
#define TF_RUNTIME_QUIRKS_H

#include "base/status.h"
#include "plan/facts.h"

typedef struct tf_quirks {
    /* Names the shipped table of devices that behave alike, such as "nvidia-sm90". */
    char family[32];
    char product[256];          /* Where the device's name does not tell products apart. Else "". */
    const char *needed_options; /* By any kernel on this device. */
    const char *build_options;  /* For the library's own kernels. They include the former. */
    /* The standard limit. A kernel that declares its work-group size may get more. */
    uint32_t reported_work_items;
    /* Without these, a buffer that is allocated "on the host" may lie on the device. */
    cl_mem_flags pinning_flags;
    /* The driver keeps its own cache on disk, and asking it for a binary costs a second compile. */
    bool caches_programs;
    /* A kernel may get more local memory than is reported, and asking for too much fails cleanly.
     */
    bool hides_local_memory;
} tf_quirks;

tunefft_status tf_study_device(const tunefft_device_info *info, tf_facts *facts, tf_quirks *quirks);

/* The options for one program. They follow from its source, so that alone can key the caches. */
void tf_write_build_options(const tf_quirks *quirks, const char *source, char *options,
                            size_t size);

#endif
