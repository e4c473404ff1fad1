/* Cases from text, their layouts, and cases as text. */
#include "support/case.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/convolution_reference.h"

transform_case case_from_text(const char *problem)
{
    transform_case test = {.problem.struct_size = sizeof test.problem};
    if (tunefft_problem_parse(problem, &test.problem) != TUNEFFT_OK) {
        test.problem.rank = 0;
    }
    return test;
}

tunefft_convolution case_convolution(const transform_case *test)
{
    const tunefft_problem *problem = &test->problem;
    tunefft_convolution convolution = {.struct_size = sizeof convolution,
                                       .kind = problem->kind,
                                       .precision = problem->precision,
                                       .operation = test->filter.operation,
                                       .mode = test->filter.mode,
                                       .rank = problem->rank,
                                       .filter_per_entry = test->filter.per_entry,
                                       .batch = problem->batch,
                                       .placement = problem->placement,
                                       .input_distance = problem->signal_distance,
                                       .output_distance = problem->spectrum_distance,
                                       .input_storage = problem->signal_storage,
                                       .output_storage = problem->spectrum_storage};
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        convolution.shape[axis] = problem->shape[axis];
        convolution.filter_shape[axis] = test->filter.shape[axis];
        convolution.input_strides[axis] = problem->signal_strides[axis];
        convolution.output_strides[axis] = problem->spectrum_strides[axis];
    }
    return convolution;
}

tunefft_problem case_side_problem(const transform_case *test, side which)
{
    tunefft_problem problem = test->problem;
    if (test->filter.exists) {
        const tunefft_convolution convolution = case_convolution(test);
        problem.kind = problem.kind == TUNEFFT_REAL ? TUNEFFT_HARTLEY : TUNEFFT_COMPLEX;
        for (uint32_t axis = 0; which == SIDE_SPECTRUM && axis < problem.rank; axis++) {
            problem.shape[axis] = output_length(&convolution, axis);
        }
    }
    return problem;
}

layout case_layout(const transform_case *test, side which)
{
    const tunefft_problem problem = case_side_problem(test, which);
    return layout_of(&problem, problem.factor ? outer_side(&problem) : which, test->batch);
}

layout case_filter_layout(const transform_case *test)
{
    if (test->problem.factor) {
        const side which = inner_side(&test->problem);
        const bool is_shared = test->problem.factor != TUNEFFT_FACTOR_FUNCTION &&
                               (which == SIDE_SIGNAL ? test->problem.signal_distance
                                                     : test->problem.spectrum_distance) == 0;
        return layout_of(&test->problem, which, is_shared ? 1 : test->batch);
    }
    const tunefft_convolution convolution = case_convolution(test);
    tunefft_problem problem = {.kind = case_side_problem(test, SIDE_SIGNAL).kind,
                               .rank = convolution.rank,
                               .batch = test->filter.per_entry ? convolution.batch : 1};
    for (uint32_t axis = 0; axis < problem.rank; axis++) {
        problem.shape[axis] = filter_length(&convolution, axis);
    }
    return layout_of(&problem, SIDE_SIGNAL, 0);
}

size_t case_scalar_bytes(const transform_case *test, side which)
{
    const tunefft_problem *problem = &test->problem;
    which = problem->factor ? outer_side(problem) : which;
    if (which == SIDE_SIGNAL ? problem->signal_storage : problem->spectrum_storage) {
        return 2;
    }
    return problem->precision == TUNEFFT_F64 ? 8 : 4;
}

__attribute__((format(printf, 3, 4))) static void append_if(case_text *line, bool wanted,
                                                            const char *format, ...)
{
    if (wanted) {
        const size_t used = strlen(line->text);
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
        va_end(arguments);
    }
}

static void append_number(case_text *line, const char *name, uint64_t value)
{
    append_if(line, value != 0, " %s=%" PRIu64, name, value);
}

static void append_side(case_text *line, const char *name, uint32_t rank, const int64_t *strides,
                        int64_t distance)
{
    bool given = false;
    for (uint32_t axis = 0; axis < rank; axis++) {
        given = given || strides[axis] != 0;
    }
    append_if(line, given, " %s_strides", name);
    for (uint32_t axis = 0; axis < rank; axis++) {
        append_if(line, given, "%c%" PRId64, axis == 0 ? '=' : ',', strides[axis]);
    }
    append_if(line, distance != 0, " %s_distance=%" PRId64, name, distance);
}

static void append_problem(case_text *line, const tunefft_problem *problem)
{
    static const char *const norms[] = {"backward", "forward", "ortho", "none"};
    static const char *const kinds[] = {"c2c",  "real", "dct1", "dct2", "dct3", "dct4", "dst1",
                                        "dst2", "dst3", "dst4", "dht",  "r2hc", "hc2r"};
    append_if(line, true, "%s-%s", kinds[problem->kind],
              problem->precision == TUNEFFT_F64 ? "f64" : "f32");
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        append_if(line, true, "%c%" PRIu64, axis == 0 ? '-' : 'x', problem->shape[axis]);
    }
    append_if(line, problem->batch != 0, "-b%" PRIu64, problem->batch);
    append_if(line, problem->placement == TUNEFFT_IN_PLACE, "-inplace");
    append_if(line, problem->axes != 0, " axes=0x%x", problem->axes);
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const tunefft_kind kind = problem->axis_kinds[axis];
        append_if(line, kind != 0, " axis_kinds[%" PRIu32 "]=%s", axis, kinds[kind]);
    }
    append_if(line, problem->directions == TUNEFFT_FORWARD, " forward_only");
    append_if(line, problem->directions == TUNEFFT_INVERSE, " inverse_only");
    append_side(line, "signal", problem->rank, problem->signal_strides, problem->signal_distance);
    append_if(line, problem->signal_format == TUNEFFT_PLANAR, " signal_planar");
    append_if(line, problem->signal_storage == TUNEFFT_STORAGE_F16, " signal_f16");
    append_side(line, "spectrum", problem->rank, problem->spectrum_strides,
                problem->spectrum_distance);
    append_if(line, problem->spectrum_format == TUNEFFT_PLANAR, " spectrum_planar");
    append_if(line, problem->spectrum_storage == TUNEFFT_STORAGE_F16, " spectrum_f16");
    append_if(line, problem->norm != TUNEFFT_NORM_BACKWARD, " norm=%s", norms[problem->norm]);
    append_if(line, problem->forward_scale != 0, " forward_scale=%g", problem->forward_scale);
    append_if(line, problem->inverse_scale != 0, " inverse_scale=%g", problem->inverse_scale);
}

static void append_spectral(case_text *line, const tunefft_problem *problem)
{
    static const char *const factors[] = {"none", "real", "complex", "function"};
    static const char *const parts[] = {"", " (start)", " (ends)"};
    for (uint32_t i = 0; i < 2 * problem->rank; i++) {
        const uint32_t axis = i % problem->rank;
        const bool is_signal = i < problem->rank;
        const uint64_t length =
            (is_signal ? problem->signal_lengths : problem->spectrum_lengths)[axis];
        append_if(line, length != 0, " %s_lengths[%" PRIu32 "]=%" PRIu64 "%s",
                  is_signal ? "signal" : "spectrum", axis, length,
                  parts[(is_signal ? problem->signal_parts : problem->spectrum_parts)[axis]]);
    }
    append_number(line, "columns", problem->column_count);
    append_if(line, problem->factor, " factor=%s", factors[problem->factor]);
    append_if(line, problem->placement == TUNEFFT_OVERWRITE_INPUT, " overwrite_input");
}

static void append_filter(case_text *line, const case_filter *filter, uint32_t rank)
{
    static const char *const modes[] = {"circular", "full", "same", "valid"};
    append_if(line, true, " %s=%s%s filter", filter->operation ? "correlate" : "convolve",
              modes[filter->mode], filter->per_entry ? " per_entry" : "");
    for (uint32_t axis = 0; axis < rank; axis++) {
        append_if(line, true, "%c%" PRIu64, axis == 0 ? '=' : 'x', filter->shape[axis]);
    }
    append_number(line, "filter_offset", filter->offset);
}

case_text case_describe(const transform_case *test)
{
    static const char *const families[] = {"any", "gpu", "cpu", "staged", "general"};
    static const char *const memories[] = {"buffers", "host", "pinned", "svm", "usm", "cuda"};
    static const char *const callbacks[] = {"none", "sized", "unsized"};
    static const char *const overlaps[] = {"none", "input", "filter"};
    const tunefft_family family = test->options.family;
    case_text line = {""};
    append_problem(&line, &test->problem);
    append_spectral(&line, &test->problem);
    if (test->filter.exists) {
        append_filter(&line, &test->filter, test->problem.rank);
    }
    append_if(&line, test->load, " load=%s", callbacks[test->load]);
    append_if(&line, test->store, " store=%s", callbacks[test->store]);
    append_if(&line, test->takes_element && (test->load || test->store), " takes_element");
    append_if(&line, test->memory, " memory=%s", memories[test->memory]);
    append_if(&line, test->overlap, " in_output=%s", overlaps[test->overlap]);
    append_number(&line, "slice_bytes", test->slice_bytes);
    append_number(&line, "list", test->list);
    append_if(&line, family != TUNEFFT_FAMILY_ANY, " family=%s", families[family]);
    append_number(&line, "max_scratch_bytes", test->options.max_scratch_bytes);
    append_number(&line, "launch_batch", test->batch);
    append_number(&line, "signal_offset", test->signal_offset);
    append_number(&line, "spectrum_offset", test->spectrum_offset);
    append_number(&line, "imag_offset", test->imag_offset);
    append_if(&line, test->planes_share_buffer, " planes_share_buffer");
    append_if(&line, test->sub_buffers, " sub_buffers");
    append_if(&line, test->omit_output, " omit_output");
    append_if(&line, test->own_scratch, " own_scratch");
    append_number(&line, "seed", test->seed);
    return line;
}
