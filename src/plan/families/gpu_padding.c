/* Chooses the layout of each exchange in a GPU's local memory (see kernels/stages/tile.cl).
 *
 * Local memory serves 128 bytes at a time, one cell from each bank. Work-items that want different
 * cells of one bank have to take turns. No formula covers all radices, so this plays through the
 * first accesses of the writing and reading stages, and keeps the layout with the fewest turns. */
#include "base/numbers.h"
#include "plan/families/gpu.h"

enum { BANK_BYTES = 128, MAX_BANKS = 16, SAMPLES = 96 };

/* The first point that each of a stage's first tasks touches. Its other points are a constant
 * distance away, so they collide in just the same way. */
typedef struct accesses {
    int count;
    uint32_t slots[SAMPLES];
    uint32_t points[SAMPLES];
    uint32_t blocks[SAMPLES]; /* points / block */
    uint32_t step;
    uint32_t radix;
} accesses;

static accesses sample(const tf_pass *pass, const tf_stage *stage, tf_end end)
{
    const uint32_t write_step = stage->convolves ? 1 : stage->span;
    accesses seen = {.count = (int)tf_min(SAMPLES, (uint64_t)pass->slots * stage->butterflies),
                     .step = stage->inner *
                             (end == TF_INPUT ? stage->length / stage->radix : write_step),
                     .radix = stage->radix};
    for (uint32_t task = 0; task < (uint32_t)seen.count; task++) {
        seen.slots[task] = stage->slots_first ? task % pass->slots : task / stage->butterflies;
        const uint32_t number = stage->slots_first ? task / pass->slots : task % stage->butterflies;
        const tf_butterfly butterfly =
            tf_place_butterfly(number, stage->points, stage->length, stage->inner, stage->radix,
                               stage->span, stage->halved, stage->convolves);
        seen.points[task] = end == TF_INPUT ? butterfly.first_read : butterfly.first_write;
    }
    return seen;
}

/* Prepares for layouts with this block. False if the points of a butterfly would then not be a
 * constant distance apart. */
static bool use_block(accesses *seen, uint32_t block)
{
    for (int i = 0; i < seen->count; i++) {
        seen->blocks[i] = seen->points[i] / block;
    }
    return seen->radix == 1 || seen->step % block == 0 || block % (seen->step * seen->radix) == 0;
}

/* The turns beyond the first. `banks` is a power of two. */
static int conflicts(const accesses *seen, const tf_layout *layout, int banks)
{
    int total = 0;
    for (int first = 0; first < seen->count; first += banks) {
        uint8_t waiting[MAX_BANKS] = {0};
        int turns = 0;
        for (int i = first; i < first + banks && i < seen->count; i++) {
            const uint32_t cell =
                seen->slots[i] * layout->pitch + seen->points[i] + seen->blocks[i] * layout->gap;
            const int queue = ++waiting[cell & (uint32_t)(banks - 1)];
            turns = queue > turns ? queue : turns;
        }
        total += turns - 1;
    }
    return total;
}

static tf_layout best_layout(const tf_pass *pass, const tf_stage *writer, uint32_t max_pitch)
{
    const uint32_t banks = BANK_BYTES / tf_pass_cell_bytes(pass);
    accesses writes = sample(pass, writer, TF_OUTPUT);
    accesses reads = sample(pass, writer + 1, TF_INPUT);
    const uint32_t written = writes.step * writes.radix;
    const uint32_t blocks[] = {written / (uint32_t)tf_gcd(written, banks) * banks, written,
                               reads.step * reads.radix};

    tf_layout best = writer->layout;
    int fewest = conflicts(&writes, &best, (int)banks) + conflicts(&reads, &best, (int)banks);
    for (int i = 0; i < TF_COUNT(blocks) && fewest > 0; i++) {
        const uint32_t block = (uint32_t)tf_max(blocks[i], 1);
        const bool has_gaps =
            block < writer->points && use_block(&writes, block) && use_block(&reads, block);
        for (uint32_t gap = i > 0; gap < (has_gaps ? banks : 1) && fewest > 0; gap++) {
            const uint32_t tight = writer->points + (writer->points - 1) / block * gap;
            const uint32_t last =
                (uint32_t)tf_min(max_pitch, pass->slots > 1 ? tight + banks - 1 : tight);
            for (uint32_t pitch = tight; pitch <= last && fewest > 0; pitch++) {
                const tf_layout layout = {0, pitch, gap ? block : 1, gap};
                const int count = conflicts(&writes, &layout, (int)banks) +
                                  conflicts(&reads, &layout, (int)banks);
                if (count < fewest) {
                    best = layout;
                    fewest = count;
                }
            }
        }
    }
    return best;
}

void tf_pad_tile(tf_pass *pass, const tf_facts *facts)
{
    const uint32_t spare = pass->shape.method->keeps_zero ? pass->slots : 0;
    const uint32_t room = tf_usable_local_bytes(facts) / tf_pass_cell_bytes(pass) - spare;
    /* More gaps than this would cost more in occupancy than they save. */
    const uint32_t tight = pass->spare_cells / pass->slots;
    const uint32_t max_pitch = (uint32_t)tf_min(room / pass->slots, tight + tight / 8 + 2);

    for (int i = 0; i < pass->stage_count - 1; i++) {
        tf_stage *stage = &pass->stages[i];
        stage->layout = best_layout(pass, stage, max_pitch);
        pass->spare_cells =
            (uint32_t)tf_max(pass->spare_cells, (uint64_t)stage->layout.pitch * pass->slots);
    }
    pass->tile_cells = (uint32_t)tf_max(pass->spare_cells + spare, 1);
}
