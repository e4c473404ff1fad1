/* The problems of --sweep. */
#include "sweep.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 100 };

static const char default_prefix[] = "c2c-f32-";

typedef struct sweep {
    char prefix[MAX_TEXT_BYTES]; /* What stands before the range, with its hyphen. */
    const char *range;           /* The rest of the text, from the range on. */
    const char *suffix;
    uint64_t from;
    uint64_t to;
    uint64_t step;
    bool multiplies;
} sweep;

static bool skip(const char **next, char expected)
{
    const bool found = **next == expected;
    *next += found;
    return found;
}

static bool read_number(const char **next, uint64_t *number)
{
    if (!isdigit((unsigned char)**next)) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    *number = strtoull(*next, &end, 10);
    *next = end;
    return errno == 0;
}

static bool read_sweep(const char *text, sweep *found)
{
    const char *next = strchr(text, ':');
    if (!next || strlen(text) >= MAX_TEXT_BYTES) {
        return false;
    }
    while (next > text && next[-1] != '-') {
        next--;
    }
    *found = (sweep){.range = next, .step = 1};
    if (next == text) {
        memcpy(found->prefix, default_prefix, sizeof default_prefix);
    } else {
        memcpy(found->prefix, text, (size_t)(next - text));
    }
    if (!read_number(&next, &found->from) || !skip(&next, ':') || !read_number(&next, &found->to)) {
        return false;
    }
    if (skip(&next, ':')) {
        found->multiplies = skip(&next, 'x');
        if (!read_number(&next, &found->step)) {
            return false;
        }
    }
    found->suffix = next;
    return *next == '\0' || *next == '-';
}

static bool check_range(const sweep *range)
{
    if (range->from < 1 || range->from > range->to) {
        return FAIL("--sweep needs 1 <= FROM <= TO, not %" PRIu64 ":%" PRIu64, range->from,
                    range->to);
    }
    if (range->step < (range->multiplies ? 2 : 1)) {
        return FAIL("--sweep needs a step of at least 1, or a factor of at least x2");
    }
    if (!range->multiplies && (range->to - range->from) / range->step >= MAX_SWEEP_LENGTHS) {
        return FAIL("--sweep takes at most %d lengths, not %" PRIu64 ": narrow the range, or add a "
                    "step, as in FROM:TO:1000 or FROM:TO:x2",
                    MAX_SWEEP_LENGTHS, (range->to - range->from) / range->step + 1);
    }
    return true;
}

/* Returns 0 after the last length. */
static uint64_t next_length(const sweep *range, uint64_t length)
{
    if (range->multiplies) {
        return length <= range->to / range->step ? length * range->step : 0;
    }
    return range->step <= range->to - length ? length + range->step : 0;
}

static void name_suite(const sweep *range, suite *problems)
{
    snprintf(problems->name, sizeof problems->name, "sweep-%s%s", range->prefix, range->range);
    for (char *colon = strchr(problems->name, ':'); colon; colon = strchr(colon, ':')) {
        *colon = '-';
    }
}

exit_status sweep_load(const char *text, suite *problems)
{
    *problems = (suite){0};
    sweep range;
    char spelled[SUITE_TEXT_BYTES];
    snprintf(spelled, sizeof spelled, "%s", text);
    suite_respell(spelled);
    if (!read_sweep(spelled, &range)) {
        return WRONG_CALL("--sweep needs a range of lengths, such as 2:64, 64:65536:x2 or "
                          "r2c-f64-100:1000:100-b256, not '%s'",
                          text);
    }
    if (!check_range(&range)) {
        return STATUS_WRONG_CALL;
    }
    char(*texts)[SUITE_TEXT_BYTES] = resize_array(NULL, MAX_SWEEP_LENGTHS, sizeof *texts);
    char *arguments[MAX_SWEEP_LENGTHS];
    int count = 0;
    for (uint64_t length = range.from; length > 0; length = next_length(&range, length)) {
        snprintf(texts[count], sizeof *texts, "%s%" PRIu64 "%s", range.prefix, length,
                 range.suffix);
        arguments[count] = texts[count];
        count++;
    }
    const exit_status status = suite_load_for_benchmark(NULL, arguments, count, problems);
    free(texts);
    if (status == STATUS_OK) {
        name_suite(&range, problems);
    }
    return status;
}
