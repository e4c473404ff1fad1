/* Runs two executables of one problem on the same random numbers, and compares every bit. The same
 * source does not promise the same rounding, since a compiler may fuse a product with a sum. */
#include "base/numbers.h"
#include "runtime/counters.h"
#include "tuner/tuner.h"

#include <stdlib.h>
#include <string.h>

enum { ENOUGH_BYTES = 1 << 20, MAX_BYTES = 1 << 30, ALIGNMENT = 128 };

/* A buffer, which has room for both planes of either side, or for a filter's spectrum. */
typedef struct arena {
    uint64_t below; /* The bytes of a plane before its element 0. */
    uint64_t plane;
    uint64_t bytes;
} arena;

static uint64_t aligned(uint64_t bytes)
{
    return tf_divide_up(bytes, ALIGNMENT) * ALIGNMENT;
}

static arena measure(const tf_problem *problem, const tf_sample *sample)
{
    uint64_t below = 0;
    uint64_t above =
        tf_max(tf_max(sample->input_bytes, sample->filter_bytes), tf_problem_factor_bytes(problem));
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(problem, end);
        below = tf_max(below, reach.below * tf_problem_element_bytes(problem, end));
        above = tf_max(above, (reach.above + 1) * tf_problem_element_bytes(problem, end));
    }
    const uint64_t plane = aligned(below) + aligned(above);
    const bool has_planes = problem->planar[TF_INPUT] || problem->planar[TF_OUTPUT];
    return (arena){aligned(below), plane, has_planes ? 2 * plane : plane};
}

/* Numbers on either side of 1, whether they are read as floats or as doubles. */
static void fill_randomly(uint64_t *words, uint64_t count)
{
    uint64_t state = 1;
    for (uint64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[i] = ((state ^ state >> 32U) & 0x80FF80FF80FF80FFU) | 0x3F003F003F003F00U;
    }
}

/* `data` gets the output. Both sides and the filter start as copies of it. */
static tunefft_status run(tf_executable *executable, tf_call call, arena room, void *data)
{
    const tf_runtime *runtime = executable->runtime;
    const tf_launcher *launcher = runtime->launcher;
    const tf_problem *problem = &executable->problem;
    tf_memory buffers[TF_ARRAY_COUNT] = {0};
    const int count = problem->filtering != TF_NO_FILTER ? TF_ARRAY_COUNT : 2;
    tf_queue queue;
    tunefft_status status = launcher->open_queue(runtime, &queue);
    for (int i = 0; status == TUNEFFT_OK && i < count; i++) {
        status = launcher->allocate(runtime, room.bytes, data, &buffers[i]);
    }
    for (int i = 0; i < 4; i++) {
        const tf_end end = (tf_end)(i / 2);
        const uint64_t start = room.below + (i % 2 && problem->planar[end] ? room.plane : 0);
        const uint64_t element_bytes = tf_problem_element_bytes(problem, end);
        call.sides[end][i % 2] = buffers[problem->in_place ? TF_OUTPUT : end];
        call.sides[end][i % 2].offset = element_bytes ? start / element_bytes : 0;
    }
    call.filter = buffers[TF_MIDDLE];
    status = status == TUNEFFT_OK ? tf_run(executable, &call, &queue) : status;
    if (status == TUNEFFT_OK) {
        status = launcher->copy(&queue, &buffers[TF_OUTPUT], 0, room.bytes, data, true);
    }
    status = tf_settle(&queue, status);
    for (int i = 0; i < count; i++) {
        launcher->release(runtime, &buffers[i]);
    }
    tf_close_queue(&queue);
    return status;
}

tunefft_status tf_have_same_bits(tf_executable *a, tf_executable *b, const tf_sample *sample,
                                 bool *is_same)
{
    tf_problem problem = a->problem;
    uint64_t *batch = &problem.axes[problem.axis_count - 1].length;
    *batch = tf_min(*batch,
                    tf_divide_up(ENOUGH_BYTES, tf_problem_data_bytes(&problem, TF_INPUT) / *batch));
    const arena room = measure(&problem, sample);
    const tf_call call = {.callback_data = {sample->callback_data, sample->callback_data},
                          .batch = *batch,
                          .inverse = tf_problem_first_kind(&problem) == TF_C2R,
                          .scales = {0.7, 0.3}};
    char *outputs = room.bytes <= MAX_BYTES ? malloc(2 * room.bytes) : NULL;
    if (!outputs) {
        return TF_FAIL(TUNEFFT_ERROR_MEMORY, "there is no room to compare the results");
    }
    fill_randomly((uint64_t *)outputs, room.bytes / sizeof(uint64_t));
    memcpy(outputs + room.bytes, outputs, room.bytes);
    tunefft_status status = run(a, call, room, outputs);
    status = status == TUNEFFT_OK ? run(b, call, room, outputs + room.bytes) : status;
    *is_same = status == TUNEFFT_OK && memcmp(outputs, outputs + room.bytes, room.bytes) == 0;
    free(outputs);
    return status;
}
