/* A stand-in for the drivers of CUDA and HIP, which runs the kernels on the real OpenCL device. Its
 * machine code is the kernel's source, spelled in letters inside a comment of PTX. It aborts the
 * test at a call in the wrong context, or on a handle that is not alive. */
#ifndef TESTS_NATIVE_DOUBLE_H
#define TESTS_NATIVE_DOUBLE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct driver_double {
    /* How it behaves. */
    int failing_call; /* Counted from 1, or 0 for none. */
    int failure;
    const char *lacks; /* A function, or with "lib" the library. */
    const char *bus;
    bool is_idle; /* It does not run the library's transforms. */
    bool has_large_tiles;
    bool is_capturing;
    bool reaches_host;
    void *current; /* The thread's context. */

    /* What it has seen. The log leaves out the calls that get and set the context. */
    int calls;
    const char *failed;
    int compilations;
    int live_handles;
    unsigned dynamic_bytes; /* Of the latest launch. */
    char log[16384];
} driver_double;

extern driver_double driver;

/* Contexts: the primary ones of devices 0 and 1, and one of the caller's on device 0. */
extern char primary_contexts[2], own_context;

/* The test defines this, and must not return from it. */
void double_fail(const char *text);

/* Whether the real device has what the double needs: fine-grained shared virtual memory. */
bool double_can_run(void);

/* Forgets all of the above, and all handles. */
void double_reset(void);

/* Memory that the driver knows, and that the host can use too. The next reset frees it. */
void *double_allocate(size_t bytes);

#endif
