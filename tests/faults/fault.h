/* Decides which call fails. The shims of driver.h and heap.h ask before each one. */
#ifndef TESTS_FAULTS_FAULT_H
#define TESTS_FAULTS_FAULT_H

#include <stdbool.h>

/* Besides the names of OpenCL's functions, the shims ask with these. */
#define ANY_OPENCL_CALL "cl"
#define ALLOCATION "allocation"
#define SQLITE_ALLOCATION "SQLite's allocation"
#define RUNNING_KERNEL "running kernel" /* It is enqueued, and fails later. */

typedef struct fault {
    const char *calls; /* How their names start. */
    int error;         /* What OpenCL reports. For allocations, anything but 0. */
    bool lasts;        /* Whether all later such calls fail too. */
    int spared;        /* How many go through first. */
} fault;

/* While a fault is armed, only one thread may make calls. */
void fault_arm(fault chosen);

/* While it is suspended, calls neither fail nor count. Arming ends that. */
void fault_suspend(bool suspends);

/* Returns the name of the first call that has failed, or NULL. */
const char *fault_disarm(void);

/* The error that this call is to fail with, or 0. */
int fault_of_call(const char *name);

#endif
