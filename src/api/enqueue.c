/* Enqueueing: checks the queue and the buffers against the plan, so that no launch can reach
 * outside of a buffer or write where another reads. */
#include "api/handles.h"
#include "base/numbers.h"
#include "runtime/launch.h"
#include "runtime/opencl.h"

#include <inttypes.h>

#define REFUSE(...) TF_FAIL(TUNEFFT_ERROR_ARGUMENT, __VA_ARGS__)

enum { SCRATCH_REGION = 4, SPECTRUM_REGION, REGION_COUNT };

/* The bytes of a buffer that a transform touches. Regions 0 to 3 are the planes of the two sides.
 */
typedef struct region {
    const char *name;
    cl_mem buffer; /* NULL if the region is not in use. */
    uint64_t offset;
    bool is_read;
    bool is_written;
    /* Within the buffer that a sub-buffer was made from: */
    cl_mem root;
    uint64_t start;
    uint64_t end;
} region;

static tunefft_status query_queue(cl_command_queue queue, cl_uint what, size_t bytes, void *value)
{
    return tf_query_status(clGetCommandQueueInfo(queue, what, bytes, value, NULL),
                           "clGetCommandQueueInfo", "queue", "command queue");
}

static tunefft_status query_buffer(const region *part, cl_uint what, size_t bytes, void *value)
{
    return tf_query_status(clGetMemObjectInfo(part->buffer, what, bytes, value, NULL),
                           "clGetMemObjectInfo", part->name, "buffer");
}

static tunefft_status check_queue(const tf_runtime *runtime, cl_command_queue queue, bool *in_order)
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    TF_TRY(query_queue(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context));
    TF_TRY(query_queue(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device));
    TF_TRY(query_queue(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    if (context != runtime->context || device != runtime->device.device) {
        return REFUSE("queue belongs to another context or device than the plan");
    }
    *in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return TUNEFFT_OK;
}

/* Checks the region's buffer, and makes its `start` and `end` relative to the root. */
static tunefft_status check_buffer(const tf_runtime *runtime, region *part)
{
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    size_t bytes = 0;
    size_t origin = 0;
    TF_TRY(query_buffer(part, CL_MEM_TYPE, sizeof type, &type));
    TF_TRY(query_buffer(part, CL_MEM_CONTEXT, sizeof(cl_context), &context));
    TF_TRY(query_buffer(part, CL_MEM_FLAGS, sizeof flags, &flags));
    TF_TRY(query_buffer(part, CL_MEM_SIZE, sizeof bytes, &bytes));
    TF_TRY(query_buffer(part, CL_MEM_OFFSET, sizeof origin, &origin));
    TF_TRY(query_buffer(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &part->root));
    if (type != CL_MEM_OBJECT_BUFFER) {
        return REFUSE("%s is an image or a pipe, not a buffer", part->name);
    }
    if (context != runtime->context) {
        return REFUSE("%s belongs to another context than the plan", part->name);
    }
    if (part->end > bytes) {
        return REFUSE("%s is too small: it has %zu bytes, but with its offset and strides the "
                      "transform needs %" PRIu64,
                      part->name, bytes, part->end);
    }
    if ((part->is_written && (flags & CL_MEM_READ_ONLY)) ||
        (part->is_read && (flags & CL_MEM_WRITE_ONLY))) {
        return REFUSE("%s is %s-only, but the plan has to %s it", part->name,
                      flags & CL_MEM_READ_ONLY ? "read" : "write",
                      flags & CL_MEM_READ_ONLY ? "write" : "read");
    }
    part->root = part->root ? part->root : part->buffer;
    part->start += origin;
    part->end += origin;
    return TUNEFFT_OK;
}

static tunefft_status check_plane(const tf_runtime *runtime, const tf_problem *problem, tf_end end,
                                  region *plane)
{
    const tf_reach reach = tf_problem_reach(problem, end);
    if (plane->offset < reach.below) {
        return REFUSE("%s_offset is %" PRIu64 ", but negative strides reach %" PRIu64
                      " elements below it",
                      plane->name, plane->offset, reach.below);
    }
    const uint64_t element_bytes = tf_problem_element_bytes(problem, end);
    plane->start = tf_multiply(plane->offset - reach.below, element_bytes);
    plane->end = tf_add(plane->start, tf_problem_span_bytes(problem, end));
    return check_buffer(runtime, plane);
}

/* In place, the output's buffers and offsets follow from the input's. */
static tunefft_status derive_in_place(const tf_problem *problem, const region *input,
                                      region *output)
{
    /* Where only a callback knows the size of an element, the offsets count as without it. */
    uint64_t sizes[2];
    const bool are_known = tf_problem_element_bytes(problem, TF_INPUT) > 0 &&
                           tf_problem_element_bytes(problem, TF_OUTPUT) > 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        sizes[end] = are_known ? tf_problem_element_bytes(problem, end)
                               : (uint64_t)tf_problem_width(problem, end);
    }
    const uint64_t start = tf_multiply(input->offset, sizes[TF_INPUT]);
    const uint64_t offset = start / sizes[TF_OUTPUT];
    if (output->buffer && output->buffer != input->buffer) {
        return REFUSE("%s must be %s or NULL, since the plan is in place", output->name,
                      input->name);
    }
    if (start % sizes[TF_OUTPUT] != 0) {
        return REFUSE("%s_offset must be %s in place, where an element of the output starts there",
                      input->name, sizes[TF_OUTPUT] == 2 * sizes[TF_INPUT] ? "even" : "aligned");
    }
    if (output->offset != 0 && output->offset != offset) {
        return REFUSE("%s_offset must be %" PRIu64
                      " or 0 in place, to name the same byte as %s_offset",
                      output->name, offset, input->name);
    }
    output->buffer = input->buffer;
    output->offset = offset;
    return TUNEFFT_OK;
}

/* The two planes of an output may be woven into each other, as long as no element is shared. */
static bool planes_interleave(const tf_problem *problem, const region *re, const region *im)
{
    const uint64_t bytes = tf_max(re->start, im->start) - tf_min(re->start, im->start);
    return tf_problem_planes_are_apart(problem,
                                       bytes / tf_problem_element_bytes(problem, TF_OUTPUT));
}

static bool share_bytes(const region *a, const region *b)
{
    return a->buffer && b->buffer && a->root == b->root &&
           tf_max(a->start, b->start) < tf_min(a->end, b->end);
}

static tunefft_status check_overlaps(const tf_problem *problem, const region *regions)
{
    for (int later = 2; later < REGION_COUNT; later++) {
        for (int earlier = problem->in_place && later < SCRATCH_REGION ? 2 : 0; earlier < later;
             earlier++) {
            const region *a = &regions[earlier];
            const region *b = &regions[later];
            if (!share_bytes(a, b) || (!a->is_written && !b->is_written) ||
                (earlier == 2 && later == 3 && planes_interleave(problem, a, b))) {
                continue;
            }
            return REFUSE("%s overlaps %s%s", b->name, a->name,
                          earlier < 2 && later < SCRATCH_REGION
                              ? "; that takes a plan whose placement is in place"
                              : "");
        }
    }
    return TUNEFFT_OK;
}

static bool reads_output(const tf_schedule *schedule)
{
    bool reads = false;
    for (int i = 0; i < schedule->pass_count; i++) {
        reads = reads || schedule->passes[i].shape.sides[TF_INPUT].buffer == TF_BUFFER_OUTPUT;
    }
    return reads;
}

/* `problem` has the batch of this launch. */
static tunefft_status check_regions(const tf_executable *executable, const tf_problem *problem,
                                    region *regions, tf_launch *launch)
{
    for (int i = 0; i < SCRATCH_REGION; i++) {
        const tf_end end = i < 2 ? TF_INPUT : TF_OUTPUT;
        region *plane = &regions[i];
        if (i % 2 == 1 && !problem->planar[end]) {
            if (plane->buffer) {
                return REFUSE("%s is given, but that side's format is not planar", plane->name);
            }
            continue;
        }
        if (end == TF_OUTPUT && problem->in_place) {
            TF_TRY(derive_in_place(problem, &regions[i - 2], plane));
        }
        if (!plane->buffer) {
            return REFUSE("%s is NULL", plane->name);
        }
        if (i % 2 == 1 && problem->storage[end] == TF_STORAGE_CALLBACK &&
            plane->offset != regions[i - 1].offset) {
            return REFUSE("%s_offset must equal %s_offset, since a callback gets one index",
                          plane->name, regions[i - 1].name);
        }
        plane->is_read = end == TF_INPUT || reads_output(&executable->schedule);
        plane->is_written = end == TF_OUTPUT;
        TF_TRY(check_plane(executable->runtime, problem, end, plane));
        launch->sides[end].buffers[i % 2] = plane->buffer;
        launch->sides[end].offsets[i % 2] = (int64_t)plane->offset * tf_problem_width(problem, end);
    }
    for (int i = SCRATCH_REGION; i < REGION_COUNT; i++) {
        TF_TRY(regions[i].buffer ? check_buffer(executable->runtime, &regions[i]) : TUNEFFT_OK);
    }
    return check_overlaps(problem, regions);
}

static tunefft_status check_callback_data(const tf_executable *executable, const tf_launch *launch)
{
    static const char *const names[] = {"load_data", "store_data"};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        region data = {.name = names[end], .buffer = launch->callback_data[end]};
        if (data.buffer && executable->problem.storage[end] != TF_STORAGE_CALLBACK) {
            return REFUSE("%s is given, but the plan has no such callback", data.name);
        }
        TF_TRY(data.buffer ? check_buffer(executable->runtime, &data) : TUNEFFT_OK);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_check_filter(const tunefft_plan *plan, cl_mem filter, uint64_t offset,
                               cl_mem filter_spectrum)
{
    TF_REQUIRE(filter);
    TF_REQUIRE(filter_spectrum);
    TF_TRY(tf_enter_driver());
    const tf_executable *executable = plan->forward.executable;
    const uint64_t tap_bytes = tf_scalar_bytes(executable->problem.precision) *
                               (executable->problem.kind == TF_C2C ? 2 : 1);
    region taps = {.name = "filter",
                   .buffer = filter,
                   .is_read = true,
                   .start = tf_multiply(offset, tap_bytes),
                   .end = tf_multiply(tf_add(offset, plan->filter_taps), tap_bytes)};
    region bins = {.name = "filter_spectrum",
                   .buffer = filter_spectrum,
                   .is_read = true,
                   .is_written = true,
                   .end = plan->filter_spectrum_bytes};
    TF_TRY(check_buffer(executable->runtime, &taps));
    TF_TRY(check_buffer(executable->runtime, &bins));
    return share_bytes(&taps, &bins) ? REFUSE("filter_spectrum overlaps filter") : TUNEFFT_OK;
}

tunefft_status tf_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                          const tf_call *call)
{
    const tf_plan_direction *found = NULL;
    tunefft_enqueue_options settings;
    TF_TRY(tf_enter_driver());
    TF_TRY(tf_get_direction(plan, direction, &found));
    TF_TRY(tf_read_struct(call->options, "options", &settings, sizeof settings));
    if (!call->queue || (call->wait_count > 0 && !call->wait_list)) {
        return REFUSE("%s is NULL", call->queue ? "wait_list" : "queue");
    }
    if (settings.batch > plan->batch) {
        return REFUSE("batch is %" PRIu64 ", but the plan's batch is %" PRIu64, settings.batch,
                      plan->batch);
    }

    tf_executable *executable = found->executable;
    tf_problem problem = executable->problem;
    tf_axis *batch = &problem.axes[problem.axis_count - 1];
    batch->length = settings.batch ? batch->length / plan->batch * settings.batch : batch->length;
    const uint64_t scratch_bytes = executable->schedule.scratch_bytes;
    tf_launch launch = {.queue = call->queue,
                        .scratch = scratch_bytes ? settings.scratch : NULL,
                        .filter = call->spectrum,
                        .callback_data = {settings.load_data, settings.store_data},
                        .batch = batch->length,
                        .inverse = direction == TUNEFFT_INVERSE,
                        .scale = found->scale,
                        .wait_count = call->wait_count,
                        .wait_list = call->wait_list};
    region regions[REGION_COUNT] = {
        {.name = "input", .buffer = call->input, .offset = settings.input_offset},
        {.name = "input_imag", .buffer = settings.input_imag, .offset = settings.input_imag_offset},
        {.name = "output", .buffer = call->output, .offset = settings.output_offset},
        {.name = "output_imag",
         .buffer = settings.output_imag,
         .offset = settings.output_imag_offset},
        {.name = "scratch",
         .buffer = launch.scratch,
         .is_read = true,
         .is_written = true,
         .end = scratch_bytes},
        {.name = "filter_spectrum",
         .buffer = call->spectrum,
         .is_read = true,
         .end = plan->filter_spectrum_bytes},
    };
    TF_TRY(check_queue(executable->runtime, call->queue, &launch.in_order));
    TF_TRY(check_regions(executable, &problem, regions, &launch));
    TF_TRY(check_callback_data(executable, &launch));
    return tf_launch_enqueue(executable, &launch, call->event);
}

tunefft_status tunefft_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                               cl_command_queue queue, cl_mem input, cl_mem output,
                               const tunefft_enqueue_options *options, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    if (event) {
        *event = NULL;
    }
    TF_REQUIRE(plan);
    if (plan->filter) {
        return REFUSE("plan is a convolution, which takes tunefft_enqueue_convolution()");
    }
    const tf_call call = {queue, input, output, NULL, options, wait_count, wait_list, event};
    return tf_enqueue(plan, direction, &call);
}
