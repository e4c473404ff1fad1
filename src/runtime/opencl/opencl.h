/* The OpenCL launcher. Its functions are described in runtime/launcher.h. */
#ifndef TF_RUNTIME_OPENCL_H
#define TF_RUNTIME_OPENCL_H

#include "base/os.h"
#include "runtime/binary_cache.h"
#include "runtime/runtime.h"

enum { TF_PROGRAM_CAPACITY = 64, TF_LOAN_CAPACITY = 8 };

/* A scratch buffer, and its latest use. */
typedef struct tf_loan {
    tf_memory memory;
    cl_command_queue queue;
    /* If not NULL, the borrower's commands must come after it, even if it is complete: to OpenCL,
     * having asked for an event's state is no synchronisation. */
    cl_event done;
    uint64_t plans_gone; /* When it was lent. */
} tf_loan;

typedef struct tf_built {
    char *source;
    cl_program program;
} tf_built;

/* The functions of OpenCL 2.0 and of Intel's extension for pointers, each by tf_memory_kind. They
 * are NULL where the device has no such memory. */
typedef struct tf_pointer_calls {
    cl_int (*set[3])(cl_kernel, cl_uint, const void *);
    cl_int (*fill[3])(cl_command_queue, void *, const void *, size_t, size_t, cl_uint,
                      const cl_event *, cl_event *);
    cl_int (*describe)(cl_context, const void *, cl_uint, size_t, void *, size_t *);
} tf_pointer_calls;

typedef struct tf_opencl {
    cl_context context;
    tf_queue queue;       /* The one that users may borrow. */
    tf_binary_cache disk; /* If the driver has its own, it only notes what is in there. */
    tf_pointer_calls pointers;
    tf_mutex compiling, lending;
    int program_count, loan_count;
    tf_built programs[TF_PROGRAM_CAPACITY]; /* The most recently used first. */
    tf_loan loans[TF_LOAN_CAPACITY];
    uint64_t plans_gone;
} tf_opencl;

static inline tf_opencl *tf_opencl_of(const tf_runtime *runtime)
{
    return runtime->state;
}

/* Close the runtime if it has got a launcher, even after a failure. It must not move. */
tunefft_status tf_opencl_open(const tunefft_context_options *options, tf_runtime *runtime);

/* Ends the commands on the caller's queue, and passes `status` on. `event` may be NULL. */
tunefft_status tf_opencl_hand_over(tf_queue *queue, tunefft_status status, cl_event *event);

/* Fails if there is none. The caller frees `*devices`. */
tunefft_status tf_list_devices(cl_device_id **devices, uint32_t *count);

/* The strings come without control characters or blanks at their ends. */
tunefft_status tf_describe_device(cl_device_id device, tf_report *report);

/* `selector` is an index, part of a name, or NULL for any device. */
tunefft_status tf_choose_device(const char *selector, tunefft_preference preference,
                                cl_device_id *device);

/* Turns an error code into a status and a message. `call` names what returned it. */
tunefft_status tf_opencl_failure(cl_int error, const char *call);

static inline tunefft_status tf_opencl_status(cl_int error, const char *call)
{
    const tunefft_status status = error ? tf_opencl_failure(error, call) : TUNEFFT_OK;
    return error && status == TUNEFFT_OK ? TUNEFFT_ERROR_OPENCL : status;
}

/* For the functions that return their error: `TF_TRY(TF_CL(clFinish, queue))`. */
#define TF_CL(function, ...) tf_opencl_status(function(__VA_ARGS__), #function)

/* Whether the driver was short of something, so that the error says nothing about the arguments. */
static inline bool tf_is_shortage(cl_int error)
{
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_OUT_OF_RESOURCES;
}

/* After a query of the caller's handle `name`, which should be a `kind`. */
tunefft_status tf_query_status(cl_int error, const char *call, const char *name, const char *kind);

#define TF_RELEASE(release, object) ((object) = (object) ? (release(object), NULL) : NULL)

/* Compiles a program for another launcher. The caller frees `*binary`, which has a zero added. */
tunefft_status tf_opencl_compile(const tf_runtime *runtime, const tf_program *program,
                                 unsigned char **binary, size_t *bytes);

tf_pointer_calls tf_find_pointer_calls(cl_device_id device);
tunefft_status tf_locate_pointer(const tf_runtime *runtime, tf_memory *memory, const char *name,
                                 tf_extent *extent);

extern const tf_launcher tf_opencl_launcher;
void tf_opencl_close(tf_runtime *runtime);
tunefft_status tf_opencl_load(const tf_runtime *runtime, const tf_program *program, void **kernel);
bool tf_opencl_has(const tf_runtime *runtime, const tf_program *program);
tunefft_status tf_opencl_lend(tf_queue *queue, size_t bytes, tf_borrower borrower, const void *job);
void tf_opencl_forget(const tf_runtime *runtime, size_t bytes);

#endif
