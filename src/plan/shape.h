/* A shape says what one pass must compute and where its data lies, but not how. The planner hands
 * each algorithm its job as a shape, and the algorithm derives its passes from that. */
#ifndef TF_PLAN_SHAPE_H
#define TF_PLAN_SHAPE_H

#include "base/host_fft.h"
#include "plan/recipe.h"
#include "problem/problem.h"

enum { TF_MAX_FUSED_AXES = 3, TF_MAX_LOOPS = TF_MAX_AXES + TF_MAX_FACTORS };

/* Scratch has two regions: WORK holds data between steps, TEMP between the passes of one step. In
 * place, both sides are OUTPUT. */
typedef enum tf_buffer {
    TF_BUFFER_INPUT,
    TF_BUFFER_OUTPUT,
    TF_BUFFER_WORK,
    TF_BUFFER_TEMP
} tf_buffer;

/* The elements that a job transforms along its one axis may be made up from those in memory. The
 * shape's strides along that axis are then nominal: they count made-up elements, `step` each. */
typedef struct tf_view {
    tf_view_kind kind;
    bool is_sine;
    bool is_orthogonal;
    uint64_t length; /* Of the row, before pruning. */
    int64_t stride;  /* In memory. */
    int64_t step;
    tf_held held;
    bool is_loose; /* The kernel gets what is held as an argument, and so serves many lengths. */
    /* If `block` is not 0, the made-up row is blocks of that length. They start `hop` apart, and
     * the first one `lead` before the row in memory. */
    uint64_t block, hop, lead;
} tf_view;

/* The elements of its row that are in memory. */
static inline uint64_t tf_view_stored(const tf_view *view)
{
    return view->held.length ? view->held.length : view->length;
}

/* kernels/io/element.cl explains the fields. */
typedef struct tf_side {
    tf_buffer buffer;
    /* Outside scratch, the side of the problem whose offset it has. In place the two name one byte,
     * but count to it in scalars that may differ in size. */
    tf_end origin;
    tf_format format;
    bool planar; /* TF_FORMAT_SEPARATE: the imaginary parts are in the caller's second plane, */
    int64_t imag_shift; /* or else this many scalars after the real parts. */
    bool is_paired;     /* Its complex numbers are pairs of real elements. */
    uint64_t bound;
    uint64_t fold;
    uint64_t fold_period;
    int64_t fold_stride;
    tf_storage storage;
    uint64_t box; /* In TF_STORAGE_LISTED, the elements of one entry of the batch. */
    tf_view view;
} tf_side;

/* Where an operator finds the user's filter or factor, in its elements: the `weight` of each loop
 * and the `step` of the axis are its strides. */
typedef struct tf_filter {
    uint64_t points; /* That one entry of the batch spans. 0 if the pass has no filter. */
    uint64_t step;
    uint64_t distance; /* From one entry's to the next. */
    tf_factor factor;
    tf_held held;  /* Along the axis, */
    uint64_t bins; /* of this many. */
    /* In a convolution: the points of the transform that gives its spectrum, and what the problem
     * says of blocks. */
    uint64_t transform_points;
    bool may_use_blocks;
    uint64_t taps_before, taps_after;
} tf_filter;

/* An axis that the pass repeats over: see kernels/io/location.cl. */
typedef struct tf_loop {
    tf_axis axis;
    uint64_t weight;
    bool per_batch; /* The length is multiplied by the batch of the launch. */
    bool is_digit;  /* Of the index along the job's axis. */
} tf_loop;

struct tf_shape;

/* What a pass does to each transform. An algorithm that needs its own defines it in its file. */
typedef struct tf_method {
    const char *name;
    tf_map maps[2];    /* By tf_end. */
    bool gathers_last; /* The output's map reads other points, and so needs a stage of its own. */
    bool keeps_zero;   /* Element 0 waits in a spare cell of the tile. */
    bool pads;         /* The butterflies work on the shape's `padded_length`. */
    /* A transform, the product with a filter's spectrum, and a second transform, which leaves the
     * conjugates of the result. It may do so on reals that are read and written in pairs. */
    bool convolves;
    bool has_pairs;
    /* Computes that spectrum, unless the user gives it, and the tables of a permuting map. With
     * several rows, the spectrum is even and has the form of tf_chirp_spectrum(). */
    tunefft_status (*make_filter)(const struct tf_shape *shape, tf_complex *spectrum,
                                  uint32_t *powers, uint32_t *logarithms);
    /* In the staged family: the work-items for each transform of this length. */
    uint64_t (*count_tasks)(uint64_t length);
    bool repeats_per_bit; /* It is launched once for each bit of the length. */
    bool only_scales;
} tf_method;

extern const tf_method tf_dft;

typedef enum tf_twist { TF_TWIST_NONE, TF_TWIST_BEFORE, TF_TWIST_AFTER } tf_twist;

typedef struct tf_shape {
    tunefft_precision precision;
    tf_kind kind;
    const tf_method *method;
    tf_side sides[2]; /* By tf_end. */

    /* All strides count scalars. */
    int rank;
    tf_axis axes[TF_MAX_FUSED_AXES];
    int loop_count;
    tf_loop loops[TF_MAX_LOOPS];
    uint64_t batch; /* The largest of a launch. */

    tf_twist twist;
    uint64_t root_order; /* Of the twist, or of a staged pass's twiddles. */
    uint64_t point_weight;
    uint64_t chirp_length;
    int64_t chirp_shift; /* Not 0 if one side has only half of a spectrum: see bluestein.c. */
    uint64_t padded_length;
    tf_filter filter;

    bool is_first; /* It conjugates its input in an inverse transform. */
    bool is_last;  /* It scales its output. */
} tf_shape;

/* The passes of one step or of a whole plan. */
typedef struct tf_shapes {
    int count;
    tf_shape shapes[TF_MAX_PASSES];
    uint64_t temp_scalars; /* For each entry of the batch. */
} tf_shapes;

static inline tf_end tf_other_end(tf_end end)
{
    return end == TF_INPUT ? TF_OUTPUT : TF_INPUT;
}

static inline bool tf_shape_is_staged(const tf_shape *shape)
{
    return shape->method->count_tasks != NULL;
}

/* Scalars per element in one array of a side. */
static inline int64_t tf_side_width(const tf_side *side)
{
    return side->format == TF_FORMAT_INTERLEAVED || side->format == TF_FORMAT_ADJACENT ? 2 : 1;
}

/* Whether the side is an ordinary array, in which data may also rest between passes. */
static inline bool tf_side_is_plain(const tf_side *side)
{
    return side->storage == TF_STORAGE_FULL && side->view.kind == TF_VIEW_NONE;
}

/* Whether each of its elements must be touched exactly once. */
static inline bool tf_side_is_strict(const tf_side *side)
{
    return side->storage >= TF_STORAGE_CALLBACK;
}

/* Whether a job's passes can meet in its output, where the first moves each element into the place
 * of those that it comes from. In place, a view would have it overwrite others. */
static inline bool tf_shape_can_work_in_output(const tf_shape *job)
{
    const tf_side *input = &job->sides[TF_INPUT];
    return tf_side_is_plain(&job->sides[TF_OUTPUT]) &&
           (input->view.kind == TF_VIEW_NONE || input->buffer != job->sides[TF_OUTPUT].buffer);
}

static inline uint64_t tf_loop_length(const tf_loop *loop, uint64_t batch)
{
    return loop->axis.length * (loop->per_batch ? batch : 1);
}

/* ---- For algorithms ---- */

/* Gives `shape` one side of `from`, strides included. Both have the same axes and loops. */
void tf_shape_take_side(tf_shape *shape, tf_end end, const tf_shape *from, tf_end from_end);

/* Swaps input and output, and what goes with them. */
void tf_shape_reverse(tf_shape *shape);

/* Replaces one side by packed data in scratch, in which the first axis has `length` points. The
 * axes keep their order in memory, but the batch becomes the slowest. Returns the scalars that one
 * entry of the batch takes. The data is complex, except that a real side stays real in WORK. */
uint64_t tf_shape_move_to_scratch(tf_shape *shape, tf_end end, tf_buffer buffer, uint64_t length);

/* The complex numbers that a row of this many should take in scratch. A long one is padded to whole
 * cache lines, since half of a real transform's spectrum is a little more than a round number. */
uint64_t tf_aligned_row(uint64_t length, tunefft_precision precision);

/* Adds a loop over one digit of the first axis's index, worth `input_step` and `output_step`
 * points. Add all digits first; tf_shape_narrow_axis() then makes the axis the remaining digit. */
void tf_shape_add_digit(tf_shape *shape, uint64_t length, uint64_t input_step, uint64_t output_step,
                        uint64_t weight);
void tf_shape_narrow_axis(tf_shape *shape, uint64_t length, uint64_t input_step,
                          uint64_t output_step);

/* Treats each real side, of even length, as half as many complex numbers: see math/real.cl. */
void tf_shape_pair_reals(tf_shape *shape);

/* Makes loops `first` to `first + count - 1` the transformed axes. */
void tf_shape_choose_axes(tf_shape *shape, int first, int count);

/* Gives the filter of a convolution along one axis this many bins. */
void tf_shape_pack_filter(tf_shape *shape, uint64_t bins);

/* Turns a real job into a complex one that reads or writes only half of the spectrum. */
void tf_shape_promote_reals(tf_shape *shape);

/* Appends a copy, with its loops sorted innermost first and merged. False if there is no room. */
bool tf_shapes_add(tf_shapes *shapes, const tf_shape *shape);

/* ---- For everyone else ---- */

/* Whether a real side is read or written in pairs, so that the pass must tangle or untangle. */
bool tf_shape_is_paired(const tf_shape *shape);

/* The length that the butterflies of an axis must add up to. */
uint64_t tf_shape_fft_length(const tf_shape *shape, int axis);

/* The elements on one side of Bluestein's convolution that are no padding. */
static inline uint64_t tf_shape_chirp_points(const tf_shape *shape, tf_end end)
{
    const bool is_halved = end == TF_INPUT ? shape->chirp_shift < 0 : shape->chirp_shift > 0;
    return is_halved ? shape->chirp_length / 2 + 1 : shape->chirp_length;
}

/* The points of one transform in one side's memory, along one axis and in all. */
uint64_t tf_shape_side_length(const tf_shape *shape, int axis, tf_end end);
uint64_t tf_shape_side_points(const tf_shape *shape, tf_end end);

/* Whether neighbouring transforms lie closer together than neighbouring points. */
bool tf_shape_has_columns(const tf_shape *shape, tf_end end);

/* A stride along the job's axis, or a loop's, as a kernel has it. With a view it counts elements.
 */
int64_t tf_side_stride(const tf_side *side, int64_t stride);
int64_t tf_loop_stride(const tf_shape *shape, int depth, tf_end end);

/* Whether the entries of the batch have gaps between them, or overlap. A kernel then gets their
 * distance as an argument, since a literal would gain nothing and would need a compile for each. */
bool tf_shape_has_loose_batch(const tf_shape *shape);

/* Whether a tile holds whole rows of a view whose points each go to two places far apart. */
bool tf_shape_scatters_row(const tf_shape *shape);

/* The slots that a launch needs, if each takes `width` neighbours of the innermost loop. */
uint64_t tf_shape_slot_count(const tf_shape *shape, uint64_t width, uint64_t batch);

/* One line for people, which is also complete enough to be the key of the pass's trials. */
void tf_shape_describe(const tf_shape *shape, tf_text *text);

#endif
