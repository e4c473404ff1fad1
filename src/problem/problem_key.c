/* The text form of a canonical problem, which is its key in the store. */
#include "base/numbers.h"
#include "problem/problem_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const planar_words[] = {"-planarin", "-planarout"};
static const char *const half_words[] = {"-halfin", "-halfout"};
static const char *const length_words[] = {"-from", "-to"};

/* A convolution's sides hold its data alone, without the padding. */
static void pack_convolution(tf_problem *problem)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        uint64_t stride = 1;
        for (int axis = problem->rank - 1; axis >= 0; axis--) {
            problem->axes[axis].strides[end] = (int64_t)stride;
            stride *= problem->data_lengths[axis][end];
        }
        problem->axes[problem->rank].strides[end] = (int64_t)stride;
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
    const tunefft_direction direction = problem->kind == TF_C2R ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    return tf_problem_from_user(&user, direction, packed) == TUNEFFT_OK;
}

static bool has_default_strides(const tf_problem *problem)
{
    tf_problem packed = *problem;
    if (problem->filtering != TF_NO_FILTER) {
        pack_convolution(&packed);
    } else if (!pack_transform(problem, &packed)) {
        return false;
    }
    return packed.axis_count == problem->axis_count &&
           memcmp(packed.axes, problem->axes, (size_t)packed.axis_count * sizeof(tf_axis)) == 0;
}

static void write_kind(const tf_problem *problem, tf_text *text)
{
    static const char *const names[] = {"c2c", "r2c", "c2r"};
    if (problem->filtering != TF_NO_FILTER) {
        tf_text_add(text, "%s", problem->kind == TF_R2R ? "rconv" : "conv");
    } else if (problem->kind != TF_R2R) {
        tf_text_add(text, "%s", names[problem->kind]);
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

static void write_side(const tf_problem *problem, tf_end end, tf_text *text)
{
    const bool is_half_alone = problem->storage[end] == TF_STORAGE_F16 && !is_all_half(problem);
    tf_text_add(text, "%s%s", problem->planar[end] ? planar_words[end] : "",
                is_half_alone ? half_words[end] : "");
    for (int axis = 0; problem->filtering != TF_NO_FILTER && axis < problem->rank; axis++) {
        tf_text_add(text, "%s%" PRIu64, axis ? "x" : length_words[end],
                    problem->data_lengths[axis][end]);
    }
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
           has_default_strides(problem);
}

void tf_problem_write_key(const tf_problem *problem, tf_text *text)
{
    write_transform(problem, text);
    tf_text_add(text, "%s", problem->in_place ? "-inplace" : "");
    write_side(problem, TF_INPUT, text);
    write_side(problem, TF_OUTPUT, text);
    tf_text_add(text, "%s", problem->filtering == TF_FILTER_PER_ENTRY ? "-each" : "");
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

static bool read_side(const char **cursor, tf_end end, tf_problem *problem)
{
    problem->planar[end] = problem->filtering == TF_NO_FILTER &&
                           !tf_end_is_real(problem->kind, end) &&
                           tf_skip(cursor, planar_words[end]);
    if (problem->precision == TUNEFFT_F32 && tf_skip(cursor, half_words[end])) {
        problem->storage[end] = TF_STORAGE_F16;
    }
    for (int axis = 0; problem->filtering != TF_NO_FILTER && axis < problem->rank; axis++) {
        uint64_t length = 0;
        if (axis == TUNEFFT_MAX_CONVOLUTION_RANK ||
            !tf_skip(cursor, axis ? "x" : length_words[end]) || !tf_read_number(cursor, &length) ||
            length == 0 || length > problem->axes[axis].length) {
            return false;
        }
        problem->data_lengths[axis][end] = length;
    }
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
    if (convolves) {
        problem->kind = is_real_convolution ? TF_R2R : TF_C2C;
        problem->filtering = TF_ONE_FILTER;
    }
    const bool has_sides =
        read_side(&cursor, TF_INPUT, problem) && read_side(&cursor, TF_OUTPUT, problem);
    if (convolves && has_sides) {
        pack_convolution(problem);
    }
    if (convolves && tf_skip(&cursor, "-each")) {
        problem->filtering = TF_FILTER_PER_ENTRY;
    }
    const bool has_layout = !tf_skip(&cursor, "@") || read_layout(&cursor, problem);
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
