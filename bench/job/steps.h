/* A pruned transform, an operator or a resampling, as the dense transforms that a library without
 * these would run. The reference is worked out in the same way. */
#ifndef TF_BENCH_STEPS_H
#define TF_BENCH_STEPS_H

#include "job.h"

enum { BOX_RANK = 3 };

/* What the job holds of one side of a dense transform: along each axis, `start` elements from its
 * start and the rest from its end. Axes that the problem lacks come first, with a length of 1. */
typedef struct box {
    size_t whole[BOX_RANK];
    size_t held[BOX_RANK];
    size_t start[BOX_RANK];
    size_t width;    /* The reals of an element. */
    size_t elements; /* In memory, for each entry of the batch. A sphere has fewer than its box. */
    bool is_pruned;
    bool is_sphere;
} box;

typedef struct step {
    job dense;
    tunefft_problem pruned; /* For tunefft, but without a sphere's columns. */
    box sides[2];           /* Its input and its output. */
} step;

/* Returns how many, 1 or 2. An operator multiplies between the two. */
int job_steps(const job *work, step *steps);

/* NULL, or why the benchmark has no such steps. */
const char *steps_refusal(const job *work);

/* For each element in memory, its number in the dense array or in the box. The caller frees it. */
size_t *box_places(const job *work, const box *side, bool in_box);

#endif
