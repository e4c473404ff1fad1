/* On a CPU the user's arrays become buffers where they are.
 *
 * A buffer spans an array's gaps and a few bytes before it, so two may share memory. OpenCL leaves
 * that undefined, because a driver may work on copies. This relies on a CPU's driver making none of
 * memory that is aligned. */
#include "base/numbers.h"
#include "host/job.h"
#include "plan/route.h"
#include "runtime/opencl.h"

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

bool tf_job_output_spans(const tf_host_job *job, const void *start, uint64_t bytes)
{
    const extent output = extent_of(&job->problem, TF_OUTPUT, tf_job_plane(job, 0, TF_OUTPUT, 0));
    return (uintptr_t)start < output.end && output.start < (uintptr_t)start + bytes;
}

bool tf_job_sides_overlap(const tf_host_job *job)
{
    const tf_problem *problem = &job->problem;
    bool overlap = false;
    for (uint64_t array = 0; !problem->in_place && array < job->array_count; array++) {
        for (int in = 0; in <= (int)problem->planar[TF_INPUT]; in++) {
            for (int out = 0; out <= (int)problem->planar[TF_OUTPUT]; out++) {
                const extent a =
                    extent_of(problem, TF_INPUT, tf_job_plane(job, array, TF_INPUT, in));
                const extent b =
                    extent_of(problem, TF_OUTPUT, tf_job_plane(job, array, TF_OUTPUT, out));
                overlap = overlap || (a.start < b.end && b.start < a.end);
            }
        }
    }
    return overlap;
}

bool tf_direct_suits_arrays(const tf_host_job *job)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const uint64_t element_bytes = tf_problem_element_bytes(&job->problem, end);
        uintptr_t addresses = (uintptr_t)job->imag[end];
        for (uint64_t array = 0; array < job->array_count; array++) {
            addresses |= (uintptr_t)job->arrays[end][array];
        }
        if (addresses % element_bytes != 0) {
            return false;
        }
    }
    return !tf_job_sides_overlap(job);
}

bool tf_direct_get_problem(const tf_host_job *job, const tf_facts *facts, tf_problem *problem)
{
    *problem = job->problem;
    uint64_t *batch = &problem->axes[problem->axis_count - 1].length;
    /* Both sides count against the device's memory, and scratch needs its share. */
    const uint64_t limit =
        tf_min(facts->max_buffer_bytes - 2 * (uint64_t)BUFFER_ALIGNMENT, facts->memory_bytes / 3);
    while (tf_max(tf_problem_span_bytes(problem, TF_INPUT),
                  tf_problem_span_bytes(problem, TF_OUTPUT)) > limit) {
        if (*batch == 1 || !tf_route_for(&job->problem).can_slice) {
            return false;
        }
        *batch = tf_divide_up(*batch, 2);
    }
    return true;
}

/* The buffers of one launch, by tf_end and plane. In place, the output's serve both sides. */
typedef struct wrapping {
    cl_mem buffers[2][2];
    size_t bytes[2][2];
    cl_event transformed;
} wrapping;

static tunefft_status wrap(const tf_runtime *runtime, const tf_problem *problem, char *origin,
                           tf_end end, int plane, wrapping *wrapped, tf_launch *launch)
{
    extent whole = extent_of(problem, end, origin);
    if (problem->in_place) {
        const extent input = extent_of(problem, TF_INPUT, origin);
        whole = (extent){tf_min(whole.start, input.start), tf_max(whole.end, input.end)};
    }
    whole.start -= whole.start % BUFFER_ALIGNMENT;
    const size_t offset = (uintptr_t)origin - whole.start;
    const cl_mem_flags access = end == TF_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_int error = CL_SUCCESS;
    wrapped->bytes[end][plane] = whole.end - whole.start;
    wrapped->buffers[end][plane] = clCreateBuffer(runtime->context, access | CL_MEM_USE_HOST_PTR,
                                                  whole.end - whole.start, origin - offset, &error);
    for (tf_end side = problem->in_place ? TF_INPUT : end; side <= end; side++) {
        launch->sides[side].buffers[plane] = wrapped->buffers[end][plane];
        launch->sides[side].offsets[plane] =
            (int64_t)(offset / tf_problem_element_bytes(problem, side)) *
            tf_problem_width(problem, side);
    }
    return tf_opencl_status(error, "clCreateBuffer");
}

/* OpenCL only promises that the host sees the result once the buffer has been mapped. */
static tunefft_status publish(cl_command_queue queue, cl_mem buffer, size_t bytes)
{
    cl_int error = CL_SUCCESS;
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, bytes, 0, NULL, NULL, &error);
    TF_TRY(tf_opencl_status(error, "clEnqueueMapBuffer"));
    return TF_CL(clEnqueueUnmapMemObject, queue, buffer, mapped, 0, NULL, NULL);
}

static tunefft_status enqueue_entries(const tf_host_job *job, uint64_t array, uint64_t first,
                                      tf_executable *executable, tf_launch launch,
                                      wrapping *wrapped)
{
    tf_problem problem = job->problem;
    problem.axes[problem.axis_count - 1].length = launch.batch;
    for (tf_end end = problem.in_place ? TF_OUTPUT : TF_INPUT; end <= TF_OUTPUT; end++) {
        for (int plane = 0; plane <= (int)problem.planar[end]; plane++) {
            TF_TRY(wrap(executable->runtime, &problem, tf_job_entry(job, array, first, end, plane),
                        end, plane, wrapped, &launch));
        }
    }
    TF_TRY(tf_launch_enqueue(executable, &launch, &wrapped->transformed));
    for (int plane = 0; plane <= (int)problem.planar[TF_OUTPUT]; plane++) {
        TF_TRY(publish(launch.queue, wrapped->buffers[TF_OUTPUT][plane],
                       wrapped->bytes[TF_OUTPUT][plane]));
    }
    return TUNEFFT_OK;
}

tunefft_status tf_direct_run(const tf_host_job *job, tf_executable *executable, tf_station *station)
{
    const size_t nothing[2] = {0, 0};
    TF_TRY(tf_station_equip(station, 0, nothing, nothing));
    const uint64_t batch = tf_problem_batch(&job->problem);
    const uint64_t step = tf_problem_batch(&executable->problem);
    const uint64_t parts = tf_divide_up(batch, step);
    tf_launch launch = {.queue = station->tracks[0].queue,
                        .in_order = true,
                        .filter = job->filter_spectrum,
                        .inverse = job->inverse,
                        .scale = job->scale};
    tunefft_status status = TUNEFFT_OK;
    for (uint64_t i = 0; status == TUNEFFT_OK && i < job->array_count * parts; i++) {
        const uint64_t first = i % parts * step;
        wrapping wrapped = {0};
        launch.batch = tf_min(step, batch - first);
        status = enqueue_entries(job, i / parts, first, executable, launch, &wrapped);
        if (status == TUNEFFT_OK) {
            status = tf_finish(launch.queue, &wrapped.transformed);
        } else {
            clFinish(launch.queue); /* Nothing may still be running on the user's memory. */
            tf_release_event(&wrapped.transformed);
        }
        for (int buffer = 0; buffer < 4; buffer++) {
            tf_release_buffer(&wrapped.buffers[buffer / 2][buffer % 2]);
        }
    }
    return status;
}
