/* The text form of a canonical problem, which is its key in the store. */
#include "base/numbers.h"
#include "problem/problem_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const planar_words[] = {"-planarin", "-planarout"};
static const char *const half_words[] = {"-halfin", "-halfout"};
static const char *const length_words[] = {"-from", "-to", "-via"};

static void pack_operator(tf_problem *problem)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        uint64_t stride = 1;
        for (int axis = problem->rank - 1; axis >= 0; axis--) {
            problem->axes[axis].strides[end] = (int64_t)stride;
            stride *= tf_problem_length(problem, axis, end);
        }
        problem->axes[problem->rank].strides[end] = (int64_t)stride;
    }
}

static void prune_side(const tf_problem *problem, tf_end end, uint64_t *lengths,
                       tunefft_part *parts)
{
    for (int axis = 0; axis < problem->rank; axis++) {
        const tf_held *held = &problem->held[axis][end];
        lengths[axis] = held->length;
        parts[axis] = held->start < held->length ? TUNEFFT_PART_ENDS : TUNEFFT_PART_START;
    }
}

static bool pack_transform(const tf_problem *problem, tf_problem *packed)
{
    static const tunefft_kind kinds[] = {TUNEFFT_COMPLEX, TUNEFFT_REAL, TUNEFFT_REAL,
                                         TUNEFFT_HARTLEY};
    tunefft_problem user = {.kind = kinds[problem->kind],
                            .rank = (uint32_t)problem->rank,
                            .batch = tf_problem_batch(problem),
                            .placement = problem->in_place};
    for (int axis = 0; axis < problem->rank; axis++) {
        user.shape[axis] = problem->axes[axis].length;
    }
    const bool inverse = problem->kind == TF_C2R;
    prune_side(problem, inverse ? TF_OUTPUT : TF_INPUT, user.signal_lengths, user.signal_parts);
    prune_side(problem, inverse ? TF_INPUT : TF_OUTPUT, user.spectrum_lengths, user.spectrum_parts);
    return tf_problem_from_user(&user, inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD, packed) ==
           TUNEFFT_OK;
}

/* Only the axes of `packed` count. */
static bool pack(const tf_problem *problem, tf_problem *packed)
{
    if (problem->filtering == TF_NO_FILTER) {
        return pack_transform(problem, packed);
    }
    *packed = *problem;
    packed->axis_count = problem->rank + 1;
    pack_operator(packed);
    return true;
}

static bool has_default_strides(const tf_problem *problem)
{
    tf_problem packed;
    return pack(problem, &packed) && packed.axis_count == problem->axis_count &&
           memcmp(packed.axes, problem->axes, (size_t)packed.axis_count * sizeof(tf_axis)) == 0;
}

static void write_kind(const tf_problem *problem, tf_text *text)
{
    static const char *const names[] = {"c2c", "r2c", "c2r"};
    const tf_kind kind = tf_problem_first_kind(problem);
    if (tf_problem_convolves(problem)) {
        tf_text_add(text, "%s", kind == TF_R2C ? "rconv" : "conv");
    } else if (kind != TF_R2R) {
        tf_text_add(text, "%s", names[kind]);
    } else {
        bool is_mixed = false;
        for (int axis = 1; axis < problem->rank; axis++) {
            is_mixed = is_mixed || problem->axis_kinds[axis] != problem->axis_kinds[0];
        }
        for (int axis = 0; axis < (is_mixed ? problem->rank : 1); axis++) {
            tf_text_add(text, "%s%s", axis ? "." : "", tf_kind_names[problem->axis_kinds[axis]]);
        }
    }
}

static bool is_all_half(const tf_problem *problem)
{
    return problem->storage[TF_INPUT] == TF_STORAGE_F16 &&
           problem->storage[TF_OUTPUT] == TF_STORAGE_F16;
}

/* A convolution always names the lengths of its sides. An "e" marks one that is of both ends. */
static void write_lengths(const tf_problem *problem, tf_array array, tf_text *text)
{
    const bool is_named = tf_problem_is_pruned(problem, array) ||
                          (tf_problem_convolves(problem) && array != TF_MIDDLE);
    for (int axis = 0; is_named && axis < problem->rank; axis++) {
        const tf_held *held = &problem->held[axis][array];
        tf_text_add(text, "%s%" PRIu64 "%s", axis ? "x" : length_words[array],
                    tf_problem_length(problem, axis, array), held->start < held->length ? "e" : "");
    }
}

static void write_side(const tf_problem *problem, tf_end end, tf_text *text)
{
    const bool is_half_alone = problem->storage[end] == TF_STORAGE_F16 && !is_all_half(problem);
    tf_text_add(text, "%s%s", problem->planar[end] ? planar_words[end] : "",
                is_half_alone ? half_words[end] : "");
    write_lengths(problem, end, text);
}

static void write_layout(const tf_problem *problem, tf_text *text)
{
    for (int i = 0; i < problem->axis_count; i++) {
        const tf_axis *axis = &problem->axes[i];
        if (i == problem->axis_count - 1) {
            tf_text_add(text, "/b");
        } else {
            tf_text_add(text, "%c%" PRIu64, i ? '/' : '@', axis->length);
        }
        tf_text_add(text, ":%" PRId64 ":%" PRId64, axis->strides[TF_INPUT],
                    axis->strides[TF_OUTPUT]);
    }
}

static void write_transform(const tf_problem *problem, tf_text *text)
{
    write_kind(problem, text);
    tf_text_add(text, "-f%d",
                is_all_half(problem) ? 16 : 8 * (int)tf_scalar_bytes(problem->precision));
    for (int axis = 0; axis < problem->rank; axis++) {
        tf_text_add(text, "%c%" PRIu64, axis ? 'x' : '-', problem->axes[axis].length);
    }
}

bool tf_problem_write_key_out_of_place(const tf_problem *problem, tf_text *text)
{
    const bool has_half = problem->storage[TF_INPUT] == TF_STORAGE_F16 ||
                          problem->storage[TF_OUTPUT] == TF_STORAGE_F16;
    write_transform(problem, text);
    return problem->in_place && problem->filtering == TF_NO_FILTER && !problem->planar[TF_INPUT] &&
           !problem->planar[TF_OUTPUT] && has_half == is_all_half(problem) &&
           !tf_problem_is_pruned(problem, TF_INPUT) && !tf_problem_is_pruned(problem, TF_OUTPUT) &&
           has_default_strides(problem);
}

void tf_problem_write_key(const tf_problem *problem, tf_text *text)
{
    write_transform(problem, text);
    tf_text_add(text, "%s", problem->in_place ? "-inplace" : "");
    if (problem->factor) {
        tf_text_add(text, problem->factor == TUNEFFT_FACTOR_COMPLEX ? "-complexfactor" : "-factor");
        write_lengths(problem, TF_MIDDLE, text);
    }
    write_side(problem, TF_INPUT, text);
    write_side(problem, TF_OUTPUT, text);
    if (problem->filtering == TF_FILTER_PER_ENTRY && problem->factor != TUNEFFT_FACTOR_FUNCTION) {
        tf_text_add(text, "-each");
    }
    if (!has_default_strides(problem)) {
        write_layout(problem, text);
    }
}

static bool read_stride(const char **cursor, int64_t *stride)
{
    if (!tf_skip(cursor, ":")) {
        return false;
    }
    const bool negative = tf_skip(cursor, "-");
    uint64_t magnitude = 0;
    if (!tf_read_number(cursor, &magnitude) || magnitude > 8 * TF_MAX_ELEMENTS) {
        return false;
    }
    *stride = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

/* Replaces the default strides by those after the "@". */
static bool read_layout(const char **cursor, tf_problem *problem)
{
    for (int i = 0; i < TF_MAX_AXES; i++) {
        tf_axis axis = {1, {0, 0}};
        const bool is_batch = tf_skip(cursor, "b");
        if ((!is_batch && !tf_read_number(cursor, &axis.length)) || axis.length == 0 ||
            (i < problem->rank && (is_batch || axis.length != problem->axes[i].length)) ||
            !read_stride(cursor, &axis.strides[TF_INPUT]) ||
            !read_stride(cursor, &axis.strides[TF_OUTPUT])) {
            return false;
        }
        problem->axes[i] = axis;
        problem->axis_count = i + 1;
        if (is_batch || !tf_skip(cursor, "/")) {
            return is_batch;
        }
    }
    return false;
}

static bool read_lengths(const char **cursor, tf_array array, tf_problem *problem)
{
    const bool is_named = tf_skip(cursor, length_words[array]);
    for (int axis = 0; is_named && axis < problem->rank; axis++) {
        const uint64_t whole = tf_problem_whole_length(problem, axis, array);
        uint64_t length = 0;
        if ((axis > 0 && !tf_skip(cursor, "x")) || !tf_read_number(cursor, &length) ||
            length == 0 || length > whole) {
            return false;
        }
        const bool at_ends = whole == problem->axes[axis].length &&
                             !tf_problem_convolves(problem) && tf_skip(cursor, "e");
        problem->held[axis][array] = tf_hold(length, whole, at_ends);
    }
    return true;
}

static bool read_side(const char **cursor, tf_end end, tf_problem *problem)
{
    problem->planar[end] = !tf_problem_convolves(problem) && !tf_end_is_real(problem->kind, end) &&
                           tf_skip(cursor, planar_words[end]);
    if (problem->precision == TUNEFFT_F32 && tf_skip(cursor, half_words[end])) {
        problem->storage[end] = TF_STORAGE_F16;
    }
    return read_lengths(cursor, end, problem);
}

/* Reads from after "-inplace" to the layout, and leaves the problem packed. */
static bool read_arrays(const char **cursor, bool convolves, tf_problem *problem)
{
    const tunefft_factor factor = convolves                           ? TUNEFFT_FACTOR_NONE
                                  : tf_skip(cursor, "-factor")        ? TUNEFFT_FACTOR_REAL
                                  : tf_skip(cursor, "-complexfactor") ? TUNEFFT_FACTOR_COMPLEX
                                                                      : TUNEFFT_FACTOR_NONE;
    if (convolves || factor) {
        tf_problem_turn_back(problem, factor);
        memset(problem->factor_strides, 0, sizeof problem->factor_strides);
        if (problem->rank > TF_MAX_OPERATOR_RANK ||
            (factor && !read_lengths(cursor, TF_MIDDLE, problem))) {
            return false;
        }
    }
    tf_problem packed;
    if (!read_side(cursor, TF_INPUT, problem) || !read_side(cursor, TF_OUTPUT, problem) ||
        !pack(problem, &packed)) {
        return false;
    }
    memcpy(problem->axes, packed.axes, sizeof packed.axes);
    if (problem->filtering != TF_NO_FILTER && tf_skip(cursor, "-each")) {
        problem->filtering = TF_FILTER_PER_ENTRY;
    }
    problem->may_use_blocks = convolves && problem->rank == 1 && !problem->in_place;
    return true;
}

/* The store compares keys as text, so a row under another spelling would never be found. */
static tunefft_status check_spelling(const char *key, size_t length, const tf_problem *problem)
{
    tf_text text = {0};
    char *canonical = NULL;
    tf_problem_write_key(problem, &text);
    TF_TRY(tf_text_finish(&text, &canonical));
    const tunefft_status status =
        strlen(canonical) == length && memcmp(canonical, key, length) == 0
            ? TUNEFFT_OK
            : TF_REFUSE("problem \"%.200s\" has the canonical form \"%s\"", key, canonical);
    free(canonical);
    return status;
}

tunefft_status tf_problem_read_key(const char *key, tf_problem *problem)
{
    const char *cursor = key;
    const bool is_real_convolution = tf_skip(&cursor, "rconv-");
    const bool convolves = is_real_convolution || tf_skip(&cursor, "conv-");
    tunefft_problem user = {0};
    const char *cause = convolves ? NULL : tf_read_kinds(&cursor, &user);
    cause = cause ? cause : tf_read_sizes(&cursor, &user);
    if (cause) {
        return tf_refuse_problem_text(key, cursor, cause);
    }
    TF_TRY(tf_problem_from_user(&user, user.directions, problem));
    problem->kind = is_real_convolution ? TF_R2C : problem->kind;
    const bool has_sides = read_arrays(&cursor, convolves, problem);
    const bool has_layout = !tf_skip(&cursor, "@") || read_layout(&cursor, problem);
    if (problem->factor) {
        tf_problem_pack_factor(problem);
    }
    const size_t length = (size_t)(cursor - key);
    if (!tf_skip(&cursor, "~gpu") && !tf_skip(&cursor, "~cpu") && !tf_skip(&cursor, "~general")) {
        tf_skip(&cursor, "~staged");
    }
    tf_skip(&cursor, "~capped");
    if (user.batch != 0 || !has_sides || !has_layout || *cursor ||
        !tf_problem_is_within_limits(problem)) {
        return TF_REFUSE("problem \"%.200s\" is not in the canonical form, which has no batch and "
                         "ends with its layout",
                         key);
    }
    return check_spelling(key, length, problem);
}
