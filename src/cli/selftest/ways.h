/* The ways in which a program's data can reach one device: OpenCL's buffers, its two kinds of
 * pointer, host arrays, CUDA and HIP. */
#ifndef TF_CLI_SELFTEST_WAYS_H
#define TF_CLI_SELFTEST_WAYS_H

#include "sample.h"

enum { MAX_WAYS = 6 };

typedef struct way {
    const char *name;
    tunefft_context *context;
    bool owns_context;
    const struct memory_kind *memory; /* NULL if the library moves the data. */
} way;

typedef struct way_list {
    int count;
    way ways[MAX_WAYS];
    int broken; /* Those that are installed, but could not be opened. */
} way_list;

/* Finds the ways to the context's device, and says why if its maker's own is missing. A context of
 * CUDA or HIP has only its own. */
way_list ways_open(tunefft_context *context);
void ways_close(way_list *list);

/* Runs a plan of the way's context, whose recipe this is, and waits. `output` comes from
 * sample_prepare_output(). Returns NULL, or why it failed, which is valid until the next call. */
const char *way_run(const way *chosen, const tunefft_plan *plan, const tunefft_plan_info *info,
                    const sample *data, void *output);

#endif
