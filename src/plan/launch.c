/* A section is a stretch of the outermost loop, the one that holds the batch. Passes can be chained
 * if wherever two of them touch one buffer, section u of both keeps to the same stretch of it. A
 * chunk is enough sections to be worth counting. */
#include "plan/launch.h"

#include "base/numbers.h"
#include "plan/families/family.h"

enum { MAX_CHUNK_BYTES = 1 << 30 };

static const tf_loop *outermost(const tf_shape *shape)
{
    return &shape->loops[shape->loop_count - 1];
}

/* The scalars from one section to the next on one side, or 0 if a section reaches beyond that. */
static uint64_t section_step(const tf_shape *shape, tf_end end, uint64_t sections)
{
    const tf_side *side = &shape->sides[end];
    const tf_axis *outer = &outermost(shape)->axis;
    const tf_view *view = &side->view;
    bool ascends = side->storage == TF_STORAGE_FULL && !side->planar && side->imag_shift >= 0 &&
                   side->fold_stride >= 0 && view->stride >= 0;
    int64_t reach = side->format == TF_FORMAT_SEPARATE ? side->imag_shift + 1 : tf_side_width(side);

    /* With a view, a fold or a bound, the element's number says where it ends, not its digits. */
    const bool by_number = view->kind || side->fold || side->bound;
    if (view->kind) {
        reach = (side->format == TF_FORMAT_INTERLEAVED ? 2 : 1) +
                (int64_t)(view->length - 1) * view->stride;
    } else if (side->fold) {
        reach += (int64_t)(side->fold / 2) * side->fold_stride;
    } else if (side->bound) {
        reach += (int64_t)(side->bound - 1) *
                 (shape->axes[0].strides[end] / (int64_t)shape->point_weight);
    }
    for (int i = 0; i < shape->rank; i++) {
        const int64_t stride = shape->axes[i].strides[end];
        ascends = ascends && stride >= 0;
        reach += by_number ? 0 : (int64_t)(tf_shape_side_length(shape, i, end) - 1) * stride;
    }
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        const uint64_t length = loop->axis.length / (loop->per_batch ? sections : 1);
        ascends = ascends && loop->axis.strides[end] >= 0;
        reach += by_number && loop->is_digit ? 0 : (int64_t)(length - 1) * loop->axis.strides[end];
    }
    const int64_t step = (int64_t)(outer->length / sections) * outer->strides[end];
    return ascends && reach <= step ? (uint64_t)step : 0;
}

uint64_t tf_chain_sections(const tf_pass *passes, int count, uint64_t *bytes)
{
    uint64_t sections = 0;
    *bytes = 0;
    for (int i = 0; i < count; i++) {
        if (tf_shape_is_staged(&passes[i].shape) || !outermost(&passes[i].shape)->per_batch) {
            return 0;
        }
        sections = tf_gcd(sections, outermost(&passes[i].shape)->axis.length);
    }
    if (sections == 0) {
        return 0;
    }
    /* Each pair of sides, of which side 2 i + end belongs to pass i. */
    for (int a = 0; a < 2 * count; a++) {
        for (int b = a / 2 * 2 + 2; b < 2 * count; b++) {
            const tf_shape *early = &passes[a / 2].shape;
            const tf_shape *late = &passes[b / 2].shape;
            const uint64_t step = section_step(early, (tf_end)(a % 2), sections);
            if (early->sides[a % 2].buffer == late->sides[b % 2].buffer &&
                (step == 0 || step != section_step(late, (tf_end)(b % 2), sections))) {
                return 0;
            }
        }
    }
    *bytes = section_step(&passes->shape, TF_OUTPUT, sections) *
             tf_scalar_bytes(passes->shape.precision);
    return sections;
}

/* Scratch is a ring if the data neither enters nor leaves the chain in it. */
static bool is_ring(const tf_pass *chain, int count, tf_buffer buffer)
{
    return (buffer == TF_BUFFER_WORK || buffer == TF_BUFFER_TEMP) &&
           chain[0].shape.sides[TF_INPUT].buffer != buffer &&
           chain[count - 1].shape.sides[TF_OUTPUT].buffer != buffer;
}

static uint64_t sections_per_chunk(const tf_pass *chain, int count, uint64_t sections,
                                   uint64_t section_bytes)
{
    const uint64_t wanted = tf_divide_up(chain->kernel.family->chunk_bytes, section_bytes);
    /* No slot may have lanes in two chunks. */
    uint64_t multiple = 1;
    for (int i = 0; i < count; i++) {
        const uint64_t width = chain[i].shape.loop_count == 1 ? chain[i].slot_width : 1;
        multiple = tf_max(
            multiple, width / tf_gcd(width, outermost(&chain[i].shape)->axis.length / sections));
    }
    return tf_divide_up(wanted, multiple) * multiple;
}

static void link_pass(tf_pass *chain, int count, int index, uint64_t sections,
                      uint64_t chunk_sections)
{
    tf_pass *pass = &chain[index];
    tf_shape chunk = pass->shape;
    chunk.loops[chunk.loop_count - 1].axis.length /= sections;
    tf_link *link = &pass->link;
    link->chunk_slots = tf_shape_slot_count(&chunk, pass->slot_width, chunk_sections);
    link->chunk_tiles = (uint32_t)tf_divide_up(link->chunk_slots, pass->slots);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (is_ring(chain, count, pass->shape.sides[end].buffer)) {
            link->ring_steps[end] = chunk_sections * section_step(&pass->shape, end, sections);
        }
    }
    link->caching[TF_INPUT] = index == 0 ? TF_CACHING_STREAM : TF_CACHING_SHARED;
    link->caching[TF_OUTPUT] = index == count - 1 ? TF_CACHING_STREAM : TF_CACHING_NORMAL;
    chain->wide_indices = chain->wide_indices || pass->wide_indices;
}

const char *tf_launch_chain(tf_pass *passes, int count, const tf_facts *facts, tf_launch *launch)
{
    const tf_kernel *kernel = &passes->kernel;
    if (!kernel->family->link) {
        return "kernels of that family cannot be chained";
    }
    if (count > TF_MAX_CHAIN) {
        return "a chain has at most three passes";
    }
    for (int i = 1; i < count; i++) {
        const tf_kernel *other = &passes[i].kernel;
        if (other->family != kernel->family || other->work_items != kernel->work_items ||
            other->lanes != kernel->lanes || other->lag_mib != passes[1].kernel.lag_mib) {
            return "chained kernels need the same family, work-group size, vector width and lag";
        }
    }
    uint64_t section_bytes = 0;
    const uint64_t sections = tf_chain_sections(passes, count, &section_bytes);
    if (sections == 0 || section_bytes == 0 || section_bytes > MAX_CHUNK_BYTES) {
        return "the chained passes do not fall into the same chunks of at most 1 GiB";
    }
    const uint64_t chunk_sections = sections_per_chunk(passes, count, sections, section_bytes);
    *launch = (tf_launch){.passes = passes, .pass_count = count};
    for (int i = 0; i < count; i++) {
        link_pass(passes, count, i, sections, chunk_sections);
        launch->tile_cells = (uint32_t)tf_max(launch->tile_cells, passes[i].tile_cells);
    }
    return kernel->family->link(launch, chunk_sections * section_bytes, facts);
}

uint64_t tf_launch_chunk_count(const tf_launch *launch, uint64_t batch)
{
    const tf_pass *first = launch->passes;
    const uint64_t slots = tf_shape_slot_count(&first->shape, first->slot_width, batch);
    return launch->pass_count > 1 ? tf_divide_up(slots, first->link.chunk_slots) : 0;
}

uint64_t tf_launch_counter_bytes(const tf_launch *launch, uint64_t batch)
{
    const uint64_t counters = (uint64_t)launch->pass_count * tf_launch_chunk_count(launch, batch);
    return launch->lag_turns > 0 ? sizeof(uint32_t) * (TF_FIRST_COUNTER + counters) : 0;
}

uint32_t tf_launch_repeat_count(const tf_launch *launch)
{
    const tf_shape *shape = &launch->passes->shape;
    return shape->method->repeats_per_bit ? (uint32_t)tf_log2(shape->axes[0].length) : 1;
}
