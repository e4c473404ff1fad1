/* What the MPI tests share. Check cannot run them: a rank that left a test early would leave the
 * others waiting. So a failed expectation ends the job. */
#ifndef TESTS_MPI_HARNESS_H
#define TESTS_MPI_HARNESS_H

#include "tunefft_mpi.h"

#include <stdbool.h>

typedef struct test_world {
    int rank;
    int size;
    tunefft_context *context;
    cl_context opencl; /* NULL with CUDA and HIP, */
    cl_command_queue queue;
    void *stream; /* which have this while they have arrays. */
} test_world;

extern test_world world;

/* Starts MPI and opens the default device. */
void world_open(void);
/* The same for device 0 of CUDA or HIP. False if no rank has one. */
bool world_open_native(bool is_hip);
void world_close(void);

/* Says what is being tested, for the message of a failure. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define EXPECT(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))
#define EXPECT_OK(call)                                                                            \
    ((call) == TUNEFFT_OK                                                                          \
         ? (void)0                                                                                 \
         : fail_at(__FILE__, __LINE__, "%s: %s", #call, tunefft_mpi_last_error()))

/* Collective. All ranks must have this status and one message, which names `rank` and has `text`.
 */
#define EXPECT_SHARED(call, status, rank, text)                                                    \
    expect_shared(__FILE__, __LINE__, call, status, rank, text)
void expect_shared(const char *file, int line, tunefft_status actual, tunefft_status expected,
                   int rank, const char *text);

/* A problem in text form, in both directions. */
tunefft_problem problem_of(const char *text);

/* NULL if it is empty. */
cl_mem new_buffer(cl_mem_flags flags, uint64_t bytes);
void free_buffer(cl_mem buffer);

#endif
