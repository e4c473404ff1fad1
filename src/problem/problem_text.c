/* The text form of a problem that users type. The store's keys start with it. */
#include "problem/problem_text.h"

#include "base/numbers.h"

const char *const tf_kind_names[] = {"c2c",  "r2c",  "dct1", "dct2", "dct3", "dct4", "dst1",
                                     "dst2", "dst3", "dst4", "dht",  "r2hc", "hc2r"};

static const char multiplication_sign[] = "\xC3\x97"; /* In UTF-8. */

/* As tf_skip(), in either case. The locale has no say, since Turkish has other pairs for I. */
static bool skip(const char **cursor, const char *word)
{
    const char *next = *cursor;
    for (; *word; word++, next++) {
        if (*next != *word && !(*next >= 'A' && *next <= 'Z' && *next - 'A' + 'a' == *word)) {
            return false;
        }
    }
    *cursor = next;
    return true;
}

/* Stays before a number that it refuses, so that the message can point there. */
static bool read_count(const char **cursor, uint64_t *count)
{
    const char *end = *cursor;
    if (!tf_read_number(&end, count) || *count == 0) {
        return false;
    }
    *cursor = end;
    return true;
}

static bool read_kind(const char **cursor, tunefft_kind *kind)
{
    for (int i = 0; i < TF_COUNT(tf_kind_names); i++) {
        if (skip(cursor, tf_kind_names[i])) {
            *kind = (tunefft_kind)i;
            return true;
        }
    }
    return false;
}

const char *tf_read_kinds(const char **cursor, tunefft_problem *user)
{
    static const char expected[] =
        "the kind must be c2c, r2c, c2r, dct1 to dct4, dst1 to dst4, dht, r2hc or hc2r";
    if (skip(cursor, "c2r")) {
        user->kind = TUNEFFT_REAL;
        user->directions = TUNEFFT_INVERSE;
    } else if (!read_kind(cursor, &user->kind)) {
        return expected;
    } else if (user->kind == TUNEFFT_REAL) {
        user->directions = TUNEFFT_FORWARD;
    }
    for (int axis = 1; axis < TUNEFFT_MAX_RANK && skip(cursor, "."); axis++) {
        if (!read_kind(cursor, &user->axis_kinds[axis]) || user->axis_kinds[axis] < TUNEFFT_DCT1) {
            return "only kinds that take reals to reals can be mixed";
        }
    }
    return skip(cursor, "-") ? NULL : expected;
}

static const char *read_precision(const char **cursor, tunefft_problem *user)
{
    if (skip(cursor, "f64-")) {
        user->precision = TUNEFFT_F64;
    } else if (skip(cursor, "f16-")) {
        user->signal_storage = user->spectrum_storage = TUNEFFT_STORAGE_F16;
    } else if (!skip(cursor, "f32-")) {
        return "the precision must be f16, f32 or f64";
    }
    return NULL;
}

const char *tf_read_sizes(const char **cursor, tunefft_problem *user)
{
    const char *cause = read_precision(cursor, user);
    if (cause) {
        return cause;
    }
    do {
        if (user->rank == TUNEFFT_MAX_RANK) {
            return "the shape can have at most 8 axes";
        }
        if (!read_count(cursor, &user->shape[user->rank++])) {
            return "each length of the shape must be a number from 1 to 2^48";
        }
    } while (skip(cursor, "x") || skip(cursor, multiplication_sign));
    if (user->axis_kinds[1] && (!user->axis_kinds[user->rank - 1] ||
                                (user->rank < TUNEFFT_MAX_RANK && user->axis_kinds[user->rank]))) {
        return "there must be one kind, or one for each axis";
    }
    if (skip(cursor, "-b") && !read_count(cursor, &user->batch)) {
        return "the batch must be a number from 1 to 2^48";
    }
    if (skip(cursor, "-inplace")) {
        user->placement = TUNEFFT_IN_PLACE;
    }
    return NULL;
}

tunefft_status tf_refuse_problem_text(const char *text, const char *cursor, const char *cause)
{
    size_t position = 1;
    for (const char *next = text; next < cursor; next++) {
        position += *next != multiplication_sign[0]; /* The one character of two bytes. */
    }
    return TF_REFUSE("problem \"%.200s\": %s, at character %zu (the form is "
                     "KIND-PRECISION-SHAPE[-bBATCH][-inplace], as in c2c-f32-64x64-b256)",
                     text, cause, position);
}

tunefft_status tf_problem_parse(const char *text, tunefft_problem *user)
{
    const char *cursor = text;
    *user = (tunefft_problem){.struct_size = sizeof *user};
    const char *cause = tf_read_kinds(&cursor, user);
    cause = cause ? cause : tf_read_sizes(&cursor, user);
    if (!cause && *cursor) {
        cause = "there is more after its end";
    }
    return cause ? tf_refuse_problem_text(text, cursor, cause) : TUNEFFT_OK;
}
