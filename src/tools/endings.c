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
    EACH,
    INVERSE,
    OVERWRITE,
    SIGNAL,
    SPECTRUM,
    SPHERE,
    FACTOR,
    COMPLEX_FACTOR,
    FILTER,
    FULL,
    SAME,
    VALID,
    CORRELATE,
    WORD_COUNT
} word;

static const char *const words[WORD_COUNT] = {
    "-planarin",      "-planarout", "-halfin", "-halfout",  "@",       "-each",
    "-inverse",       "-overwrite", "-signal", "-spectrum", "-sphere", "-factor",
    "-complexfactor", "-filter",    "-full",   "-same",     "-valid",  "-correlate"};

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

bool endings_keep_packed(const char *endings)
{
    for (; *endings; endings++) {
        if (word_at(endings) <= EACH) {
            return false;
        }
    }
    return true;
}

void endings_make_sphere(tunefft_problem *problem, uint32_t diameter)
{
    const int32_t reach = ((int32_t)diameter - 1) / 2;
    const int32_t width = 2 * reach + 1;
    const uint32_t last = problem->rank - 1;
    const int32_t rows = (last > 0 ? width : 1) * (last > 1 ? width : 1);
    tunefft_column *columns = resize_array(NULL, (size_t)rows, sizeof *columns);
    problem->columns = columns;
    problem->column_count = 0;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t a = last > 0 ? row / (last > 1 ? width : 1) - reach : 0;
        const int32_t b = last > 1 ? row % width - reach : 0;
        int32_t end = 0;
        while (4 * (a * a + b * b + end * end) < (int32_t)(diameter * diameter)) {
            end++;
        }
        if (end > 0) {
            tunefft_column *column = &columns[problem->column_count++];
            *column = (tunefft_column){{a, b}};
            column->wavenumbers[last] = problem->kind == TUNEFFT_REAL ? 0 : 1 - end;
            column->length = (uint32_t)(end - column->wavenumbers[last]);
        }
    }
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

/* Unless `parts` is NULL, a length may end in "s" for the start, or in "e" for both ends. */
static bool read_shape(const char **cursor, uint32_t rank, uint64_t *lengths, tunefft_part *parts)
{
    for (uint32_t axis = 0; axis < rank; axis++) {
        int64_t length = 0;
        if (!read_number(cursor, axis ? 'x' : '\0', &length) || length < 0) {
            return false;
        }
        lengths[axis] = (uint64_t)length;
        if (parts && (**cursor == 's' || **cursor == 'e')) {
            parts[axis] = *(*cursor)++ == 's' ? TUNEFFT_PART_START : TUNEFFT_PART_ENDS;
        }
    }
    return true;
}

/* The words that only a transform takes. */
static const char *read_spectral(const char **cursor, word found, suite_entry *entry)
{
    enum { MAX_DIAMETER = 1024 };
    tunefft_problem *problem = &entry->problem;
    int64_t diameter = 0;
    switch (found) {
    case INVERSE:
        problem->directions = TUNEFFT_INVERSE;
        return NULL;
    case OVERWRITE:
        problem->placement = problem->placement ? problem->placement : TUNEFFT_OVERWRITE_INPUT;
        return NULL;
    case SIGNAL:
    case SPECTRUM:
        return read_shape(cursor, problem->rank,
                          found == SIGNAL ? problem->signal_lengths : problem->spectrum_lengths,
                          found == SIGNAL ? problem->signal_parts : problem->spectrum_parts)
                   ? NULL
                   : "-signal and -spectrum need a length for each axis";
    case SPHERE:
        if (!read_number(cursor, '\0', &diameter) || diameter < 0 || diameter > MAX_DIAMETER ||
            problem->rank > 3 || entry->sphere) {
            return "-sphere needs one diameter of at most 1024, and at most three axes";
        }
        entry->sphere = (uint32_t)diameter;
        endings_make_sphere(problem, entry->sphere);
        return NULL;
    default:
        problem->factor = found == FACTOR ? TUNEFFT_FACTOR_REAL : TUNEFFT_FACTOR_COMPLEX;
        return NULL;
    }
}

static const char *read_word(const char **cursor, suite_entry *entry)
{
    tunefft_problem *problem = &entry->problem;
    tunefft_convolution *convolution = &entry->convolution;
    const word found = word_at(*cursor);
    if (found == WORD_COUNT) {
        return "the problem has an ending that --help does not list, or has its batch or -inplace "
               "after another ending";
    }
    if (entry->pipeline == PIPELINE_CONVOLUTION ? found < HALF_IN : found >= FILTER) {
        return found < HALF_IN ? "a convolution is not planar"
                               : "only conv and rconv have a filter and a mode";
    }
    *cursor += strlen(words[found]);
    if (found > EACH && found < FILTER) {
        return entry->pipeline == PIPELINE_CONVOLUTION
                   ? "a convolution has one direction, and prunes and multiplies by itself"
                   : read_spectral(cursor, found, entry);
    }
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
        return read_shape(cursor, convolution->rank, convolution->filter_shape, NULL)
                   ? NULL
                   : "-filter needs a length for each axis";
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

/* Unless the layout has given the factor's distance, the arrays follow each other. */
static void give_each_a_factor(tunefft_problem *problem)
{
    const bool is_signal = problem->directions == TUNEFFT_INVERSE;
    int64_t *distance = is_signal ? &problem->signal_distance : &problem->spectrum_distance;
    uint64_t bytes[2] = {0};
    if (*distance == 0 && tunefft_problem_get_bytes(problem, &bytes[1], &bytes[0]) == TUNEFFT_OK) {
        *distance = (int64_t)bytes[is_signal] / (problem->precision == TUNEFFT_F64 ? 8 : 4) /
                    (problem->factor == TUNEFFT_FACTOR_COMPLEX ? 2 : 1);
    }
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
    if (entry->convolution.filter_per_entry) {
        if (!problem->factor) {
            return "only conv, rconv and an operator have a filter for each entry";
        }
        give_each_a_factor(problem);
    }
    /* Only the direction that is run has to be possible. */
    tunefft_problem run = *problem;
    run.directions = suite_direction(problem);
    return tunefft_problem_get_bytes(&run, NULL, NULL) ? tunefft_last_error() : NULL;
}
