/* Turns OpenCL's error codes into a status and a message. */
#ifndef TF_RUNTIME_OPENCL_H
#define TF_RUNTIME_OPENCL_H

#include "base/status.h"

#include <stdbool.h>

/* `call` names what returned `error`. */
tunefft_status tf_opencl_failure(cl_int error, const char *call);

static inline tunefft_status tf_opencl_status(cl_int error, const char *call)
{
    if (error == CL_SUCCESS) {
        return TUNEFFT_OK;
    }
    const tunefft_status status = tf_opencl_failure(error, call);
    return status == TUNEFFT_OK ? TUNEFFT_ERROR_OPENCL : status;
}

/* For the functions that return their error: `TF_TRY(TF_CL(clFinish, queue))`. */
#define TF_CL(function, ...) tf_opencl_status(function(__VA_ARGS__), #function)

/* Comes before a public function's first call of the driver. Fails in a child of fork(). */
tunefft_status tf_enter_driver(void);

/* Whether the driver was short of something, so that the error says nothing about the arguments. */
bool tf_is_shortage(cl_int error);

/* After a query of the caller's handle `name`, which should be a `kind`. */
tunefft_status tf_query_status(cl_int error, const char *call, const char *name, const char *kind);

/* Waits for the queue. Fails also if the command of `*event` has, which clFinish() need not report.
 * Releases the event, which may be NULL. */
tunefft_status tf_finish(cl_command_queue queue, cl_event *event);

/* Creates a read-write buffer, with a copy of `contents` unless that is NULL. */
tunefft_status tf_create_buffer(cl_context context, size_t bytes, void *contents, cl_mem *buffer);

/* These accept NULL, and leave NULL behind. */
void tf_release_buffer(cl_mem *object);
void tf_release_event(cl_event *object);
void tf_release_kernel(cl_kernel *object);
void tf_release_queue(cl_command_queue *object);

typedef struct tf_argument {
    size_t bytes;
    const void *value;
} tf_argument;

tunefft_status tf_set_arguments_from(cl_kernel kernel, int first, const tf_argument *arguments,
                                     int count);

static inline tunefft_status tf_set_arguments(cl_kernel kernel, const tf_argument *arguments,
                                              int count)
{
    return tf_set_arguments_from(kernel, 0, arguments, count);
}

#endif
