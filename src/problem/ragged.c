/* Checks the rows of a ragged batch, and fills in their default layout. */
#include "problem/ragged.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SIGNAL, SPECTRUM };

static const char *const names[] = {"signal", "spectrum"};

static int side_at(const tf_ragged *ragged, tf_end end)
{
    return (end == TF_INPUT) == (ragged->direction == TUNEFFT_FORWARD) ? SIGNAL : SPECTRUM;
}

/* The elements of a row in memory. `with_room` includes what a real signal needs in place. */
static uint64_t elements_of(const tunefft_problem *user, int side, uint64_t length, bool with_room)
{
    if (user->kind != TUNEFFT_REAL) {
        return length;
    }
    const bool is_padded = with_room && user->placement == TUNEFFT_IN_PLACE;
    return side == SPECTRUM ? length / 2 + 1 : is_padded ? 2 * (length / 2 + 1) : length;
}

/* From a row's first element to behind its last. */
static uint64_t extent_of(const tf_ragged *ragged, tf_end end, const tf_row *row)
{
    const int side = side_at(ragged, end);
    const tunefft_problem *user = &ragged->user;
    const int64_t stride = side == SIGNAL ? user->signal_strides[0] : user->spectrum_strides[0];
    return (elements_of(user, side, row->length, false) - 1) * (uint64_t)stride + 1;
}

static tunefft_status place_rows(tf_ragged *ragged, tf_end end, const uint64_t *offsets)
{
    const int side = side_at(ragged, end);
    tunefft_problem *user = &ragged->user;
    int64_t *stride = side == SIGNAL ? user->signal_strides : user->spectrum_strides;
    int64_t *distance = side == SIGNAL ? &user->signal_distance : &user->spectrum_distance;
    if (*stride < 0 || *distance < 0) {
        return TF_REFUSE("%s_%s is negative, which a ragged batch does not allow", names[side],
                         *stride < 0 ? "strides[0]" : "distance");
    }
    *stride = *stride ? *stride : 1;
    uint64_t behind = 0;
    for (tf_row *row = ragged->rows; row < ragged->rows + ragged->count; row++) {
        const uint64_t room =
            tf_multiply(elements_of(user, side, row->length, true), (uint64_t)*stride);
        row->offsets[end] = offsets ? offsets[row->number] : behind;
        behind = tf_max(behind, tf_add(row->offsets[end], room));
    }
    *distance = *distance ? *distance : (int64_t)tf_min(behind, TF_MAX_ELEMENTS);
    const uint64_t last_entry = tf_multiply(tf_max(user->batch, 1) - 1, (uint64_t)*distance);
    return tf_add(behind, last_entry) > TF_MAX_ELEMENTS
               ? TF_REFUSE("%s_offsets, lengths and batch overflow the limit of 2^48 elements",
                           names[side])
               : TUNEFFT_OK;
}

static int by_output(const void *a, const void *b)
{
    const uint64_t left = ((const tf_row *)a)->offsets[TF_OUTPUT];
    const uint64_t right = ((const tf_row *)b)->offsets[TF_OUTPUT];
    return (left > right) - (left < right);
}

static int by_falling_length(const void *a, const void *b)
{
    const uint64_t left = ((const tf_row *)a)->length;
    const uint64_t right = ((const tf_row *)b)->length;
    return left == right ? by_output(a, b) : left < right ? 1 : -1;
}

/* In scalars, and in place on whichever side reaches further. */
static uint64_t written_end(const tf_ragged *ragged, const tf_row *row)
{
    uint64_t scalars = 0;
    for (tf_end end = ragged->whole.in_place ? TF_INPUT : TF_OUTPUT; end <= TF_OUTPUT; end++) {
        scalars = tf_max(scalars, (row->offsets[end] + extent_of(ragged, end, row)) *
                                      (uint64_t)tf_problem_width(&ragged->whole, end));
    }
    return scalars;
}

static tunefft_status check_apart(tf_ragged *ragged)
{
    const tf_problem *whole = &ragged->whole;
    const tf_row *rows = ragged->rows;
    const uint64_t input_width = (uint64_t)tf_problem_width(whole, TF_INPUT);
    const uint64_t width = (uint64_t)tf_problem_width(whole, TF_OUTPUT);
    const uint64_t distance = (uint64_t)whole->axes[1].strides[TF_OUTPUT] * width;
    if (whole->in_place && tf_problem_batch(whole) > 1 &&
        (uint64_t)whole->axes[1].strides[TF_INPUT] * input_width != distance) {
        return TF_REFUSE("signal_distance and spectrum_distance must be the same bytes in place");
    }
    qsort(ragged->rows, ragged->count, sizeof *rows, by_output);
    const uint64_t span =
        written_end(ragged, &rows[ragged->count - 1]) - rows->offsets[TF_OUTPUT] * width;
    const uint64_t entries = distance >= span ? 0 : (tf_problem_batch(whole) - 1) * distance;
    for (const tf_row *row = rows; row < rows + ragged->count; row++) {
        const uint64_t start = row->offsets[TF_OUTPUT] * width;
        if (whole->in_place && row->offsets[TF_INPUT] * input_width != start) {
            return TF_REFUSE("signal_offsets[%" PRIu64 "] and spectrum_offsets[%" PRIu64
                             "] must name the same byte in place",
                             row->number, row->number);
        }
        if (row > rows && written_end(ragged, row - 1) + entries > start) {
            return TF_REFUSE("%s_offsets: row %" PRIu64 "%s reaches into row %" PRIu64,
                             names[side_at(ragged, TF_OUTPUT)], row[-1].number,
                             entries ? ", with its batch," : "", row->number);
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_ragged_get_row(const tf_ragged *ragged, const tf_row *row, tf_problem *problem,
                                 double *scale)
{
    tunefft_problem user = ragged->user;
    user.shape[0] = row->length;
    const tunefft_status status = tf_problem_from_user(&user, ragged->direction, problem);
    if (status != TUNEFFT_OK) {
        return TF_FAIL_IN(status, "row %" PRIu64, row->number);
    }
    *scale = tf_scales_of(&user, problem, ragged->direction).output;
    return TUNEFFT_OK;
}

tunefft_status tf_ragged_from_user(const tunefft_problem *user, tunefft_direction direction,
                                   uint64_t count, const uint64_t *lengths,
                                   const uint64_t *const *offsets, tf_ragged *ragged)
{
    *ragged = (tf_ragged){*user, direction, .count = count};
    if (user->rank != 1 || user->shape[0] != 0) {
        return TF_REFUSE("rank must be 1 and shape[0] must be 0, since the rows give the lengths");
    }
    ragged->rows = calloc(count, sizeof *ragged->rows);
    if (!ragged->rows) {
        return TF_OUT_OF_MEMORY();
    }
    for (uint64_t i = 0; i < count; i++) {
        ragged->rows[i] = (tf_row){lengths[i], .number = i};
        if (lengths[i] == 0 || lengths[i] > TF_MAX_ELEMENTS) {
            return TF_REFUSE("lengths[%" PRIu64 "] is %" PRIu64 "; a length must be 1 to 2^48", i,
                             lengths[i]);
        }
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        TF_TRY(place_rows(ragged, end, offsets[side_at(ragged, end)]));
    }
    tf_problem *whole = &ragged->whole;
    double scale = 0;
    TF_TRY(tf_ragged_get_row(ragged, ragged->rows, whole, &scale));
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        whole->axes[0].strides[end] = 1;
        for (const tf_row *row = ragged->rows; row < ragged->rows + count; row++) {
            whole->ragged_spans[end] =
                tf_max(whole->ragged_spans[end], row->offsets[end] + extent_of(ragged, end, row));
        }
    }
    TF_TRY(check_apart(ragged));
    qsort(ragged->rows, count, sizeof *ragged->rows, by_falling_length);
    return TUNEFFT_OK;
}
