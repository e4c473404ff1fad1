/* A pass: a shape and a kernel worked out into stages, local memory and tables. It is plain data,
 * and holds every number that the kernel's source needs. */
#ifndef TF_PLAN_PASS_H
#define TF_PLAN_PASS_H

#include "plan/facts.h"
#include "plan/shape.h"

/* It needs kernels/shared.h first. */
#include "kernels/general/description.h"

enum {
    TF_MAX_STAGES = 2 * TF_MAX_RADICES + 4,
    TF_MAX_TILE_POINTS = 1 << 20,
    /* Far more than fits in registers. It keeps the kernel of a tiny work-group compilable. */
    TF_MAX_POINTS_PER_ITEM = 128
};

typedef struct tf_layout {
    uint32_t base;
    uint32_t pitch;
    uint32_t block;
    uint32_t gap;
} tf_layout;

/* src/codegen/constants.c explains the fields. */
typedef struct tf_stage {
    uint32_t points;
    uint32_t length;
    uint32_t inner;
    uint32_t radix;
    uint32_t span;
    uint32_t butterflies;
    uint32_t held;       /* The values of one butterfly. */
    uint32_t operations; /* Of one DFT of the radix. */
    tf_map maps[2];      /* By tf_end. */
    tf_twist twist;
    bool halved;
    bool untangles; /* With either of these, it is kernels/stages/real_pairs.cl. */
    bool tangles;
    bool gathers_view;  /* It is kernels/stages/view_gather.cl. */
    bool moves_rows;    /* It is kernels/cpu/rows.cl. */
    bool joins_lanes;   /* It is kernels/cpu/spread.cl. */
    bool spreads_pairs; /* It is kernels/cpu/spread_pairs.cl. */
    bool convolves;
    bool slots_first;
    tf_layout layout; /* Of what it writes to the tile. */
    uint64_t twiddles_table;
} tf_stage;

/* The tables that a pass may have besides its stages' twiddles. */
typedef enum tf_table {
    TF_TABLE_FINE_ROOTS,
    TF_TABLE_COARSE_ROOTS,
    TF_TABLE_STEP_ROOTS,
    TF_TABLE_LANE_ROOTS,
    TF_TABLE_REAL_ROOTS,
    TF_TABLE_INPUT_CHIRP,
    TF_TABLE_OUTPUT_CHIRP, /* It may have no length, and start where the other does. */
    TF_TABLE_FILTER,
    TF_TABLE_POWERS,
    TF_TABLE_LOGARITHMS,
    TF_TABLE_SWEEPS,      /* Of a general kernel, and their entries. */
    TF_TABLE_INPUT_ROOTS, /* Of a view. */
    TF_TABLE_OUTPUT_ROOTS,
    TF_TABLE_COUNT
} tf_table;

/* A stretch of the pass's one buffer of tables, counted in complex numbers. */
typedef struct tf_table_place {
    uint64_t start;
    uint64_t length;
} tf_table_place;

/* Where the data between two joined passes lies, in scalars: see kernels/io/exchange.cl. */
typedef struct tf_exchange {
    uint32_t row;
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch;
} tf_exchange;

/* A pass's part in a chain, or zeros. kernels/launch/chain.cl explains the fields. */
typedef struct tf_link {
    uint64_t chunk_slots;
    uint32_t chunk_tiles;
    uint64_t ring_steps[2]; /* By tf_end. */
    tf_caching caching[2];
    tf_exchange exchanges[2];
    uint32_t slot_bytes; /* That a slot gets from the others of its cluster. */
} tf_link;

typedef struct tf_pass {
    tf_shape shape;
    tf_kernel kernel;
    int stage_count;
    tf_stage stages[TF_MAX_STAGES];
    uint32_t slots;
    uint32_t slot_width;  /* Transforms in a slot. */
    uint32_t spare_cells; /* Where Rader's held-back elements start. */
    uint32_t tile_cells;
    uint64_t tasks;  /* In the staged family: work-items for each transform. */
    bool is_general; /* Its tables start with its description: see kernels/general/. */
    bool wide_indices;
    bool pins_values;
    int fine_bits;
    tf_table_place tables[TF_TABLE_COUNT];
    uint64_t table_length;
    uint64_t tabled_positions; /* The row length of TF_TABLE_STEP_ROOTS. */
    tf_link link;
} tf_pass;

/* Fills in the stages of `pass->shape` and `pass->kernel`. They depend on neither the work-group
 * size nor the transforms per group. Returns why the two do not go together, or NULL. */
const char *tf_pass_list_stages(tf_pass *pass);

/* Whether the first stage would read some elements of a strict input twice, or out of order. */
bool tf_shape_needs_relay_in(const tf_shape *shape);

/* After that, sizes the tile, without padding. Returns why the device cannot hold it, or NULL. */
const char *tf_pass_fit(tf_pass *pass, const tf_facts *facts);

/* A bound on the turns of all loops that a work-item goes through for one tile. It does not
 * hold for a general kernel. */
uint64_t tf_tile_loop_turns(const tf_pass *pass);

/* The stages, the tile, the padding and the tables. For a staged shape, `kernel` is NULL or any
 * general one, which makes that pass general too. */
tunefft_status tf_pass_create(const tf_shape *shape, const tf_kernel *kernel, const tf_facts *facts,
                              tf_pass *pass);

static inline uint32_t tf_pass_cell_bytes(const tf_pass *pass)
{
    return 2 * (uint32_t)tf_scalar_bytes(pass->shape.precision) * pass->kernel.lanes;
}

/* How many values of k a stage has, and how many twiddles its table holds for each. */
uint32_t tf_stage_used_span(const tf_stage *stage);
uint32_t tf_stage_twiddle_rows(const tf_stage *stage, const tf_kernel *kernel);

/* The work-items of a GPU read one row of twiddles together. A CPU reads all rows for one k. */
typedef struct tf_twiddle_steps {
    uint32_t k, row;
} tf_twiddle_steps;

tf_twiddle_steps tf_stage_twiddle_steps(const tf_stage *stage, const tf_kernel *kernel);

/* How many points of one side follow each other in memory without a gap. */
uint64_t tf_pass_run_points(const tf_pass *pass, tf_end end);

/* The stage that twists, in a pass that has one. */
const tf_stage *tf_pass_twisting_stage(const tf_pass *pass);

/* The step in `position` from one lane to the next. */
uint64_t tf_pass_lane_weight(const tf_pass *pass);

uint64_t tf_pass_tile_count(const tf_pass *pass, uint64_t batch);

/* Appends a stage that only moves this many points. */
tf_stage *tf_pass_add_move(tf_pass *pass, uint64_t points);

/* The stage that reads or writes device memory. */
static inline const tf_stage *tf_pass_stage_at(const tf_pass *pass, tf_end end)
{
    return &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
}

static inline bool tf_side_is_local(const tf_pass *pass, tf_end end)
{
    return pass->link.caching[end] == TF_CACHING_LOCAL;
}

static inline unsigned tf_relay_flag(tf_end end)
{
    return end == TF_INPUT ? TF_RELAY_IN : TF_RELAY_OUT;
}

static inline bool tf_stage_has_pairs(const tf_stage *stage)
{
    return stage->untangles || stage->tangles;
}

#endif
