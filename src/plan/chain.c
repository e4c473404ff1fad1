/* A unit is a stretch of the outermost loop, the one that holds the batch. Passes can be chained if
 * wherever two of them touch one buffer, unit u of both keeps to the same stretch of it. A chunk is
 * enough units to be worth counting. */
#include "plan/chain.h"

#include "base/numbers.h"

enum { GPU_CHUNK_BYTES = 512 << 10, CPU_CHUNK_BYTES = 64 << 10, MAX_CHUNK_BYTES = 1 << 30 };

/* Each work-group has a place in the ring, which is only worth having if it is used many times. */
enum { CPU_RING_PLACES_PER_UNIT = 4 };

static const tf_loop *outermost(const tf_shape *shape)
{
    return &shape->loops[shape->loop_count - 1];
}

/* The scalars from one unit to the next on one side, or 0 if a unit reaches beyond that. */
static uint64_t unit_step(const tf_shape *shape, tf_end end, uint64_t units)
{
    const tf_side *side = &shape->sides[end];
    const tf_axis *outer = &outermost(shape)->axis;
    const tf_view *view = &side->view;
    bool ascends = side->storage == TF_STORAGE_FULL && !side->planar && side->imag_shift >= 0 &&
                   side->fold_stride >= 0 && view->stride >= 0;
    int64_t reach = side->format == TF_SEPARATE ? side->imag_shift + 1 : tf_side_width(side);

    /* With a view, a fold or a bound, the element's number says where it ends, not its digits. */
    const bool by_number = view->kind || side->fold || side->bound;
    if (view->kind) {
        reach =
            (side->format == TF_INTERLEAVED ? 2 : 1) + (int64_t)(view->length - 1) * view->stride;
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
        const uint64_t length = loop->axis.length / (loop->per_batch ? units : 1);
        ascends = ascends && loop->axis.strides[end] >= 0;
        reach += by_number && loop->is_digit ? 0 : (int64_t)(length - 1) * loop->axis.strides[end];
    }
    const int64_t step = (int64_t)(outer->length / units) * outer->strides[end];
    return ascends && reach <= step ? (uint64_t)step : 0;
}

uint64_t tf_chain_units(const tf_shape *const *shapes, int count)
{
    uint64_t units = 0;
    for (int i = 0; i < count; i++) {
        if (tf_shape_is_staged(shapes[i]) || !outermost(shapes[i])->per_batch) {
            return 0;
        }
        units = tf_gcd(units, outermost(shapes[i])->axis.length);
    }
    /* Each pair of sides, of which side 2 i + end belongs to pass i. */
    for (int a = 0; units > 0 && a < 2 * count; a++) {
        for (int b = a / 2 * 2 + 2; b < 2 * count; b++) {
            const tf_shape *early = shapes[a / 2];
            const tf_shape *late = shapes[b / 2];
            const uint64_t step = unit_step(early, (tf_end)(a % 2), units);
            if (early->sides[a % 2].buffer == late->sides[b % 2].buffer &&
                (step == 0 || step != unit_step(late, (tf_end)(b % 2), units))) {
                return 0;
            }
        }
    }
    return units;
}

uint64_t tf_chain_unit_bytes(const tf_shape *first, uint64_t units)
{
    return units > 0 ? unit_step(first, TF_OUTPUT, units) * tf_scalar_bytes(first->precision) : 0;
}

/* Scratch is a ring if the data neither enters nor leaves the chain in it. */
static bool is_ring(const tf_pass *chain, int count, tf_buffer buffer)
{
    return (buffer == TF_BUFFER_WORK || buffer == TF_BUFFER_TEMP) &&
           chain[0].shape.sides[TF_INPUT].buffer != buffer &&
           chain[count - 1].shape.sides[TF_OUTPUT].buffer != buffer;
}

static uint64_t units_per_chunk(const tf_pass *chain, int count, uint64_t units,
                                uint64_t unit_bytes)
{
    const bool is_gpu = chain->kernel.family == TUNEFFT_FAMILY_GPU;
    const uint64_t wanted = tf_divide_up(is_gpu ? GPU_CHUNK_BYTES : CPU_CHUNK_BYTES, unit_bytes);
    /* No slot may have lanes in two chunks. */
    uint64_t multiple = 1;
    for (int i = 0; i < count; i++) {
        const uint64_t width = chain[i].shape.loop_count == 1 ? chain[i].slot_width : 1;
        multiple = tf_max(multiple,
                          width / tf_gcd(width, outermost(&chain[i].shape)->axis.length / units));
    }
    return tf_divide_up(wanted, multiple) * multiple;
}

static void link_pass(tf_pass *chain, int count, int index, uint64_t units, uint64_t chunk_units)
{
    tf_pass *pass = &chain[index];
    tf_shape chunk = pass->shape;
    chunk.loops[chunk.loop_count - 1].axis.length /= units;
    tf_link *link = &pass->link;
    link->pass_count = index == 0 ? count : 0;
    link->chunk_slots = tf_shape_slot_count(&chunk, pass->slot_width, chunk_units);
    link->chunk_tiles = (uint32_t)tf_divide_up(link->chunk_slots, pass->slots);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (is_ring(chain, count, pass->shape.sides[end].buffer)) {
            link->ring_steps[end] = chunk_units * unit_step(&pass->shape, end, units);
        }
    }
    link->caching[TF_INPUT] = index == 0 ? TF_CACHING_STREAM : TF_CACHING_SHARED;
    link->caching[TF_OUTPUT] = index == count - 1 ? TF_CACHING_STREAM : TF_CACHING_NORMAL;
    chain->link.chunk_steps = (uint32_t)tf_max(chain->link.chunk_steps, link->chunk_tiles);
    chain->link.chain_cells = (uint32_t)tf_max(chain->link.chain_cells, pass->tile_cells);
    chain->wide_indices = chain->wide_indices || pass->wide_indices;
}

static const char *link_chain(tf_pass *chain, int count, const tf_facts *facts)
{
    const tf_shape *shapes[TF_MAX_CHAIN];
    const tf_kernel *kernel = &chain->kernel;
    if (count > TF_MAX_CHAIN) {
        return "a chain has at most three passes";
    }
    for (int i = 0; i < count; i++) {
        const tf_kernel *other = &chain[i].kernel;
        if (other->family != kernel->family || other->work_items != kernel->work_items ||
            other->lanes != kernel->lanes || (i > 0 && other->lag_mib != chain[1].kernel.lag_mib)) {
            return "chained kernels need the same family, work-group size, vector width and lag";
        }
        shapes[i] = &chain[i].shape;
    }
    if (kernel->family == TUNEFFT_FAMILY_GPU && !facts->groups_may_wait) {
        return "the device is not known to let work-groups wait for each other";
    }
    const uint64_t units = tf_chain_units(shapes, count);
    const uint64_t unit_bytes = tf_chain_unit_bytes(shapes[0], units);
    if (unit_bytes == 0 || unit_bytes > MAX_CHUNK_BYTES) {
        return "the chained passes do not fall into the same chunks of at most 1 GiB";
    }

    const uint64_t chunk_units = units_per_chunk(chain, count, units, unit_bytes);
    bool has_ring = false;
    for (int i = 0; i < count; i++) {
        link_pass(chain, count, i, units, chunk_units);
        has_ring = has_ring || chain[i].link.ring_steps[TF_OUTPUT] != 0;
    }
    tf_link *link = &chain->link;
    const uint64_t slack =
        ((uint64_t)chain[1].kernel.lag_mib << 20U) * link->chunk_steps / (chunk_units * unit_bytes);
    link->lag_steps = link->chunk_steps + (uint32_t)slack;
    if (kernel->family == TUNEFFT_FAMILY_CPU) {
        link->ring_chunks = CPU_RING_PLACES_PER_UNIT * (uint32_t)tf_max(facts->units, 1);
    } else if (has_ring) {
        link->ring_chunks =
            (uint32_t)tf_divide_up((uint64_t)count * link->lag_steps, link->chunk_steps);
    }
    return tf_chain_ticket_count(chain, chain->shape.batch) > INT32_MAX
               ? "the chain has too many tiles"
               : NULL;
}

const char *tf_chain_link(tf_pass *passes, int pass_count, const tf_facts *facts)
{
    const char *cause = passes->kernel.is_chained ? "the first pass cannot be chained" : NULL;
    for (int first = 0, count = 1; !cause && first < pass_count; first += count) {
        count = 1;
        while (first + count < pass_count && passes[first + count].kernel.is_chained) {
            count++;
        }
        cause = count > 1 ? link_chain(&passes[first], count, facts) : NULL;
    }
    return cause;
}

uint64_t tf_chain_chunk_count(const tf_pass *first, uint64_t batch)
{
    return tf_divide_up(tf_shape_slot_count(&first->shape, first->slot_width, batch),
                        first->link.chunk_slots);
}

uint64_t tf_chain_ticket_count(const tf_pass *first, uint64_t batch)
{
    const tf_link *link = &first->link;
    const uint64_t passes = (uint64_t)link->pass_count;
    return passes * (tf_chain_chunk_count(first, batch) * link->chunk_steps +
                     (passes - 1) * link->lag_steps);
}

uint64_t tf_chain_counter_bytes(const tf_pass *first, uint64_t batch)
{
    if (first->link.pass_count < 2 || first->kernel.family != TUNEFFT_FAMILY_GPU) {
        return 0;
    }
    const uint64_t counters = (uint64_t)first->link.pass_count * tf_chain_chunk_count(first, batch);
    return sizeof(uint32_t) * (TF_FIRST_COUNTER + counters);
}
