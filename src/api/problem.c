/* The public functions on problems. */
#include "api/handles.h"
#include "base/numbers.h"
#include "base/smooth.h"

#include <inttypes.h>

tunefft_status tf_read_problem(const tunefft_problem *user, tunefft_problem *problem)
{
    TF_TRY(tf_read_grown_struct(user, "problem", problem, sizeof *problem, TF_FIRST_PROBLEM_BYTES));
    if (problem->factor && problem->directions == TUNEFFT_BOTH_DIRECTIONS) {
        problem->directions = TUNEFFT_FORWARD;
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_problem_parse(const char *text, tunefft_problem *problem)
{
    TF_REQUIRE(text);
    TF_REQUIRE(problem);
    tunefft_problem parsed;
    tf_problem canonical;
    TF_TRY(tf_problem_parse(text, &parsed));
    if (tf_problem_from_user(&parsed, parsed.directions, &canonical) != TUNEFFT_OK) {
        return TF_REFUSE("problem \"%.200s\": %s", text, tunefft_last_error());
    }
    return tf_write_grown_struct(problem, "problem", &parsed, sizeof parsed,
                                 TF_FIRST_PROBLEM_BYTES);
}

tunefft_status tunefft_problem_get_bytes(const tunefft_problem *problem, uint64_t *signal_bytes,
                                         uint64_t *spectrum_bytes)
{
    TF_REQUIRE(problem);
    tunefft_problem user;
    tf_problem canonical;
    TF_TRY(tf_read_problem(problem, &user));
    if (user.directions == TUNEFFT_BOTH_DIRECTIONS) {
        TF_TRY(tf_problem_from_user(&user, TUNEFFT_INVERSE, &canonical));
    }
    TF_TRY(tf_problem_from_user(&user, user.directions, &canonical));
    const uint64_t bytes[] = {tf_problem_span_bytes(&canonical, TF_INPUT),
                              user.factor ? tf_problem_factor_bytes(&canonical)
                                          : tf_problem_span_bytes(&canonical, TF_OUTPUT)};
    if (signal_bytes) {
        *signal_bytes = bytes[user.directions == TUNEFFT_INVERSE];
    }
    if (spectrum_bytes) {
        *spectrum_bytes = bytes[user.directions != TUNEFFT_INVERSE];
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_next_fast_length(uint64_t least, tunefft_kind kind, uint64_t *length)
{
    TF_REQUIRE(length);
    if (least == 0 || least > TF_MAX_ELEMENTS) {
        return TF_REFUSE("least is %" PRIu64 "; it must be from 1 to 2^48", least);
    }
    if ((unsigned)kind > TUNEFFT_FROM_HALFCOMPLEX) {
        return TF_REFUSE("kind is %u; its values are 0 to %d", kind, TUNEFFT_FROM_HALFCOMPLEX);
    }
    /* Reals are transformed in pairs, and the types I have a period of 2 (n - 1) or 2 (n + 1). */
    switch (kind) {
    case TUNEFFT_COMPLEX:
        *length = tf_next_smooth_length(least);
        break;
    case TUNEFFT_DCT1:
        *length = tf_next_smooth_length(tf_max(least - 1, 1)) + 1;
        break;
    case TUNEFFT_DST1:
        *length = tf_next_smooth_length(least + 1) - 1;
        break;
    default:
        *length = least == 1 ? 1 : 2 * tf_next_smooth_length(tf_divide_up(least, 2));
    }
    return TUNEFFT_OK;
}
