/* Reads the endings of a problem's text into the library's structs. */
#include "endings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The modes are in the order of tunefft_convolution_mode. */
typedef enum word {
    PLANAR_IN,
    PLANAR_OUT,
    HALF_IN,
    HALF_OUT,
    LAYOUT,
    FILTER,
    FULL,
    SAME,
    VALID,
    CORRELATE,
    EACH,
    WORD_COUNT
} word;

static const char *const words[WORD_COUNT] = {"-planarin", "-planarout", "-halfin", "-halfout",
                                              "@",         "-filter",    "-full",   "-same",
                                              "-valid",    "-correlate", "-each"};

static word word_at(const char *text)
{
    word found = 0;
    while (found < WORD_COUNT && strncmp(text, words[found], strlen(words[found])) != 0) {
        found++;
    }
    return found;
}

size_t endings_find(const char *text)
{
    size_t start = 0;
    while (text[start] && word_at(text + start) == WORD_COUNT) {
        start++;
    }
    return start;
}

/* A number other than 0, which the library would take for a default. It may follow a mark. */
static bool read_number(const char **cursor, char mark, int64_t *number)
{
    const char *start = *cursor + (mark != '\0');
    char *end = NULL;
    if ((mark && **cursor != mark) || !isdigit((unsigned char)start[*start == '-'])) {
        return false;
    }
    errno = 0;
    *number = strtoll(start, &end, 10);
    *cursor = end;
    return errno == 0 && *number != 0;
}

/* Axes after the transformed ones are not transformed. The input is taken to be the signal. */
static bool read_layout(const char **cursor, tunefft_problem *problem)
{
    const uint32_t rank = problem->rank;
    uint32_t axis = 0;
    for (; **cursor != 'b'; axis++) {
        int64_t length = 0;
        if (axis == TUNEFFT_MAX_RANK || !read_number(cursor, '\0', &length) || length < 0 ||
            (axis < rank && (uint64_t)length != problem->shape[axis]) ||
            !read_number(cursor, ':', &problem->signal_strides[axis]) ||
            !read_number(cursor, ':', &problem->spectrum_strides[axis]) || *(*cursor)++ != '/') {
            return false;
        }
        problem->shape[axis] = (uint64_t)length;
    }
    ++*cursor;
    problem->rank = axis;
    problem->axes = (1U << rank) - 1;
    return axis >= rank && read_number(cursor, ':', &problem->signal_distance) &&
           read_number(cursor, ':', &problem->spectrum_distance) && !**cursor;
}

static bool read_filter(const char **cursor, tunefft_convolution *convolution)
{
    for (uint32_t axis = 0; axis < convolution->rank; axis++) {
        int64_t length = 0;
        if (!read_number(cursor, axis ? 'x' : '\0', &length) || length < 0) {
            return false;
        }
        convolution->filter_shape[axis] = (uint64_t)length;
    }
    return true;
}

static const char *read_word(const char **cursor, suite_entry *entry)
{
    tunefft_problem *problem = &entry->problem;
    tunefft_convolution *convolution = &entry->convolution;
    const word found = word_at(*cursor);
    if (found == WORD_COUNT) {
        return "there is more after the problem's end; --help lists what may follow";
    }
    if (entry->pipeline == PIPELINE_CONVOLUTION ? found < HALF_IN : found >= FILTER) {
        return found < HALF_IN ? "a convolution is not planar"
                               : "only conv and rconv have a filter and a mode";
    }
    *cursor += strlen(words[found]);
    switch (found) {
    case PLANAR_IN:
    case PLANAR_OUT:
        *(found == PLANAR_IN ? &problem->signal_format : &problem->spectrum_format) =
            TUNEFFT_PLANAR;
        return NULL;
    case HALF_IN:
    case HALF_OUT:
        *(found == HALF_IN ? &problem->signal_storage : &problem->spectrum_storage) =
            TUNEFFT_STORAGE_F16;
        return NULL;
    case LAYOUT:
        return read_layout(cursor, problem)
                   ? NULL
                   : "a layout is @LENGTH:INPUT:OUTPUT/.../b:INPUT:OUTPUT, with the shape's "
                     "lengths "
                     "first and no stride of 0, and ends the problem";
    case FILTER:
        return read_filter(cursor, convolution) ? NULL : "-filter needs a length for each axis";
    case CORRELATE:
        convolution->operation = TUNEFFT_CORRELATE;
        return NULL;
    case EACH:
        convolution->filter_per_entry = 1;
        return NULL;
    default:
        convolution->mode = TUNEFFT_MODE_FULL + (found - FULL);
        return NULL;
    }
}

static void swap_sides(tunefft_problem *problem)
{
    const tunefft_problem old = *problem;
    memcpy(problem->signal_strides, old.spectrum_strides, sizeof old.signal_strides);
    memcpy(problem->spectrum_strides, old.signal_strides, sizeof old.signal_strides);
    problem->signal_distance = old.spectrum_distance;
    problem->spectrum_distance = old.signal_distance;
    problem->signal_format = old.spectrum_format;
    problem->spectrum_format = old.signal_format;
    problem->signal_storage = old.spectrum_storage;
    problem->spectrum_storage = old.signal_storage;
}

/* The problem keeps only what gives its size. */
static const char *make_convolution(suite_entry *entry)
{
    tunefft_problem *problem = &entry->problem;
    tunefft_convolution *made = &entry->convolution;
    if (problem->rank != made->rank) {
        return "a convolution has at most three axes, and no others but its batch";
    }
    made->batch = problem->batch;
    made->placement = problem->placement;
    memcpy(made->shape, problem->shape, sizeof made->shape);
    memcpy(made->input_strides, problem->signal_strides, sizeof made->input_strides);
    memcpy(made->output_strides, problem->spectrum_strides, sizeof made->output_strides);
    memset(problem->spectrum_strides, 0, sizeof problem->spectrum_strides);
    made->input_distance = problem->signal_distance;
    made->output_distance = problem->spectrum_distance;
    made->input_storage = problem->signal_storage;
    made->output_storage = problem->spectrum_storage;
    uint64_t shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    return tunefft_convolution_get_output_shape(made, shape) ? tunefft_last_error() : NULL;
}

const char *endings_apply(const char *endings, suite_entry *entry)
{
    tunefft_problem *problem = &entry->problem;
    entry->convolution = (tunefft_convolution){
        sizeof entry->convolution, problem->kind, problem->precision,
        .rank = problem->rank < TUNEFFT_MAX_CONVOLUTION_RANK ? problem->rank
                                                             : TUNEFFT_MAX_CONVOLUTION_RANK};
    while (*endings) {
        const char *refusal = read_word(&endings, entry);
        if (refusal) {
            return refusal;
        }
    }
    if (entry->pipeline == PIPELINE_CONVOLUTION) {
        return make_convolution(entry);
    }
    if (problem->directions == TUNEFFT_INVERSE) {
        swap_sides(problem);
    }
    /* Only the direction that is run has to be possible. */
    tunefft_problem run = *problem;
    run.directions = suite_direction(problem);
    return tunefft_problem_get_bytes(&run, NULL, NULL) ? tunefft_last_error() : NULL;
}
