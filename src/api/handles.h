/* What lies behind the public handles, and the checks that all public functions share. */
#ifndef TF_API_HANDLES_H
#define TF_API_HANDLES_H

#include "host/call.h"
#include "tuner/adapt.h"

struct tunefft_context {
    atomic_int references; /* The user's handle, and one for each plan. */
    tf_runtime runtime;
    tf_tuner tuner;
    /* For host arrays. These two end with the user's handle. */
    tf_cache cache;
    tf_allocator allocator;
};

typedef struct tf_plan_direction {
    tf_executable *executable; /* NULL if the plan lacks this direction. Both may share one. */
    tf_adaptation *adaptation; /* NULL unless it may still get other kernels. */
    tunefft_origin origin;
    char *key;
    tf_scales scales;
} tf_plan_direction;

struct tunefft_plan {
    tunefft_context *context;
    uint64_t batch; /* The user's. The canonical problem's is a multiple of it. */
    tf_plan_direction forward;
    tf_plan_direction inverse;
    /* In a convolution, the plan that computes the filter's spectrum. */
    tunefft_plan *filter;
    tf_memory table;                /* Its callbacks' data, or else where listed columns lie. */
    uint64_t filter_taps;           /* Of all filters together, */
    uint64_t filter_spectrum_bytes; /* and so is this. */
};

tunefft_status tf_get_direction(const tunefft_plan *plan, tunefft_direction direction,
                                const tf_plan_direction **found);

/* Makes a context that lacks its runtime. Once that is open, or has failed to, the second completes
 * the context or destroys it. */
tunefft_status tf_context_begin(const tunefft_context_options *user,
                                tunefft_context_options *options, tunefft_context **context);
tunefft_status tf_context_complete(tunefft_status status, tunefft_context **context);

/* Gives up one reference. */
void tf_context_release(tunefft_context *context);

/* Each of these structs has grown since release 1.0. */
tunefft_status tf_read_problem(const tunefft_problem *user, tunefft_problem *problem);
tunefft_status tf_read_plan_options(const tunefft_plan_options *user,
                                    tunefft_plan_options *options);

tunefft_status tf_check_plan_options(const tunefft_plan_options *options);

/* Turns TUNEFFT_ADAPTIVE into the effort that the variable TUNEFFT_COMPILE asks for. */
tunefft_status tf_apply_compile_setting(tunefft_effort *effort);

/* Checks the options of a plan, and makes one that has no direction yet. The second passes
 * `status` on, and destroys the plan after a failure. */
tunefft_status tf_plan_begin(tunefft_context *context, const tunefft_plan_options *user,
                             uint64_t batch, tunefft_plan_options *options, tunefft_plan **plan);
tunefft_status tf_plan_end(tunefft_status status, tunefft_plan **plan);

/* Gives a request, whose problem is filled in, the device and the options. Then checks it. */
tunefft_status tf_complete_request(tunefft_context *context, const tunefft_plan_options *options,
                                   tf_request *request);

/* tunefft_plan_create(), which lets an adaptive plan have the library's own callbacks. */
tunefft_status tf_plan_create(tunefft_context *context, const tunefft_problem *problem,
                              const tunefft_plan_options *options, tunefft_plan **plan);
tunefft_status tf_refuse_adaptive_callbacks(const tunefft_plan_options *options);

/* Chooses a recipe and compiles it. */
tunefft_status tf_plan_build(tunefft_context *context, const tf_request *request,
                             const tunefft_plan_options *options, tf_plan_direction *direction);

static inline uint64_t tf_tap_bytes(const tf_problem *convolution)
{
    return tf_scalar_bytes(convolution->precision) * (convolution->kind == TF_C2C ? 2 : 1);
}

tunefft_status tf_read_convolution(const tunefft_convolution *convolution, tf_problem *problem,
                                   tf_taps *taps, uint64_t *output_shape);

/* Completes the request, and gives the plan its one direction and the plan for its filter. */
tunefft_status tf_build_convolution(tunefft_plan *plan, tf_request *request, const tf_taps *taps,
                                    const tunefft_plan_options *options);

tunefft_status tf_check_callback_directions(const tunefft_problem *problem,
                                            const tunefft_plan_options *options);

/* A new number for a user's source that includes files, which may have changed, and else 0. In the
 * text that is compiled, it keeps every cache from serving an old kernel. */
uint64_t tf_edition_of(const char *source);

/* Checks the callbacks of the options, and enters them into the request. */
tunefft_status tf_add_callbacks(const tunefft_plan_options *options, tf_request *request);

/* After a failed build: if a callback fails alone too, that becomes the message. */
void tf_blame_callbacks(tunefft_context *context, const tf_request *request);

bool tf_is_identifier(const char *text);

/* Checks that the plan is for this interface and this kind of call. Gives the queue its runtime. */
tunefft_status tf_begin_enqueue(const tunefft_plan *plan, const char *interface, bool convolves,
                                tf_queue *queue);

/* Checks a call on the caller's memory against the plan, completes it and enqueues it. */
tunefft_status tf_enqueue(const tunefft_plan *plan, tunefft_direction direction, tf_call *call,
                          tf_queue *queue);

/* The same for the filter of a convolution, whose offset counts taps. */
tunefft_status tf_enqueue_filter(const tunefft_plan *plan, tf_memory filter, tf_memory spectrum,
                                 tf_queue *queue);

/* Refuses memory that a launch could reach out of, or in which it could write where another reads.
 * `problem` has the call's batch. In place, this fills in the output. */
tunefft_status tf_check_call(const tunefft_plan *plan, const tf_executable *executable,
                             const tf_problem *problem, tf_call *call, const tf_queue *queue);
tunefft_status tf_check_filter(const tunefft_plan *plan, tf_memory filter, tf_memory spectrum,
                               const tf_queue *queue);

/* Does a call on host arrays whose arguments have been checked. */
tunefft_status tf_do_host_call(tunefft_context *context, const tf_host_call *call,
                               const tunefft_host_options *settings);

/* Checks the options of a search and fills in their defaults. */
tunefft_status tf_complete_tune_options(tunefft_tune_options *options);

#endif
