/* On a CPU the user's arrays become buffers where they are.
 *
 * A buffer spans an array's gaps and a few bytes before it, so two may share memory. OpenCL leaves
 * that undefined, because a driver may work on copies. This relies on a CPU's driver making none of
 * memory that is aligned. */
#include "base/numbers.h"
#include "host/call.h"
#include "plan/route.h"

/* Some drivers work on a copy of memory that starts at a less aligned address. */
enum { BUFFER_ALIGNMENT = 128 };

typedef struct extent {
    uintptr_t start;
    uintptr_t end;
} extent;

static extent extent_of(const tf_problem *problem, tf_end end, const char *origin)
{
    const uintptr_t start = (uintptr_t)origin - tf_problem_reach(problem, end).below *
                                                    tf_problem_element_bytes(problem, end);
    return (extent){start, start + tf_problem_span_bytes(problem, end)};
}

bool tf_host_output_spans(const tf_host_call *call, const void *start, uint64_t bytes)
{
    const extent output =
        extent_of(&call->problem, TF_OUTPUT, tf_host_plane(call, 0, TF_OUTPUT, 0));
    return (uintptr_t)start < output.end && output.start < (uintptr_t)start + bytes;
}

bool tf_host_sides_overlap(const tf_host_call *call)
{
    const tf_problem *problem = &call->problem;
    bool overlap = false;
    for (uint64_t array = 0; !problem->in_place && array < call->array_count; array++) {
        for (int in = 0; in <= (int)problem->planar[TF_INPUT]; in++) {
            for (int out = 0; out <= (int)problem->planar[TF_OUTPUT]; out++) {
                const extent a =
                    extent_of(problem, TF_INPUT, tf_host_plane(call, array, TF_INPUT, in));
                const extent b =
                    extent_of(problem, TF_OUTPUT, tf_host_plane(call, array, TF_OUTPUT, out));
                overlap = overlap || (a.start < b.end && b.start < a.end);
            }
        }
    }
    return overlap;
}

bool tf_direct_suits_arrays(const tf_host_call *call)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const uint64_t element_bytes = tf_problem_element_bytes(&call->problem, end);
        uintptr_t addresses = (uintptr_t)call->imag[end];
        for (uint64_t array = 0; array < call->array_count; array++) {
            addresses |= (uintptr_t)call->arrays[end][array];
        }
        if (addresses % element_bytes != 0) {
            return false;
        }
    }
    return !tf_host_sides_overlap(call);
}

bool tf_direct_get_problem(const tf_host_call *call, const tf_facts *facts, tf_problem *problem)
{
    *problem = call->problem;
    uint64_t *batch = &problem->axes[problem->axis_count - 1].length;
    /* Both sides count against the device's memory, and scratch needs its share. */
    const uint64_t limit =
        tf_min(facts->max_buffer_bytes - 2 * (uint64_t)BUFFER_ALIGNMENT, facts->memory_bytes / 3);
    while (tf_max(tf_problem_span_bytes(problem, TF_INPUT),
                  tf_problem_span_bytes(problem, TF_OUTPUT)) > limit) {
        if (*batch == 1 || !tf_route_for(&call->problem).can_slice) {
            return false;
        }
        *batch = tf_divide_up(*batch, 2);
    }
    return true;
}

/* In place, the output's buffer serves both sides. */
static tunefft_status wrap(const tf_runtime *runtime, const tf_problem *problem, char *origin,
                           tf_end end, int plane, tf_call *run)
{
    extent whole = extent_of(problem, end, origin);
    if (problem->in_place) {
        const extent input = extent_of(problem, TF_INPUT, origin);
        whole = (extent){tf_min(whole.start, input.start), tf_max(whole.end, input.end)};
    }
    whole.start -= whole.start % BUFFER_ALIGNMENT;
    const size_t offset = (uintptr_t)origin - whole.start;
    TF_TRY(runtime->launcher->wrap(runtime, origin - offset, whole.end - whole.start,
                                   end == TF_OUTPUT, &run->sides[end][plane]));
    for (tf_end side = problem->in_place ? TF_INPUT : end; side <= end; side++) {
        run->sides[side][plane] = run->sides[end][plane];
        run->sides[side][plane].offset = offset / tf_problem_element_bytes(problem, side);
    }
    return TUNEFFT_OK;
}

static tunefft_status run_entries(const tf_host_call *call, uint64_t array, uint64_t first,
                                  tf_executable *executable, tf_call *run, tf_queue *queue)
{
    const tf_launcher *launcher = queue->runtime->launcher;
    tf_problem problem = call->problem;
    problem.axes[problem.axis_count - 1].length = run->batch;
    for (tf_end end = problem.in_place ? TF_OUTPUT : TF_INPUT; end <= TF_OUTPUT; end++) {
        for (int plane = 0; plane <= (int)problem.planar[end]; plane++) {
            TF_TRY(wrap(queue->runtime, &problem, tf_host_entry(call, array, first, end, plane),
                        end, plane, run));
        }
    }
    TF_TRY(tf_run(executable, run, queue));
    for (int plane = 0; plane <= (int)problem.planar[TF_OUTPUT]; plane++) {
        TF_TRY(launcher->publish(queue, &run->sides[TF_OUTPUT][plane]));
    }
    return TUNEFFT_OK;
}

tunefft_status tf_direct_run(const tf_host_call *call, tf_executable *executable, tf_queue *queue)
{
    const uint64_t batch = tf_problem_batch(&call->problem);
    const uint64_t step = tf_problem_batch(&executable->problem);
    const uint64_t parts = tf_divide_up(batch, step);
    tunefft_status status = TUNEFFT_OK;
    for (uint64_t i = 0; status == TUNEFFT_OK && i < call->array_count * parts; i++) {
        const uint64_t first = i % parts * step;
        tf_call run = tf_host_run(call, tf_min(step, batch - first));
        status = tf_settle(queue, run_entries(call, i / parts, first, executable, &run, queue));
        for (int buffer = call->problem.in_place ? 2 : 0; buffer < 4; buffer++) {
            queue->runtime->launcher->release(queue->runtime, &run.sides[buffer / 2][buffer % 2]);
        }
    }
    return status;
}
