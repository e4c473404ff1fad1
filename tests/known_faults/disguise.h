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
    size_t granted_work_items; /* A larger work-group is refused at its launch. */
    cl_int launch_error;       /* Every launch fails with this. */
    bool refuses_binaries;
    bool has_frozen_event_clock;
} disguise;

/* What the driver was asked for since the disguise was put on. */
typedef struct driver_record {
    int sources;
    int binaries_given;
    int binaries_taken;
    int refused_launches;
    cl_uint most_dimensions;
    bool addresses_past_4_gib; /* Intel's option for that was in the latest build. */
} driver_record;

void disguise_put_on(const disguise *next);
driver_record disguise_get_record(void);

#endif
