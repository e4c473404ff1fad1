/* Links passes into one launch. A chunk is enough of their sections to be worth counting, or to
 * fill the tiles of joined passes. */
#include "plan/launch.h"

#include "base/numbers.h"
#include "plan/families/family.h"

enum { MAX_CHUNK_BYTES = 1 << 30 };

/* Scratch is a ring if the data neither enters nor leaves the chain in it. */
static bool is_ring(const tf_pass *chain, int count, tf_buffer buffer)
{
    return (buffer == TF_BUFFER_WORK || buffer == TF_BUFFER_TEMP) &&
           chain[0].shape.sides[TF_INPUT].buffer != buffer &&
           chain[count - 1].shape.sides[TF_OUTPUT].buffer != buffer;
}

static uint64_t sections_per_chunk(const tf_pass *chain, int count, const tf_sections *sections)
{
    if (chain[1].kernel.is_joined) {
        return tf_max(chain->slots / tf_section_slots(chain, sections, 0, 1, 1), 1);
    }
    const uint64_t wanted = tf_divide_up(chain->kernel.family->chunk_bytes, sections->bytes);
    const uint64_t multiple = tf_section_multiple(chain, sections, count);
    return tf_divide_up(tf_min(wanted, sections->count * chain->shape.batch), multiple) * multiple;
}

static void link_pass(tf_pass *chain, int count, int index, const tf_sections *sections,
                      uint64_t chunk_sections)
{
    tf_pass *pass = &chain[index];
    tf_link *link = &pass->link;
    link->chunk_slots = tf_section_slots(chain, sections, index, pass->slot_width, chunk_sections);
    link->chunk_tiles = (uint32_t)tf_divide_up(link->chunk_slots, pass->slots);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool is_inner = index != (end == TF_INPUT ? 0 : count - 1);
        if (chain[1].kernel.is_joined) {
            link->caching[end] = is_inner ? TF_CACHING_LOCAL : TF_CACHING_NORMAL;
        } else {
            link->caching[end] = !is_inner         ? TF_CACHING_STREAM
                                 : end == TF_INPUT ? TF_CACHING_SHARED
                                                   : TF_CACHING_NORMAL;
        }
        /* Only this launch sees such a side, so the gaps between its entries can go. */
        if (chain[1].kernel.is_joined ? is_inner
                                      : is_ring(chain, count, pass->shape.sides[end].buffer)) {
            tf_axis *batch = &pass->shape.loops[pass->shape.loop_count - 1].axis;
            const uint64_t step = sections->steps[index][end];
            link->ring_steps[end] = chunk_sections * step;
            batch->strides[end] = (int64_t)(sections->count * step / batch->length);
        }
    }
    chain->wide_indices = chain->wide_indices || pass->wide_indices;
}

/* Of one work-item. With lanes it does all tiles of its chunks, and else one of each pass. */
static uint64_t loop_turns(const tf_launch *chain, const tf_facts *facts)
{
    const tf_family *family = chain->passes->kernel.family;
    const uint64_t batch = chain->passes->shape.batch;
    const uint64_t chunks =
        tf_divide_up(tf_launch_chunk_count(chain, batch), family->group_count(chain, facts, batch));
    uint64_t turns = 0;
    for (const tf_pass *pass = chain->passes; pass < chain->passes + chain->pass_count; pass++) {
        turns +=
            tf_tile_loop_turns(pass) * (family->has_lanes ? chunks * pass->link.chunk_tiles : 1);
    }
    return turns;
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
            other->lanes != kernel->lanes || other->lag_mib != passes[1].kernel.lag_mib ||
            other->is_joined != passes[1].kernel.is_joined) {
            return "chained kernels need the same family, work-group size, vector width and lag, "
                   "and all or none of them are joined";
        }
    }
    const tf_sections sections = tf_find_sections(passes, count);
    if (sections.count == 0 || sections.bytes == 0 || sections.bytes > MAX_CHUNK_BYTES) {
        return "the chained passes do not fall into the same chunks of at most 1 GiB";
    }
    const uint64_t chunk_sections = sections_per_chunk(passes, count, &sections);
    *launch = (tf_launch){.passes = passes, .pass_count = count};
    for (int i = 0; i < count; i++) {
        link_pass(passes, count, i, &sections, chunk_sections);
        launch->tile_cells = (uint32_t)tf_max(launch->tile_cells, passes[i].tile_cells);
    }
    const char *fault =
        kernel->family->link(launch, passes, chunk_sections * sections.bytes, facts);
    return !fault && facts->max_loop_turns > 0 && loop_turns(launch, facts) > facts->max_loop_turns
               ? "the chain's loops have more turns than the device allows"
               : fault;
}

uint64_t tf_launch_chunk_count(const tf_launch *launch, uint64_t batch)
{
    const tf_pass *first = launch->passes;
    const uint64_t slots = tf_shape_slot_count(&first->shape, first->slot_width, batch);
    return launch->pass_count > 1 ? tf_divide_up(slots, first->link.chunk_slots) : 0;
}

bool tf_launch_is_in_sequence(const tf_launch *launch, uint64_t batch)
{
    return launch->lag_turns > 0 &&
           tf_launch_chunk_count(launch, batch) * launch->chunk_turns <= launch->lag_turns;
}

uint64_t tf_launch_counter_bytes(const tf_launch *launch, uint64_t batch)
{
    const uint64_t counters = (uint64_t)launch->pass_count * tf_launch_chunk_count(launch, batch);
    return launch->lag_turns > 0 ? sizeof(uint32_t) * counters : 0;
}

uint32_t tf_launch_repeat_count(const tf_launch *launch)
{
    const tf_shape *shape = &launch->passes->shape;
    return shape->method->repeats_per_bit ? (uint32_t)tf_log2(shape->axes[0].length) : 1;
}
