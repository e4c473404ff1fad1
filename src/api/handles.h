/* What lies behind the public handles, and the checks that all public functions share. */
#ifndef TF_API_HANDLES_H
#define TF_API_HANDLES_H

#include "host/cache.h"
#include "host/pinned.h"
#include "tuner/tuner.h"

struct tunefft_context {
    atomic_int references; /* The user's handle, and one for each plan. */
    tf_runtime runtime;
    tf_tuner tuner;
    cl_command_queue queue; /* The one that users may borrow. */
    /* For host arrays. These two end with the user's handle. */
    tf_cache cache;
    tf_allocator allocator;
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
    /* In a convolution, the plan that computes the filter's spectrum. */
    tunefft_plan *filter;
    uint64_t filter_taps;           /* Of all filters together, */
    uint64_t filter_spectrum_bytes; /* and so is this. */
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

/* Gives up one reference. */
void tf_context_release(tunefft_context *context);

double tf_scale_of(const tunefft_problem *user, const tf_problem *problem,
                   tunefft_direction direction);

tunefft_status tf_check_plan_options(const tunefft_plan_options *options);

/* Checks the options of a plan, and makes one that has no direction yet. */
tunefft_status tf_plan_begin(tunefft_context *context, const tunefft_plan_options *user,
                             uint64_t batch, tunefft_plan_options *options, tunefft_plan **plan);

/* Gives a request, whose problem is filled in, the device and the options. Then checks it. */
tunefft_status tf_complete_request(tunefft_context *context, const tunefft_plan_options *options,
                                   tf_request *request);

/* Chooses a recipe and compiles it. */
tunefft_status tf_plan_build(tunefft_context *context, const tf_request *request,
                             const tunefft_plan_options *options, tf_plan_direction *direction);

tunefft_status tf_read_convolution(const tunefft_convolution *convolution, tf_problem *problem,
                                   tf_taps *taps, uint64_t *output_shape);

/* Completes the request, and gives the plan its one direction and the plan for its filter. */
tunefft_status tf_build_convolution(tunefft_plan *plan, tf_request *request, const tf_taps *taps,
                                    const tunefft_plan_options *options);

/* Checks the callbacks of the options, and enters them into the request. */
tunefft_status tf_add_callbacks(const tunefft_plan_options *options, tf_request *request);

/* The same request without callbacks, which is what a search can run. */
tf_request tf_without_callbacks(const tf_request *request);

/* After a failed build: if a callback fails alone too, that becomes the message. */
void tf_blame_callbacks(tunefft_context *context, const tf_request *request);

bool tf_is_identifier(const char *text);

/* What all enqueueing functions are given. */
typedef struct tf_call {
    cl_command_queue queue;
    cl_mem input;
    cl_mem output;
    cl_mem spectrum; /* Of a convolution's filter. */
    const tunefft_enqueue_options *options;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} tf_call;

/* Checks the call against the plan, and enqueues it. */
tunefft_status tf_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                          const tf_call *call);

/* Checks the buffers of tunefft_enqueue_filter(). */
tunefft_status tf_check_filter(const tunefft_plan *plan, cl_mem filter, uint64_t offset,
                               cl_mem spectrum);

/* Checks the options of a search and fills in their defaults. */
tunefft_status tf_complete_tune_options(tunefft_tune_options *options);

#endif
