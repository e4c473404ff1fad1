/* The real driver, except that one kernel is faulty. The dynamic linker gives the library our
 * OpenCL functions in place of the loader's. */
#ifndef TESTS_TUNER_FAULTY_DRIVER_H
#define TESTS_TUNER_FAULTY_DRIVER_H

#include "tunefft.h"

#include <stdbool.h>

typedef enum fault {
    FAULT_NONE,
    FAULT_DOES_NOTHING, /* So no right kernel is faster. */
    FAULT_SKIPS_A_GROUP,
    FAULT_BUILD,
    FAULT_WORK_GROUP_SIZE, /* The launch is refused with CL_INVALID_WORK_GROUP_SIZE, */
    FAULT_RESOURCES,       /* or with CL_OUT_OF_RESOURCES, as for too many registers. */
    FAULT_HANG             /* A launch on a search's data lasts until driver_reset(). */
} fault;

/* The next kernel of a transform that is compiled gets the fault, and has it whenever the same
 * source is compiled again. FAULT_NONE withdraws a fault that has not found its kernel yet. */
void driver_arm(fault kind);

bool driver_has_faulty_kernel(void);

typedef struct driver_counts {
    int programs;
    int launches;
} driver_counts;

/* What the driver was asked for since the previous call. */
driver_counts driver_take_counts(void);

/* Lets hung launches finish, and makes the driver sound. */
void driver_reset(void);

#endif
