/* What an algorithm is to the planner. Each lives in a file of its own. */
#ifndef TF_PLAN_ALGORITHM_H
#define TF_PLAN_ALGORITHM_H

#include "plan/shape.h"

/* The most steps that an algorithm may list, and the most choices that it can be asked for. */
enum { TF_MAX_LISTED_STEPS = 80, TF_MAX_CHOICES = 6 };

/* Appends the step's passes. The step may come from a user, so it returns false unless the step
 * really computes the job. */
typedef bool (*tf_pass_adder)(const tf_shape *job, const tf_step *step, tf_shapes *passes);

typedef struct tf_algorithm {
    const char *name;

    /* Lists the steps that are worth costing for a job, and returns how many: none to decline.
     * One pass holds at most `max_points`. `choices` says how many variants of a kind to offer. */
    int (*list_steps)(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps);

    tf_pass_adder add_passes;

    bool fuses_axes;          /* Each length of a step is an axis. Otherwise a step has one. */
    bool splits_an_axis;      /* Or else two of them are the factors of one. */
    bool convolves;           /* It takes the jobs that convolve, and no others. */
    bool is_staged;           /* It is the staged family's. */
    bool keeps_scratch_small; /* It should not take more scratch than the size of the data. */
} tf_algorithm;

/* It ends with NULL. */
extern const tf_algorithm *const tf_algorithms[];

static inline bool tf_algorithm_is_of(const tf_algorithm *algorithm, tunefft_family family)
{
    return family == TUNEFFT_FAMILY_ANY ||
           algorithm->is_staged == (family == TUNEFFT_FAMILY_STAGED);
}

extern const tf_algorithm tf_convolve;
extern const tf_method tf_convolution, tf_tangle, tf_untangle;

/* The product of a step's lengths from `first` up to, but without, `end`. */
uint64_t tf_step_product(const tf_step *step, int first, int end);

/* How many axes the step transforms, or phases it does: see plan/phases.h. */
int tf_step_phase_count(const tf_step *step);

/* Does a real job of even length as a complex one of half the length, and a pass that tangles
 * before it or untangles after it. This is for algorithms of several passes, where no tile holds
 * both a bin and its mirror image. False if they cannot meet in the output. */
bool tf_add_paired_passes(const tf_shape *job, const tf_step *step, tf_pass_adder add_complex,
                          tf_shapes *passes);

/* Convolves a complex job in several passes, over the length that the step's factors multiply to.
 * The middle pass has the job's method, and the first and the last have `ends`, by tf_end. */
bool tf_add_convolution_passes(const tf_shape *job, const tf_step *step,
                               const tf_method *const *ends, tf_shapes *passes);

/* Whether Rader's algorithm takes this length in one pass, and makes a complex or real pass so. */
bool tf_rader_applies(uint64_t prime);
void tf_use_rader(tf_shape *pass);

/* Whether the step has at least this many factors, and none is 1. */
bool tf_step_has_factors(const tf_step *step, int count);

#endif
