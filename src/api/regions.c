/* Checks the caller's memory against a plan. */
#include "api/handles.h"
#include "base/numbers.h"

#include <inttypes.h>

enum { SCRATCH_REGION = 4, DATA_REGION = 6 };

/* The bytes that a transform touches. Regions 0 to 3 are the planes of the two sides. */
typedef struct region {
    const char *name;
    tf_memory *memory; /* Without a base, the region is not in use. */
    bool is_read, is_written;
    uint64_t start, end; /* From the base. */
    uint64_t alignment;  /* That a pointer needs, or 0. */
    uint64_t below;      /* The bytes below a pointer, if negative strides reach there. */
    const void *root;
} region;

/* Checks the region's memory, and makes its `start` and `end` relative to the root. */
static tunefft_status check_region(const tf_queue *queue, region *part)
{
    tf_extent extent;
    const bool is_pointer = part->memory->kind != TF_HANDLE;
    if (is_pointer && part->alignment > 0 && (uintptr_t)part->memory->base % part->alignment != 0) {
        return TF_REFUSE("%s is not aligned to %" PRIu64 " bytes", part->name, part->alignment);
    }
    TF_TRY(queue->runtime->launcher->locate(queue, part->memory, part->name, &extent));
    if (part->end > extent.bytes) {
        return TF_REFUSE("%s is too small: it has %" PRIu64
                         " bytes, but with its offset and strides the "
                         "transform needs %" PRIu64,
                         part->name, extent.bytes, part->end);
    }
    if (part->below > extent.before) {
        return TF_REFUSE("%s is %" PRIu64
                         " bytes into its allocation, but negative strides reach %" PRIu64
                         " below it",
                         part->name, extent.before, part->below);
    }
    if ((part->is_written && extent.is_read_only) || (part->is_read && extent.is_write_only)) {
        return TF_REFUSE("%s is %s-only, but the plan has to %s it", part->name,
                         extent.is_read_only ? "read" : "write",
                         extent.is_read_only ? "write" : "read");
    }
    part->root = extent.root;
    part->start += extent.origin - part->below;
    part->end += extent.origin;
    return TUNEFFT_OK;
}

static tunefft_status check_plane(const tf_queue *queue, const tf_problem *problem, tf_end end,
                                  region *plane)
{
    const tf_reach reach = tf_problem_reach(problem, end);
    const uint64_t offset = plane->memory->offset;
    if (offset < reach.below && plane->memory->kind == TF_HANDLE) {
        return TF_REFUSE("%s_offset is %" PRIu64 ", but negative strides reach %" PRIu64
                         " elements below it",
                         plane->name, offset, reach.below);
    }
    const uint64_t element_bytes = tf_problem_element_bytes(problem, end);
    const uint64_t covered = tf_min(offset, reach.below);
    plane->alignment = problem->storage[end] == TF_STORAGE_CALLBACK ? 0 : element_bytes;
    plane->below = (reach.below - covered) * element_bytes;
    plane->start = tf_multiply(offset - covered, element_bytes);
    plane->end = tf_add(plane->start, (covered + reach.above + 1) * element_bytes);
    return check_region(queue, plane);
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
    const uint64_t start = tf_multiply(input->memory->offset, sizes[TF_INPUT]);
    const uint64_t offset = start / sizes[TF_OUTPUT];
    if (output->memory->base && output->memory->base != input->memory->base) {
        return TF_REFUSE("%s must be %s or NULL, since the plan is in place", output->name,
                         input->name);
    }
    if (start % sizes[TF_OUTPUT] != 0) {
        return TF_REFUSE(
            "%s_offset must be %s in place, where an element of the output starts there",
            input->name, sizes[TF_OUTPUT] == 2 * sizes[TF_INPUT] ? "even" : "aligned");
    }
    if (output->memory->offset != 0 && output->memory->offset != offset) {
        return TF_REFUSE("%s_offset must be %" PRIu64
                         " or 0 in place, to name the same byte as %s_offset",
                         output->name, offset, input->name);
    }
    *output->memory = *input->memory;
    output->memory->offset = offset;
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
    return a->memory->base && b->memory->base && a->root == b->root &&
           tf_max(a->start, b->start) < tf_min(a->end, b->end);
}

static tunefft_status check_overlaps(const tf_problem *problem, const region *regions)
{
    for (int later = 2; later < DATA_REGION; later++) {
        for (int earlier = problem->in_place && later < SCRATCH_REGION ? 2 : 0; earlier < later;
             earlier++) {
            const region *a = &regions[earlier];
            const region *b = &regions[later];
            if (!share_bytes(a, b) || (!a->is_written && !b->is_written) ||
                (earlier == 2 && later == 3 && planes_interleave(problem, a, b))) {
                continue;
            }
            return TF_REFUSE("%s overlaps %s%s", b->name, a->name,
                             earlier < 2 && later < SCRATCH_REGION
                                 ? "; that takes a plan whose placement is in place"
                                 : "");
        }
    }
    return TUNEFFT_OK;
}

/* Whether some pass reads (TF_INPUT) or writes (TF_OUTPUT) the buffer. */
static bool touches(const tf_schedule *schedule, tf_end end, tf_buffer buffer)
{
    bool found = false;
    for (int i = 0; i < schedule->pass_count; i++) {
        found = found || schedule->passes[i].shape.sides[end].buffer == buffer;
    }
    return found;
}

static tunefft_status check_planes(const tf_executable *executable, const tf_queue *queue,
                                   const tf_problem *problem, region *regions)
{
    for (int i = 0; i < SCRATCH_REGION; i++) {
        const tf_end end = i < 2 ? TF_INPUT : TF_OUTPUT;
        region *plane = &regions[i];
        if (i % 2 == 1 && !problem->planar[end]) {
            if (plane->memory->base) {
                return TF_REFUSE("%s is given, but that side's format is not planar", plane->name);
            }
            continue;
        }
        if (end == TF_OUTPUT && problem->in_place) {
            TF_TRY(derive_in_place(problem, &regions[i - 2], plane));
        }
        if (!plane->memory->base) {
            return TF_REFUSE("%s is NULL", plane->name);
        }
        if (i % 2 == 1 && problem->storage[end] == TF_STORAGE_CALLBACK &&
            plane->memory->offset != regions[i - 1].memory->offset) {
            return TF_REFUSE("%s_offset must equal %s_offset, since a callback gets one index",
                             plane->name, regions[i - 1].name);
        }
        plane->is_read =
            end == TF_INPUT || touches(&executable->schedule, TF_INPUT, TF_BUFFER_OUTPUT);
        plane->is_written =
            end == TF_OUTPUT || touches(&executable->schedule, TF_OUTPUT, TF_BUFFER_INPUT);
        TF_TRY(check_plane(queue, problem, end, plane));
    }
    return TUNEFFT_OK;
}

static region filter_region(const tunefft_plan *plan, const tf_problem *problem, tf_memory *memory)
{
    const uint64_t scalar_bytes = tf_scalar_bytes(problem->precision);
    switch (problem->factor) {
    case TUNEFFT_FACTOR_NONE:
        return (region){"filter_spectrum",           memory,          true, false, 0,
                        plan->filter_spectrum_bytes, 2 * scalar_bytes};
    case TUNEFFT_FACTOR_FUNCTION:
        return (region){"factor", memory};
    default:
        return (region){"factor",
                        memory,
                        true,
                        false,
                        0,
                        tf_problem_factor_bytes(problem),
                        (problem->factor == TUNEFFT_FACTOR_REAL ? 1 : 2) * scalar_bytes};
    }
}

tunefft_status tf_check_call(const tunefft_plan *plan, const tf_executable *executable,
                             const tf_problem *problem, tf_call *call, const tf_queue *queue)
{
    const uint64_t pair_bytes = 2 * tf_scalar_bytes(problem->precision);
    region regions[] = {
        {"input", &call->sides[TF_INPUT][0]},
        {"input_imag", &call->sides[TF_INPUT][1]},
        {"output", &call->sides[TF_OUTPUT][0]},
        {"output_imag", &call->sides[TF_OUTPUT][1]},
        {"scratch", &call->scratch, true, true, 0, executable->schedule.scratch_bytes, pair_bytes},
        filter_region(plan, problem, &call->filter),
        {"load_data", &call->callback_data[TF_INPUT]},
        {"store_data", &call->callback_data[TF_OUTPUT]}};
    TF_TRY(check_planes(executable, queue, problem, regions));
    for (int i = SCRATCH_REGION; i < TF_COUNT(regions); i++) {
        if (regions[i].memory->base && i >= DATA_REGION &&
            problem->storage[i - DATA_REGION] != TF_STORAGE_CALLBACK) {
            return TF_REFUSE("%s is given, but the plan has no such callback", regions[i].name);
        }
        TF_TRY(regions[i].memory->base ? check_region(queue, &regions[i]) : TUNEFFT_OK);
    }
    return check_overlaps(problem, regions);
}

tunefft_status tf_check_filter(const tunefft_plan *plan, tf_memory filter, tf_memory spectrum,
                               const tf_queue *queue)
{
    const tf_executable *executable = plan->forward.executable;
    const uint64_t tap_bytes = tf_tap_bytes(&executable->problem);
    region taps = {"filter",
                   &filter,
                   true,
                   false,
                   tf_multiply(filter.offset, tap_bytes),
                   tf_multiply(tf_add(filter.offset, plan->filter_taps), tap_bytes),
                   tap_bytes};
    region bins = {"filter_spectrum",
                   &spectrum,
                   true,
                   true,
                   0,
                   plan->filter_spectrum_bytes,
                   2 * tf_scalar_bytes(executable->problem.precision)};
    TF_TRY(check_region(queue, &taps));
    TF_TRY(check_region(queue, &bins));
    return share_bytes(&taps, &bins) ? TF_REFUSE("filter_spectrum overlaps filter") : TUNEFFT_OK;
}
