/* The one way to fail: return a status, and leave a message for tunefft_last_error(). */
#ifndef TF_BASE_STATUS_H
#define TF_BASE_STATUS_H

#include "base/compiler.h"
#include "tunefft_problem.h"

/* Sets the calling thread's message. The arguments may include the present one. */
void tf_set_message(const char *format, ...) TF_PRINTF(1);

/* Puts words and a colon before the present message, which stays the same failure. */
void tf_prefix_message(const char *format, ...) TF_PRINTF(1);

typedef struct tf_failure {
    char message[4096];   /* Long enough for the first errors of a compiler's log. */
    int32_t opencl_error; /* Set it after the message. */
} tf_failure;

/* libtunefft_mpi has a copy of this file, and so a message of its own. */
extern _Thread_local tf_failure tf_last_failure;

/* Sets the message and yields the status: `return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "...")`. */
#define TF_FAIL(status, ...) (tf_set_message(__VA_ARGS__), (tunefft_status)(status))

#define TF_REFUSE(...) TF_FAIL(TUNEFFT_ERROR_ARGUMENT, __VA_ARGS__)

/* Passes a failure on, and says where it was. */
#define TF_FAIL_IN(status, ...) (tf_prefix_message(__VA_ARGS__), (tunefft_status)(status))

#define TF_OUT_OF_MEMORY() TF_FAIL(TUNEFFT_ERROR_MEMORY, "the host is out of memory")

/* Passes a failure on to the caller. Only for functions that hold nothing to release. */
#define TF_TRY(call)                                                                               \
    do {                                                                                           \
        const tunefft_status tried_ = (call);                                                      \
        if (tried_ != TUNEFFT_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#define TF_REQUIRE(pointer) TF_TRY((pointer) ? TUNEFFT_OK : TF_REFUSE(#pointer " is NULL"))

/* Copies a struct that starts with its own size, or gives all defaults for NULL. A program built
 * with a later header has a longer struct, which is fine as long as it leaves the new fields 0. */
tunefft_status tf_read_struct(const void *user, const char *name, void *copy, size_t bytes);

/* The same for a struct that had only `first_bytes` in its first release. A program of that time
 * gets the defaults of the later fields. */
tunefft_status tf_read_grown_struct(const void *user, const char *name, void *copy, size_t bytes,
                                    size_t first_bytes);

/* The reverse, which writes nothing to NULL. Fields that this release lacks become zero. */
tunefft_status tf_write_struct(void *user, const char *name, const void *filled, size_t bytes);
tunefft_status tf_write_grown_struct(void *user, const char *name, const void *filled, size_t bytes,
                                     size_t first_bytes);

/* Checks the size alone. NULL passes. */
tunefft_status tf_check_struct(const void *user, const char *name, size_t bytes);

#endif
