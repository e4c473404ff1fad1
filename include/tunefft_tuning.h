/* Control over tuning and the tuning store, for tools. A program that only wants tuned plans needs
 * none of this: it passes TUNEFFT_MEASURE to tunefft_plan_create().
 *
 * The conventions of tunefft.h hold here too.
 */
#ifndef TUNEFFT_TUNING_H
#define TUNEFFT_TUNING_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Searching ------------------------------------------------------------------------------- */

typedef enum tunefft_trial_outcome {
    TUNEFFT_TRIAL_STARTED = 0, /* About to be built and run; a second report gives the outcome. */
    TUNEFFT_TRIAL_OK = 1,
    TUNEFFT_TRIAL_BUILD_FAILED = 2,
    TUNEFFT_TRIAL_LAUNCH_FAILED = 3,
    TUNEFFT_TRIAL_WRONG = 4,
    TUNEFFT_TRIAL_HUNG = 5,
    TUNEFFT_TRIAL_CRASHED = 6
} tunefft_trial_outcome;

/* One candidate of a search. The strings are valid during the callback. */
typedef struct tunefft_trial {
    size_t struct_size;
    const char *recipe;
    tunefft_trial_outcome outcome;
    int32_t pass;                  /* The pass that is on trial, or -1 for the recipe as a whole. */
    uint32_t work_group_size;      /* Of that pass, or of the first. */
    uint32_t transforms_per_group; /* Likewise. */
    double time_us;                /* Of what is on trial, if the outcome is OK. */
    double model_us;               /* What the cost model expected of it. */
    double rel_l2_error;           /* Of the whole recipe. */
    double best_us;                /* The time of the best whole recipe so far, or 0. */
    const char *message;           /* Why it failed, or "". */
} tunefft_trial;

/* Where the time of one launch goes. Its figures are for the whole batch. */
typedef struct tunefft_launch_profile {
    size_t struct_size;
    uint32_t first_pass;
    uint32_t pass_count; /* More than 1 in a chain. */
    double time_us;      /* Measured with the other launches left out. */
    double model_us;
    double bytes;      /* That it reads and writes, apart from tables and from within a chain. */
    double operations; /* On real numbers. A product that is fused with a sum counts once. */
    double copy_share; /* Its bandwidth over that of a copy of the input. */
    /* An estimate of the share of a GPU's work-items, or of a CPU's lanes, that it keeps busy. */
    double occupancy;
    /* The limit that it is nearest: "launch", "memory", "cache" (which includes local memory),
     * "arithmetic" or "latency". "" if it is none of the first two, and the model has no more.
     * The string is static. */
    const char *limit;
} tunefft_launch_profile;

typedef struct tunefft_tune_options {
    size_t struct_size;
    tunefft_effort effort; /* TUNEFFT_MEASURE, the default, or TUNEFFT_EXHAUSTIVE. */
    tunefft_family family;
    double budget_seconds; /* Default: 10 with TUNEFFT_MEASURE, no limit with TUNEFFT_EXHAUSTIVE. */
    /* A candidate whose first transform has not finished after this long has hung. Default: 30. */
    double hang_seconds;

    /* Called before and after each candidate. A result other than 0 ends the search as if its
     * budget were spent. */
    int (*on_trial)(const tunefft_trial *trial, void *user_data);

    /* Lets a tool compile in other processes, since the library never forks. Before the search
     * tries some recipes it passes them here. Creating a plan of the same problem with one of them,
     * in any process, leaves its kernels in the cache on disk. Each of `outcomes` starts as
     * TUNEFFT_TRIAL_STARTED. Set it to OK if the process finished, whether or not it got a plan, or
     * to HUNG or CRASHED to have the recipe rejected. A recipe left as STARTED is not tried in this
     * search. Return within about `seconds_left`. */
    void (*prebuild)(const char *const *recipes, tunefft_trial_outcome *outcomes, uint32_t count,
                     double seconds_left, void *user_data);
    uint32_t prebuild_jobs; /* How many recipes `prebuild` compiles at once. Default: 1. */

    void *user_data; /* For all callbacks, which run on the calling thread. */

    /* In place of a search, check and time exactly these recipes, in their order and with no
     * budget. No trial or winner is stored. One that does not suit the problem has failed to build.
     */
    const char *const *recipes;
    uint64_t recipe_count;
    /* Only with `recipes`: called for each launch of one that was right, after `on_trial`. */
    void (*on_launch)(const tunefft_launch_profile *launch, void *user_data);
} tunefft_tune_options;

typedef struct tunefft_tune_result {
    size_t struct_size;
    double before_us;  /* The recipe that TUNEFFT_ESTIMATE gave before; 0 if that one failed. */
    double after_us;   /* The winner, timed in the same rounds. */
    uint32_t tried;    /* Candidates of this call. */
    uint32_t rejected; /* Those of them that failed. */
    uint32_t complete; /* 1 if no candidate is left, 0 if another call would go on. */
    /* 0 if the store could not be written, or if the problem's inputs overlap in place and the
     * winner suits only the separated ones that the search used. */
    uint32_t stored;
    char recipe[2048];
} tunefft_tune_result;

/* Searches for the fastest recipe and stores it. It goes on where earlier searches stopped, saves
 * as it goes, and uses buffers and a queue of its own. It tunes the forward direction, unless the
 * problem has only the inverse. `result` may be NULL.
 *
 * The budget is checked between candidates, and the first candidate is always tried.
 *
 * A kernel cannot be stopped. If one hangs it is remembered, and the call fails with
 * TUNEFFT_ERROR_OPENCL after reporting TUNEFFT_TRIAL_HUNG. Only a new process is sure to find the
 * device free again. */
TUNEFFT_API tunefft_status tunefft_tune(tunefft_context *context, const tunefft_problem *problem,
                                        const tunefft_tune_options *options,
                                        tunefft_tune_result *result);

/* Sets the `on_trial` and `user_data` of every search that the calling thread starts without
 * callbacks of its own, such as that of a plan or a host call with TUNEFFT_EXHAUSTIVE. A search
 * that it ends gives the best plan so far, and a later one goes on from there. NULL removes it. */
TUNEFFT_API tunefft_status tunefft_tune_watch(int (*on_trial)(const tunefft_trial *trial,
                                                              void *user_data),
                                              void *user_data);

/* Records that a recipe must not be tried or used again for this problem and device. It is for a
 * tool that saw the searching process crash or hang after TUNEFFT_TRIAL_STARTED. */
TUNEFFT_API tunefft_status tunefft_tune_reject(tunefft_context *context,
                                               const tunefft_problem *problem, const char *recipe,
                                               tunefft_trial_outcome outcome);

/* tunefft_tune() and tunefft_tune_reject() for a convolution. */
TUNEFFT_API tunefft_status tunefft_tune_convolution(tunefft_context *context,
                                                    const tunefft_convolution *convolution,
                                                    const tunefft_tune_options *options,
                                                    tunefft_tune_result *result);
TUNEFFT_API tunefft_status tunefft_tune_reject_convolution(tunefft_context *context,
                                                           const tunefft_convolution *convolution,
                                                           const char *recipe,
                                                           tunefft_trial_outcome outcome);

/* ---- The store ------------------------------------------------------------------------------- */

/* These need no device. They work on tuning.db under TUNEFFT_HOME, else in the user's folder. */

/* The longest table that tunefft_store_import() takes. */
#define TUNEFFT_MAX_IMPORT_BYTES (64U << 20U)

/* Gives the recipes and device limits of all devices as a sorted table with tab-separated columns.
 * Release the text with free(). */
TUNEFFT_API tunefft_status tunefft_store_export(char **table);

/* Adds the rows of such a table, which replace stored rows of the same key. Problems must be in
 * canonical form. If a line is refused, the message names it and nothing is added. `row_count` may
 * be NULL. */
TUNEFFT_API tunefft_status tunefft_store_import(const char *table, size_t table_bytes,
                                                uint64_t *row_count);

/* Removes everything from the store, the memory of rejected candidates too. */
TUNEFFT_API tunefft_status tunefft_store_clear(void);

#ifdef __cplusplus
}
#endif

#endif
