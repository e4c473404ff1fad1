/* Decides whether two output elements share an address.
 *
 * They do if SUM d[i] * stride[i] = 0 for some index differences |d[i]| < length[i], not all zero.
 * The search goes from the longest stride down, and tries only those d[i] that the shorter strides
 * can still make up for. In the usual layouts, where each axis steps over all faster ones, that is
 * d[i] = 0 alone. The problem is NP-complete in general, so the search is bounded. */
#include "base/numbers.h"
#include "problem/problem.h"

/* The planes of a planar output can count as one more axis. */
enum { MAX_AXES = TF_MAX_AXES + 1, MAX_STEPS = 1 << 24 };

typedef struct search {
    int count;
    int64_t strides[MAX_AXES]; /* Positive and rising. */
    int64_t limits[MAX_AXES];  /* The largest difference. */
    int64_t reach[MAX_AXES];   /* Of all the axes before. */
    int steps_left;
} search;

static int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Can axes 0 .. axis bring `sum` back to zero? `moved` says that some difference is not zero. */
static bool collides(search *state, int axis, int64_t sum, bool moved)
{
    if (axis < 0) {
        return moved;
    }
    const int64_t stride = state->strides[axis];
    const int64_t limit = state->limits[axis];
    const int64_t floor = moved ? -limit : 0; /* By symmetry the first move is upwards. */
    const int64_t lowest = -divide_down(state->reach[axis] + sum, stride);
    const int64_t highest = divide_down(state->reach[axis] - sum, stride);
    for (int64_t d = lowest > floor ? lowest : floor; d <= highest && d <= limit; d++) {
        if (--state->steps_left < 0 ||
            collides(state, axis - 1, sum + d * stride, moved || d != 0)) {
            return true;
        }
    }
    return false;
}

static void add_axis(search *state, uint64_t stride, uint64_t length)
{
    if (length == 1) {
        return;
    }
    int i = state->count++;
    for (; i > 0 && state->strides[i - 1] > (int64_t)stride; i--) {
        state->strides[i] = state->strides[i - 1];
        state->limits[i] = state->limits[i - 1];
    }
    state->strides[i] = (int64_t)stride;
    state->limits[i] = (int64_t)length - 1;
}

static bool overlaps(search *state, const tf_problem *problem, tf_end end)
{
    /* The coefficients of columns follow each other, wherever they are in the spectrum. */
    const bool is_listed = problem->storage[end] == TF_STORAGE_LISTED;
    add_axis(state, 1, is_listed ? problem->listed_count : 1);
    for (int axis = is_listed ? problem->rank : 0; axis < problem->axis_count; axis++) {
        const int64_t stride =
            is_listed ? problem->listed_distance : problem->axes[axis].strides[end];
        add_axis(state, tf_magnitude(stride), tf_problem_length(problem, axis, end));
    }
    for (int i = 1; i < state->count; i++) {
        state->reach[i] = state->reach[i - 1] + state->strides[i - 1] * state->limits[i - 1];
    }
    return state->count > 0 &&
           (state->strides[0] == 0 || collides(state, state->count - 1, 0, false));
}

tunefft_status tf_problem_check_overlap(const tf_problem *problem, const char *strides_name)
{
    search state = {.steps_left = MAX_STEPS};
    if (!overlaps(&state, problem, TF_OUTPUT)) {
        return TUNEFFT_OK;
    }
    return TF_REFUSE(state.steps_left < 0
                         ? "%s weave the axes together too tightly to rule out that outputs overlap"
                         : "%s make outputs overlap: two elements would share an address",
                     strides_name);
}

bool tf_problem_input_overlaps(const tf_problem *problem)
{
    search state = {.steps_left = MAX_STEPS};
    return overlaps(&state, problem, TF_INPUT);
}

bool tf_problem_planes_are_apart(const tf_problem *problem, uint64_t distance)
{
    search state = {.steps_left = MAX_STEPS};
    add_axis(&state, distance, 2);
    return !overlaps(&state, problem, TF_OUTPUT);
}
