/* A problem in canonical form: one direction of what the user asked for. Equal requests give equal
 * problems, however they were written. */
#ifndef TF_PROBLEM_PROBLEM_H
#define TF_PROBLEM_PROBLEM_H

#include "base/text.h"
#include "kernels/shared.h"

/* The shape's axes and the batch. */
_Static_assert(TF_MAX_AXES == TUNEFFT_MAX_RANK + 1, "the batch is one more axis");

/* The most elements that a problem, or the span of one of its sides, can have. */
#define TF_MAX_ELEMENTS ((uint64_t)1 << 48U)

/* The size of a tunefft_problem in release 1.0. */
#define TF_FIRST_PROBLEM_BYTES offsetof(tunefft_problem, signal_lengths)

typedef enum tf_kind { TF_C2C, TF_R2C, TF_C2R, TF_R2R } tf_kind;

typedef enum tf_end { TF_INPUT, TF_OUTPUT } tf_end;

typedef struct tf_axis {
    uint64_t length;    /* On the real side, if the axis is halved. */
    int64_t strides[2]; /* By tf_end. */
} tf_axis;

/* The elements of an axis that a pruned array holds: `start` of them from the start of the axis,
 * and the rest from its far end. Both are 0 if it holds all. */
typedef struct tf_held {
    uint64_t length;
    uint64_t start;
} tf_held;

/* A tf_end, or TF_MIDDLE for the data that an operator multiplies. */
typedef unsigned tf_array;
enum { TF_MIDDLE = 2, TF_ARRAY_COUNT };

enum { TF_MAX_OPERATOR_RANK = TUNEFFT_MAX_CONVOLUTION_RANK };

typedef enum tf_filtering { TF_NO_FILTER, TF_ONE_FILTER, TF_FILTER_PER_ENTRY } tf_filtering;

typedef struct tf_problem {
    tf_kind kind;
    tunefft_precision precision;
    bool in_place;
    bool may_overwrite; /* Its input, out of place. */
    bool planar[2];     /* By tf_end. */
    /* First `rank` transformed axes, slowest first, but a halved axis last. Then the batch axes,
     * fastest first, but last the one whose length may shrink at launch: "the batch". Other axes of
     * length 1 are dropped, except the only transformed one or a halved one. Strides count
     * elements. */
    int rank;
    int axis_count;
    tf_axis axes[TF_MAX_AXES];

    tf_storage storage[2];              /* By tf_end. */
    uint32_t callback_element_bytes[2]; /* Likewise. 0 if it is not known. */

    /* A transform of kind TF_R2R keeps all its axes, in the user's order. */
    tunefft_kind axis_kinds[TUNEFFT_MAX_RANK];
    bool is_orthogonal;

    tf_held held[TUNEFFT_MAX_RANK][TF_ARRAY_COUNT];
    /* A side of TF_STORAGE_LISTED has the strides of a packed box around the user's columns. In
     * memory it is this many coefficients for each entry of the batch, at this distance. */
    uint64_t listed_count;
    int64_t listed_distance;

    /* With a filter, the problem is an operator: a transform of `first_kind`, a product, and the
     * way back. Its `kind` then only says whether its sides are real. */
    tf_filtering filtering;
    tf_kind first_kind;
    tunefft_factor factor; /* Without one it is a convolution, whose filter we lay out ourselves. */
    int64_t factor_strides[TF_MAX_AXES];
    /* A linear convolution of one axis may be done in overlapping blocks. An output then depends on
     * only so many inputs before and after its own place. */
    bool may_use_blocks;
    uint64_t taps_before, taps_after;

    /* Not 0 if the one axis stands for all rows of a ragged batch: its length on each side. */
    uint64_t ragged_spans[2];
} tf_problem;

/* Where the taps of the user's filter belong in that circular convolution: see
 * kernels/callbacks/filter.cl. */
typedef struct tf_taps {
    tunefft_convolution_operation operation;
    bool is_circular;
    uint64_t lengths[TUNEFFT_MAX_CONVOLUTION_RANK];
    uint64_t shifts[TUNEFFT_MAX_CONVOLUTION_RANK];
} tf_taps;

/* Validates the user's description and brings one direction of it into canonical form. */
tunefft_status tf_problem_from_user(const tunefft_problem *user, tunefft_direction direction,
                                    tf_problem *problem);

/* The factors on the data in the middle of an operator, and on the output. */
typedef struct tf_scales {
    double middle;
    double output;
} tf_scales;

tf_scales tf_scales_of(const tunefft_problem *user, const tf_problem *problem,
                       tunefft_direction direction);

/* Makes a transform the first half of an operator. Its output becomes the middle. */
void tf_problem_turn_back(tf_problem *problem, tunefft_factor factor);

/* Gives an operator a packed array as its factor: one for all transforms, or one for each. */
void tf_problem_pack_factor(tf_problem *problem);

/* For each element of the box around the user's columns, its place among their coefficients, or -1.
 * The first two entries hold the batch's distance, as one int64_t. The caller frees the table. */
tunefft_status tf_list_columns(const tunefft_problem *user, const tf_problem *problem,
                               int32_t **table, size_t *bytes);

/* One of the user's arrays, as far as a callback needs it to find an element's coordinates. */
typedef struct tf_grid_axis {
    int number; /* The user's, or -1 for the batch. */
    int64_t stride;
    uint64_t length;
    uint64_t first_negative, period; /* A wavenumber is the coordinate, from here on less this. */
} tf_grid_axis;

typedef struct tf_grid {
    int count;
    tf_grid_axis axes[TF_MAX_AXES]; /* The longest stride first, and none of length 1. */
    bool is_nested;                 /* Each stride steps over all that the later ones reach. */
    uint64_t span;
} tf_grid;

/* The description must have passed tf_problem_from_user(). */
tf_grid tf_grid_of(const tunefft_problem *user, bool is_signal);

/* Like tf_problem_from_user(), for a convolution. `output_shape` gets the lengths of all the user's
 * axes. */
tunefft_status tf_problem_from_convolution(const tunefft_convolution *user, tf_problem *problem,
                                           tf_taps *taps, uint64_t *output_shape);

/* Refuses a layout in which two output elements share an address. */
tunefft_status tf_problem_check_overlap(const tf_problem *problem, const char *strides_name);

/* Whether two input elements may share one, which is allowed. */
bool tf_problem_input_overlaps(const tf_problem *problem);

/* Whether the planes of a planar output stay clear of each other, `distance` scalars apart. */
bool tf_problem_planes_are_apart(const tf_problem *problem, uint64_t distance);

bool tf_problem_equals(const tf_problem *a, const tf_problem *b);

/* Numbers that describe a problem. */

static inline size_t tf_scalar_bytes(tunefft_precision precision)
{
    return precision == TUNEFFT_F64 ? 8 : 4;
}

static inline bool tf_end_is_real(tf_kind kind, tf_end end)
{
    return kind == TF_R2R || kind == (end == TF_INPUT ? TF_R2C : TF_C2R);
}

static inline bool tf_kind_is_halved(tf_kind kind)
{
    return kind == TF_R2C || kind == TF_C2R;
}

static inline bool tf_problem_convolves(const tf_problem *problem)
{
    return problem->filtering != TF_NO_FILTER && problem->factor == TUNEFFT_FACTOR_NONE;
}

static inline tf_kind tf_problem_first_kind(const tf_problem *problem)
{
    return problem->filtering != TF_NO_FILTER ? problem->first_kind : problem->kind;
}

/* The real-to-real kind that undoes this one. */
tunefft_kind tf_inverse_kind(tunefft_kind kind);

static inline uint64_t tf_problem_batch(const tf_problem *problem)
{
    return problem->axes[problem->axis_count - 1].length;
}

/* Scalars per element in one buffer of that side: 2 if it is interleaved, else 1. */
int tf_problem_width(const tf_problem *problem, tf_end end);

/* The bytes of an element in one buffer of that side, or 0 if only a callback knows. */
uint64_t tf_problem_element_bytes(const tf_problem *problem, tf_end end);

/* Whether a number has the same size on both sides, so that they can take each other's places. */
bool tf_problem_has_equal_scalars(const tf_problem *problem);

/* An axis's length in an array: before pruning, and as it is. */
uint64_t tf_problem_whole_length(const tf_problem *problem, int axis, tf_array array);
uint64_t tf_problem_length(const tf_problem *problem, int axis, tf_array array);

bool tf_problem_is_pruned(const tf_problem *problem, tf_array array);

/* The first `length` of `whole` elements, or as many from both ends. */
tf_held tf_hold(uint64_t length, uint64_t whole, bool at_ends);

/* The elements that an operator's factor spans, and the bytes, which are 0 unless it is an array.
 */
uint64_t tf_problem_factor_span(const tf_problem *problem);
uint64_t tf_problem_factor_bytes(const tf_problem *problem);

/* The points of one transform. */
uint64_t tf_problem_points(const tf_problem *problem);

/* The length of the Fourier transform that a real-to-real one of this length is a part of. */
uint64_t tf_logical_length(tunefft_kind kind, uint64_t length);

/* The product of those over the transformed axes: the N of the normalisation. */
uint64_t tf_problem_logical_points(const tf_problem *problem);

/* The bytes of one side's elements, in all planes, without gaps and in full precision. */
uint64_t tf_problem_data_bytes(const tf_problem *problem, tf_end end);

/* How far one side reaches below and above the element whose indices are all zero, in elements. */
typedef struct tf_reach {
    uint64_t below;
    uint64_t above;
} tf_reach;

tf_reach tf_problem_reach(const tf_problem *problem, tf_end end);

/* The bytes from one side's lowest element to the end of its highest, in one plane. 0 if only
 * a callback knows. */
uint64_t tf_problem_span_bytes(const tf_problem *problem, tf_end end);

/* Whether its bytes are few enough that the planner's arithmetic cannot overflow. That is so for
 * every problem that comes from a user's description. */
bool tf_problem_is_within_limits(const tf_problem *problem);

/* Problems of one class are so alike in size that they share a recipe. Each class is a factor of 4
 * in bytes, from under 64 KiB to 64 MiB and more. */
int tf_problem_batch_class(const tf_problem *problem);

/* The text form, which leaves out the batch and callbacks: "c2c-f32-64x64". A layout that is not
 * the default one follows as "@LENGTH:INPUT_STRIDE:OUTPUT_STRIDE/...", with "b" for the batch's
 * length. docs/reference/store.md has the whole form. */
void tf_problem_write_key(const tf_problem *problem, tf_text *text);

/* The key of the same problem out of place. False unless it is in place, packed and no more. */
bool tf_problem_write_key_out_of_place(const tf_problem *problem, tf_text *text);

/* The reverse, for a batch of 1. It passes over the endings of the tuner's keys, and refuses any
 * other spelling. */
tunefft_status tf_problem_read_key(const char *key, tf_problem *problem);

/* The user's text form: see tunefft_problem_parse(). */
tunefft_status tf_problem_parse(const char *text, tunefft_problem *user);

#endif
