/* The real device, disguised as another maker's, with that driver's limits and habits. The dynamic
 * linker gives the library our OpenCL functions in place of the loader's. */
#ifndef TESTS_KNOWN_FAULTS_DISGUISE_H
#define TESTS_KNOWN_FAULTS_DISGUISE_H

#include "tunefft.h"

#include <stdbool.h>

/* A field that is zero leaves the device as it is. */
typedef struct disguise {
    const char *platform;
    const char *name;
    const char *driver;
    cl_device_type type;
    cl_uint vendor_id;
    cl_ulong memory_bytes; /* Also the most in one buffer. */
    cl_ulong local_bytes;
    size_t reported_work_items;
    size_t granted_work_items;  /* A larger work-group is refused at its launch. */
    size_t granted_local_bytes; /* So is a kernel that has more. */
    cl_int launch_error;        /* Every launch fails with this. */
    cl_uint nvidia_major;
    size_t amd_work_items;
    const char *amd_board_name;
    size_t intel_simd_widths[3];
    bool refuses_makers_options; /* For a build or a buffer. Otherwise they are ignored. */
    bool refuses_binaries;
    bool has_frozen_event_clock;
} disguise;

/* What the driver was asked for since the disguise was put on. */
typedef struct driver_record {
    int sources;
    int binaries_given;
    int binaries_taken;
    int refused_launches;
    int refused_builds;
    int builds_within_4_gib; /* Those without Intel's option to go past that. */
    long simd_width;         /* That the latest source asked for. */
    int finishes_right_after_flush;
    size_t most_groups;
    int buffers_forced_to_host;
    cl_uint most_dimensions;
} driver_record;

void disguise_put_on(const disguise *next);
driver_record disguise_get_record(void);

#endif
