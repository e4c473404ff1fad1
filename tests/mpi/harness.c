/* The start and the end of an MPI test, and its failures. */
#include "harness.h"

#include "tunefft_cuda.h"
#include "tunefft_hip.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

test_world world;
static char description[256];

static void start_mpi(void)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
}

bool world_open_native(bool is_hip)
{
    start_mpi();
    const tunefft_status status = (is_hip ? tunefft_hip_context_create
                                          : tunefft_cuda_context_create)(0, NULL, &world.context);
    int is_missing = status == TUNEFFT_ERROR_NO_DEVICE;
    MPI_Allreduce(MPI_IN_PLACE, &is_missing, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!is_missing && status != TUNEFFT_OK) {
        fail_at(__FILE__, __LINE__, "%s", tunefft_last_error());
    }
    return !is_missing;
}

void world_open(void)
{
    start_mpi();
    EXPECT_OK(tunefft_mpi_context_create(MPI_COMM_WORLD, NULL, &world.context));
    EXPECT_OK(tunefft_context_get_opencl(world.context, &world.opencl, NULL, &world.queue));
}

void world_close(void)
{
    tunefft_context_destroy(world.context);
    MPI_Finalize();
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    char cause[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: rank %d of %d: %s: %s\n", file, line, world.rank, world.size,
            description, cause);
    /* The launcher ends the other ranks. */
    _Exit(EXIT_FAILURE);
}

void expect_shared(const char *file, int line, tunefft_status actual, tunefft_status expected,
                   int rank, const char *text)
{
    const char *message = tunefft_mpi_last_error();
    char start[32];
    char first[4096];
    snprintf(start, sizeof start, "rank %d: ", rank);
    snprintf(first, sizeof first, "%s", message);
    if (actual != expected || strncmp(message, start, strlen(start)) != 0 ||
        !strstr(message, text)) {
        fail_at(file, line, "got status %u, \"%s\"; expected %u, \"%s...%s\"", actual, message,
                expected, start, text);
    }
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (strcmp(first, message) != 0) {
        fail_at(file, line, "got \"%s\", but rank 0 got \"%s\"", message, first);
    }
}

tunefft_problem problem_of(const char *text)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    EXPECT(tunefft_problem_parse(text, &problem) == TUNEFFT_OK);
    problem.directions = TUNEFFT_BOTH_DIRECTIONS;
    return problem;
}

cl_mem new_buffer(cl_mem_flags flags, uint64_t bytes)
{
    cl_mem buffer = bytes ? clCreateBuffer(world.opencl, flags, bytes, NULL, NULL) : NULL;
    EXPECT(buffer || bytes == 0);
    return buffer;
}

void free_buffer(cl_mem buffer)
{
    EXPECT(!buffer || clReleaseMemObject(buffer) == CL_SUCCESS);
}
