/* The two text forms of a problem: the one that users type, and the key of the store. */
#include "base/numbers.h"
#include "problem/problem.h"

#include <inttypes.h>

static const char *const kind_names[] = {"c2c", "r2c", "c2r"};
static const char *const precision_names[] = {"f32", "f64"};

static int read_choice(const char **cursor, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        if (tf_skip(cursor, names[i])) {
            return tf_skip(cursor, "-") ? i : -1;
        }
    }
    return -1;
}

/* Reads KIND-PRECISION-SHAPE[-bBATCH][-inplace]. Returns what it expected and missed, or NULL. */
static const char *read_description(const char **cursor, tunefft_problem *user)
{
    static const tunefft_direction directions[] = {TUNEFFT_BOTH_DIRECTIONS, TUNEFFT_FORWARD,
                                                   TUNEFFT_INVERSE};
    const int kind = read_choice(cursor, kind_names, TF_COUNT(kind_names));
    if (kind < 0) {
        return "the kind must be c2c, r2c or c2r";
    }
    const int precision = read_choice(cursor, precision_names, TF_COUNT(precision_names));
    if (precision < 0) {
        return "the precision must be f32 or f64";
    }
    *user = (tunefft_problem){.struct_size = sizeof *user,
                              .kind = kind == TF_C2C ? TUNEFFT_COMPLEX : TUNEFFT_REAL,
                              .precision = (tunefft_precision)precision,
                              .directions = directions[kind]};
    do {
        if (user->rank == TUNEFFT_MAX_RANK) {
            return "the shape can have at most 8 axes";
        }
        if (!tf_read_number(cursor, &user->shape[user->rank]) || user->shape[user->rank++] == 0) {
            return "each length of the shape must be a number from 1 to 2^48";
        }
    } while (tf_skip(cursor, "x"));
    if (tf_skip(cursor, "-b") && (!tf_read_number(cursor, &user->batch) || user->batch == 0)) {
        return "the batch must be a number from 1 to 2^48";
    }
    if (tf_skip(cursor, "-inplace")) {
        user->placement = TUNEFFT_IN_PLACE;
    }
    return NULL;
}

static tunefft_status refuse_text(const char *text, const char *cause)
{
    return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                   "problem \"%.200s\": %s (the form is KIND-PRECISION-SHAPE[-bBATCH][-inplace], "
                   "as in c2c-f32-64x64-b256)",
                   text, cause);
}

tunefft_status tf_problem_parse(const char *text, tunefft_problem *user)
{
    const char *cursor = text;
    const char *cause = read_description(&cursor, user);
    if (!cause && *cursor) {
        cause = "there is more after its end";
    }
    return cause ? refuse_text(text, cause) : TUNEFFT_OK;
}

static tunefft_direction direction_of(tf_kind kind)
{
    return kind == TF_C2R ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
}

static bool has_default_strides(const tf_problem *problem)
{
    tunefft_problem user = {.kind = problem->kind == TF_C2C ? TUNEFFT_COMPLEX : TUNEFFT_REAL,
                            .precision = problem->precision,
                            .rank = (uint32_t)problem->rank,
                            .batch = tf_problem_batch(problem),
                            .placement = problem->in_place};
    for (int axis = 0; axis < problem->rank; axis++) {
        user.shape[axis] = problem->axes[axis].length;
    }
    tf_problem packed;
    if (tf_problem_from_user(&user, direction_of(problem->kind), &packed) != TUNEFFT_OK) {
        return false;
    }
    packed.planar[TF_INPUT] = problem->planar[TF_INPUT];
    packed.planar[TF_OUTPUT] = problem->planar[TF_OUTPUT];
    return tf_problem_equals(problem, &packed);
}

void tf_problem_write_key(const tf_problem *problem, tf_text *text)
{
    tf_text_add(text, "%s-%s", kind_names[problem->kind], precision_names[problem->precision]);
    for (int axis = 0; axis < problem->rank; axis++) {
        tf_text_add(text, "%c%" PRIu64, axis ? 'x' : '-', problem->axes[axis].length);
    }
    tf_text_add(text, "%s%s%s", problem->in_place ? "-inplace" : "",
                problem->planar[TF_INPUT] ? "-planarin" : "",
                problem->planar[TF_OUTPUT] ? "-planarout" : "");
    if (has_default_strides(problem)) {
        return;
    }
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

static bool is_within_limits(const tf_problem *problem)
{
    const uint64_t limit = 16 * TF_MAX_ELEMENTS;
    return tf_problem_data_bytes(problem, TF_INPUT) <= limit &&
           tf_problem_span_bytes(problem, TF_INPUT) <= limit &&
           tf_problem_span_bytes(problem, TF_OUTPUT) <= limit;
}

tunefft_status tf_problem_read_key(const char *key, tf_problem *problem)
{
    tunefft_problem user;
    const char *cursor = key;
    const char *cause = read_description(&cursor, &user);
    if (cause) {
        return refuse_text(key, cause);
    }
    TF_TRY(tf_problem_from_user(&user, user.directions, problem));
    problem->planar[TF_INPUT] = problem->kind != TF_R2C && tf_skip(&cursor, "-planarin");
    problem->planar[TF_OUTPUT] = problem->kind != TF_C2R && tf_skip(&cursor, "-planarout");
    const bool has_layout = !tf_skip(&cursor, "@") || read_layout(&cursor, problem);
    if (!tf_skip(&cursor, "~gpu") && !tf_skip(&cursor, "~cpu")) {
        tf_skip(&cursor, "~staged");
    }
    tf_skip(&cursor, "~capped");
    if (user.batch != 0 || !has_layout || *cursor || !is_within_limits(problem)) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                       "problem \"%.200s\" is not in the canonical form, which has no batch and "
                       "ends with its layout",
                       key);
    }
    return TUNEFFT_OK;
}
