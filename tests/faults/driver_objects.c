/* The shim's functions that create, retain and release. A release never fails, since no caller
 * could do anything about it. */
#define _GNU_SOURCE
#include "faults/driver.h"
#include "faults/interpose.h"

#include <stdlib.h>
#include <string.h>

driver_state driver;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define DEFINE_REFERENCES(Object, type, kind, flushes_on_release)                                  \
    cl_int clRetain##Object(type object)                                                           \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        driver.kind.taken++;                                                                       \
        return REAL(clRetain##Object)(object);                                                     \
    }                                                                                              \
    cl_int clRelease##Object(type object)                                                          \
    {                                                                                              \
        driver.kind.released++;                                                                    \
        driver.flushes += (flushes_on_release);                                                    \
        return REAL(clRelease##Object)(object);                                                    \
    }

DEFINE_REFERENCES(Context, cl_context, contexts, false)
DEFINE_REFERENCES(CommandQueue, cl_command_queue, queues, true)
DEFINE_REFERENCES(MemObject, cl_mem, buffers, false)
DEFINE_REFERENCES(Program, cl_program, programs, false)
DEFINE_REFERENCES(Kernel, cl_kernel, kernels, false)
DEFINE_REFERENCES(Event, cl_event, events, false)

static void *counted(tally *kind, void *object)
{
    kind->taken += object != NULL;
    return object;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *error)
{
    MAY_FAIL_INTO(error);
    return counted(&driver.contexts,
                   REAL(clCreateContext)(properties, count, devices, notify, data, error));
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    MAY_FAIL_INTO(error);
    return counted(&driver.queues, REAL(clCreateCommandQueue)(context, device, properties, error));
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *error)
{
    MAY_FAIL_INTO(error);
    return counted(&driver.buffers, REAL(clCreateBuffer)(context, flags, bytes, host, error));
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    MAY_FAIL_INTO(error);
    return counted(&driver.kernels, REAL(clCreateKernel)(program, name, error));
}

cl_event clCreateUserEvent(cl_context context, cl_int *error)
{
    return counted(&driver.events, REAL(clCreateUserEvent)(context, error));
}

/* ---- Programs -------------------------------------------------------------------------------- */

enum { MAX_KEPT_PROGRAMS = 256 };

/* Known by a hash, so that the shim allocates nothing that a test would count. */
static struct {
    uint64_t hash;
    cl_program program;
    bool is_tried;
    cl_int outcome; /* Of its build. */
} kept[MAX_KEPT_PROGRAMS];

/* Where the program of these bytes is kept, or is to be. */
static cl_program *place_of(const void *contents, size_t bytes)
{
    uint64_t hash = bytes;
    for (size_t i = 0; i < bytes; i++) {
        hash = hash * 0x9e3779b97f4a7c15U + ((const unsigned char *)contents)[i];
    }
    for (int i = 0; i < MAX_KEPT_PROGRAMS; i++) {
        if (!kept[i].program || kept[i].hash == hash) {
            kept[i].hash = hash;
            return &kept[i].program;
        }
    }
    abort();
}

static cl_program reuse(cl_program program)
{
    REAL(clRetainProgram)(program);
    return counted(&driver.programs, program);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    MAY_FAIL_INTO(error);
    cl_program fresh = NULL;
    cl_program *place = driver.reuses_programs ? place_of(*strings, strlen(*strings)) : &fresh;
    if (!*place) {
        *place = REAL(clCreateProgramWithSource)(context, count, strings, lengths, error);
    }
    return driver.reuses_programs ? reuse(*place) : counted(&driver.programs, fresh);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error)
{
    MAY_FAIL_INTO(error);
    cl_program fresh = NULL;
    cl_program *place = driver.reuses_programs ? place_of(*binaries, *lengths) : &fresh;
    if (!*place) {
        *place = REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries,
                                                 statuses, error);
    }
    return driver.reuses_programs ? reuse(*place) : counted(&driver.programs, fresh);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    MAY_FAIL();
    driver.builds++;
    for (int i = 0; i < MAX_KEPT_PROGRAMS; i++) {
        if (kept[i].program == program) {
            if (!kept[i].is_tried) {
                kept[i].outcome =
                    REAL(clBuildProgram)(program, count, devices, options, notify, data);
                kept[i].is_tried = true;
            }
            return kept[i].outcome;
        }
    }
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
