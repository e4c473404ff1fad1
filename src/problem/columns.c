/* A spectrum that is a list of columns, such as the sphere of a plane-wave code. The passes see the
 * smallest pruned box around it, and a table says which coefficient each element of that box is.
 * The box of a sphere has a quarter more rows than it needs, but only in the shortest pass. */
#include "base/numbers.h"
#include "problem/arrays.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANK = 3, MAX_BOX_ELEMENTS = 1 << 30, HEADER_ENTRIES = 2 };

/* The index along an axis of a column's coefficient. */
static uint64_t index_of(const tunefft_problem *user, const tunefft_column *column, uint32_t axis,
                         uint64_t coefficient)
{
    const int64_t length = (int64_t)user->shape[axis];
    const int64_t first = (column->wavenumbers[axis] % length + length) % length;
    return ((uint64_t)first + (axis == user->rank - 1 ? coefficient : 0)) % (uint64_t)length;
}

static tunefft_status check_problem(const tunefft_problem *user)
{
    bool has_layout = user->spectrum_storage != TUNEFFT_STORAGE_FULL;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        has_layout |= user->spectrum_strides[axis] || user->spectrum_lengths[axis] ||
                      user->spectrum_parts[axis];
    }
    if (!user->columns || user->column_count == 0) {
        return TF_REFUSE("columns and column_count go together");
    }
    if (user->kind > TUNEFFT_REAL || user->rank > MAX_RANK ||
        tf_transformed_axes(user) != (1U << user->rank) - 1) {
        return TF_REFUSE("columns need a complex or real problem of up to 3 axes, all transformed");
    }
    if (has_layout) {
        return TF_REFUSE("columns are packed in full precision, so the spectrum can have no "
                         "strides, lengths, parts or storage");
    }
    if (user->factor ? user->directions != TUNEFFT_INVERSE : user->placement == TUNEFFT_IN_PLACE) {
        return TF_REFUSE(user->factor
                             ? "directions must be TUNEFFT_INVERSE in an operator on columns"
                             : "placement is in place, which columns allow only in an operator");
    }
    return TUNEFFT_OK;
}

/* Widens the box to one coefficient. */
static tunefft_status take_in(tunefft_problem *user, uint32_t number, uint64_t coefficient)
{
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const uint64_t index = index_of(user, &user->columns[number], axis, coefficient);
        const uint64_t whole = tf_user_whole_length(user, false, axis);
        const bool is_halved = user->kind == TUNEFFT_REAL && axis == user->rank - 1;
        if (index >= whole) {
            return TF_REFUSE("columns[%" PRIu32 "] leaves the wavenumbers 0 to %" PRIu64
                             " of the halved axis",
                             number, whole - 1);
        }
        const uint64_t needed = is_halved ? index + 1 : tf_min(2 * index + 1, 2 * (whole - index));
        user->spectrum_lengths[axis] = tf_max(user->spectrum_lengths[axis], needed);
    }
    return TUNEFFT_OK;
}

/* A column reaches furthest at one of its ends, or where it passes the middle of its axis. */
static tunefft_status take_in_column(tunefft_problem *user, uint32_t number)
{
    const tunefft_column *column = &user->columns[number];
    const uint64_t length = user->shape[user->rank - 1];
    const uint64_t middle = length / 2 + (user->kind == TUNEFFT_REAL);
    const uint64_t coefficients[] = {0, column->length - 1U,
                                     (middle + length - index_of(user, column, user->rank - 1, 0)) %
                                         length};
    for (int i = 0; i < TF_COUNT(coefficients); i++) {
        TF_TRY(coefficients[i] < column->length ? take_in(user, number, coefficients[i])
                                                : TUNEFFT_OK);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_box_columns(tunefft_problem *user, uint64_t *count)
{
    TF_TRY(check_problem(user));
    *count = 0;
    for (uint32_t i = 0; i < user->column_count; i++) {
        *count += user->columns[i].length;
        if (user->columns[i].length > user->shape[user->rank - 1] || *count > MAX_BOX_ELEMENTS) {
            return TF_REFUSE("columns[%" PRIu32
                             "] is longer than its axis, or ends after the limit "
                             "of 2^30 coefficients",
                             i);
        }
        TF_TRY(take_in_column(user, i));
    }
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        elements = tf_multiply(elements, user->spectrum_lengths[axis]);
    }
    if (*count == 0 || elements > MAX_BOX_ELEMENTS) {
        return TF_REFUSE("columns need a coefficient, and a box of at most 2^30 around them");
    }
    if (user->batch > 1 && user->spectrum_distance &&
        tf_magnitude(user->spectrum_distance) < *count) {
        return TF_REFUSE(
            "spectrum_distance is less than the %" PRIu64 " coefficients of the columns", *count);
    }
    user->spectrum_distance = 0;
    return TUNEFFT_OK;
}

static uint64_t place_in_box(const tunefft_problem *box, const tunefft_column *column,
                             uint64_t coefficient)
{
    uint64_t place = 0;
    for (uint32_t axis = 0; axis < box->rank; axis++) {
        const uint64_t index = index_of(box, column, axis, coefficient);
        const uint64_t length = box->spectrum_lengths[axis];
        const tf_held held = tf_user_held(box, false, axis);
        const bool is_far = held.length > 0 && index >= held.start;
        place = place * length + (is_far ? index + length - box->shape[axis] : index);
    }
    return place;
}

tunefft_status tf_list_columns(const tunefft_problem *user, const tf_problem *problem,
                               int32_t **table, size_t *bytes)
{
    tunefft_problem box = *user;
    uint64_t count = 0;
    TF_TRY(tf_box_columns(&box, &count));
    size_t elements = 1;
    for (uint32_t axis = 0; axis < box.rank; axis++) {
        elements *= box.spectrum_lengths[axis];
    }
    *bytes = (HEADER_ENTRIES + elements) * sizeof **table;
    *table = malloc(*bytes);
    if (!*table) {
        return TF_OUT_OF_MEMORY();
    }
    memset(*table, 0xFF, *bytes);
    memcpy(*table, &problem->listed_distance, sizeof problem->listed_distance);
    int32_t next = 0;
    for (uint32_t i = 0; i < box.column_count; i++) {
        for (uint64_t k = 0; k < box.columns[i].length; k++) {
            int32_t *entry = *table + HEADER_ENTRIES + place_in_box(&box, &box.columns[i], k);
            if (*entry >= 0) {
                return TF_REFUSE("columns[%" PRIu32 "] repeats a wavenumber of an earlier column",
                                 i);
            }
            *entry = next++;
        }
    }
    return TUNEFFT_OK;
}
