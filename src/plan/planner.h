/* The planner: a pure function from a problem, the facts of a device and a recipe to launches. */
#ifndef TF_PLAN_PLANNER_H
#define TF_PLAN_PLANNER_H

#include "plan/launch.h"

/* A tunefft_callback, with its defaults filled in. The strings are the user's. */
typedef struct tf_callback {
    const char *source; /* NULL if the side has none. */
    const char *name;
    uint32_t local_bytes;
    /* Not 0 if the source includes files, which may have changed since any cache saw it, the
     * driver's too. It is then a number that no earlier plan had, and goes into the program. */
    uint64_t edition;
    const tf_grid *grid; /* Not NULL if it takes a tunefft_element. */
} tf_callback;

/* What a plan is made for. */
typedef struct tf_request {
    tf_problem problem;
    tf_facts facts;
    tunefft_family family;
    uint64_t max_scratch_bytes;            /* TF_TOO_LARGE if the caller has set no limit. */
    tf_callback callbacks[TF_ARRAY_COUNT]; /* The facts leave out their local memory. */
    const tf_grid *grids; /* Likewise by array, or NULL if its callbacks cannot have one. */
    uint32_t work_items;  /* If not 0, the only work-group size that will do. */
    bool needs_twin;      /* The model keeps to kernels whose arithmetic a general one can do. */
    bool is_draft;        /* Its programs are only generated, as for a profile. */
    bool is_eager; /* An adaptive plan compiles at once, unless that would change its bits. */
} tf_request;

enum { TF_ALL_PASSES = -1 }; /* In place of the number of one. */

typedef struct tf_schedule {
    tf_recipe recipe;
    int pass_count;
    tf_pass *passes;
    int launch_count;
    tf_launch launches[TF_MAX_PASSES];
    /* The passes run on `slice` entries of the batch at a time. Scratch holds WORK for all of them,
     * then TEMP for all of them, then the counters of chains. These are scalars per entry. */
    uint64_t slice;
    uint64_t work_scalars;
    uint64_t temp_scalars;
    uint64_t counter_offset_bytes;
    uint64_t scratch_bytes;
} tf_schedule;

/* Refuses a problem that no recipe could run on the device. */
tunefft_status tf_check_request(const tf_request *request);

/* The request that a search runs in its place, under the same key. It has plain arrays for
 * callbacks, columns and factors, and keeps its input. */
tf_request tf_plain_request(const tf_request *request);

/* The most scratch that a plan may take: the caller's limit, and what the device has left. */
uint64_t tf_scratch_limit(const tf_request *request);

/* On success, release the schedule with tf_schedule_free(). */
tunefft_status tf_plan(const tf_request *request, const tf_recipe *recipe, tf_schedule *schedule);

/* How a convolution wants its filter's spectrum: packed in row-major order, but with bin k of the
 * slowest axis at (k mod rows) * row_length + k / rows. Of an operator's packed factor, it
 * has only the points. */
typedef struct tf_filter_order {
    bool is_halved; /* As the spectrum of a real transform. */
    uint64_t rows;
    uint64_t row_length;
    uint64_t step;   /* From one bin of that axis to the next. */
    uint64_t points; /* Of one filter. */
    uint64_t length; /* Of the transform along that axis, which is less if it goes in blocks. */
} tf_filter_order;

tf_filter_order tf_schedule_filter_order(const tf_problem *problem, const tf_schedule *schedule);

void tf_schedule_free(tf_schedule *schedule);

#endif
