/* The one way to fail: return a status, and leave a message for tunefft_last_error(). */
#ifndef TF_BASE_STATUS_H
#define TF_BASE_STATUS_H

#include "tunefft.h"

#define TF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Sets the calling thread's message. The arguments may include the present one. */
void tf_set_message(const char *format, ...) TF_PRINTF(1);

/* Adds the driver's code to the message that was just set. */
void tf_set_opencl_error(cl_int error);

/* Sets the message and yields the status: `return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "...")`. */
#define TF_FAIL(status, ...) (tf_set_message(__VA_ARGS__), (tunefft_status)(status))

#define TF_OUT_OF_MEMORY() TF_FAIL(TUNEFFT_ERROR_MEMORY, "the host is out of memory")

/* Passes a failure on to the caller. Only for functions that hold nothing to release. */
#define TF_TRY(call)                                                                               \
    do {                                                                                           \
        const tunefft_status tried_ = (call);                                                      \
        if (tried_ != TUNEFFT_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#endif
