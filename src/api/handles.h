/* What lies behind the public handles, and the checks that all public functions share. */
#ifndef TF_API_HANDLES_H
#define TF_API_HANDLES_H

#include "tuner/tuner.h"

struct tunefft_context {
    atomic_int references; /* The user's handle, and one for each plan. */
    tf_runtime runtime;
    tf_tuner tuner;
    cl_command_queue queue; /* The one that users may borrow. */
};

typedef struct tf_plan_direction {
    tf_executable *executable; /* NULL if the plan lacks this direction. Both may share one. */
    tunefft_origin origin;
    char *key;
    double scale;
} tf_plan_direction;

struct tunefft_plan {
    tunefft_context *context;
    uint64_t batch; /* The user's. The canonical problem's is a multiple of it. */
    tf_plan_direction forward;
    tf_plan_direction inverse;
};

#define TF_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, #pointer " is NULL");                           \
        }                                                                                          \
    } while (0)

/* Copies a struct of the user's, or gives all defaults for NULL. A program built with a later
 * header has a longer struct, which is fine as long as it leaves the new fields zero. */
tunefft_status tf_read_struct(const void *user, const char *name, void *copy, size_t bytes);

/* The reverse. The user's `struct_size` stays, and fields that this release lacks become zero. */
tunefft_status tf_write_struct(void *user, const char *name, const void *filled, size_t bytes);

tunefft_status tf_get_direction(const tunefft_plan *plan, tunefft_direction direction,
                                const tf_plan_direction **found);

/* One direction of a problem on the context's device, with no limit on family or scratch. */
tunefft_status tf_make_request(tunefft_context *context, const tunefft_problem *problem,
                               tunefft_direction direction, tf_request *request);

/* Checks the options of a search and fills in their defaults. */
tunefft_status tf_complete_tune_options(tunefft_tune_options *options);

#endif
