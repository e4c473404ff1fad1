/* Turns a row into a case. */
#include "convolution_case.h"

transform_case convolution_from_row(const convolution_row *row)
{
    transform_case test = case_from_row(
        &(case_row){row->problem, row->traits | FORWARD_ONLY, NULL, row->max_scratch_bytes});
    test.filter =
        (case_filter){.exists = true,
                      .operation = row->traits & CORRELATE ? TUNEFFT_CORRELATE : TUNEFFT_CONVOLVE,
                      .mode = row->mode,
                      .per_entry = (row->traits & PER_ENTRY) != 0};
    memcpy(test.filter.shape, row->filter_shape, sizeof row->filter_shape);

    tunefft_problem input = case_side_problem(&test, SIDE_SIGNAL);
    tunefft_problem output = case_side_problem(&test, SIDE_SPECTRUM);
    lay_out(&input, row->traits);
    lay_out(&output, row->traits);
    memcpy(test.problem.signal_strides, input.signal_strides, sizeof input.signal_strides);
    memcpy(test.problem.spectrum_strides, output.spectrum_strides, sizeof output.spectrum_strides);
    test.problem.signal_distance = input.signal_distance;
    test.problem.spectrum_distance = output.spectrum_distance;
    return test;
}
