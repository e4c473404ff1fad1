/* The public functions on host arrays. */
#include "api/handles.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static tunefft_status read_options(const tunefft_host_options *user, tunefft_host_options *copy)
{
    return tf_read_grown_struct(user, "options", copy, sizeof *copy,
                                offsetof(tunefft_host_options, recipe));
}

static tunefft_status read_call(const tunefft_context *context, const tunefft_problem *problem,
                                tunefft_direction direction, const tunefft_host_options *options,
                                tunefft_host_options *settings, tf_host_call *call)
{
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    if (direction != TUNEFFT_FORWARD && direction != TUNEFFT_INVERSE) {
        return TF_REFUSE("direction must be TUNEFFT_FORWARD or TUNEFFT_INVERSE");
    }
    tunefft_problem user;
    TF_TRY(tf_read_problem(problem, &user));
    TF_TRY(read_options(options, settings));
    *call = (tf_host_call){.inverse = direction == TUNEFFT_INVERSE};
    TF_TRY(tf_problem_from_user(&user, direction, &call->problem));
    if (user.columns || user.factor == TUNEFFT_FACTOR_FUNCTION) {
        return TF_REFUSE("%s, which needs a plan",
                         user.columns ? "columns are given" : "factor is a function");
    }
    if (settings->factor && !user.factor) {
        return TF_REFUSE("factor is given, but the problem is no spectral operator");
    }
    call->problem.may_overwrite = false;
    call->scales = tf_scales_of(&user, &call->problem, direction);
    call->filter = settings->factor;
    return TUNEFFT_OK;
}

static tunefft_status check_pointer(const tf_problem *problem, tf_end end, const char *name,
                                    const void *pointer)
{
    const uint64_t scalar_bytes =
        tf_problem_element_bytes(problem, end) / (uint64_t)tf_problem_width(problem, end);
    if (!pointer) {
        return TF_REFUSE("%s is NULL", name);
    }
    return (uintptr_t)pointer % scalar_bytes != 0
               ? TF_REFUSE("%s is not aligned to the %" PRIu64 " bytes of a number", name,
                           scalar_bytes)
               : TUNEFFT_OK;
}

/* In place, `*output` becomes the input. */
static tunefft_status check_pair(const tf_problem *problem, const char *const *names,
                                 const void *input, void **output)
{
    if (problem->in_place && *output && *output != input) {
        return TF_REFUSE("%s must be %s or NULL, since the placement is in place", names[TF_OUTPUT],
                         names[TF_INPUT]);
    }
    *output = problem->in_place ? (void *)input : *output;
    TF_TRY(check_pointer(problem, TF_INPUT, names[TF_INPUT], input));
    return check_pointer(problem, TF_OUTPUT, names[TF_OUTPUT], *output);
}

static tunefft_status add_imaginary_planes(const tunefft_host_options *settings, tf_host_call *call)
{
    static const char *const names[] = {"input_imag", "output_imag"};
    const tf_problem *problem = &call->problem;
    call->imag[TF_INPUT] = (void *)settings->input_imag;
    call->imag[TF_OUTPUT] = settings->output_imag;
    if (problem->in_place && problem->planar[TF_INPUT]) {
        TF_TRY(check_pair(problem, names, call->imag[TF_INPUT], &call->imag[TF_OUTPUT]));
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (problem->planar[end]) {
            TF_TRY(check_pointer(problem, end, names[end], call->imag[end]));
        } else if (call->imag[end]) {
            return TF_REFUSE("%s is given, but that side's format is not planar", names[end]);
        }
    }
    if (problem->planar[TF_OUTPUT]) {
        const uintptr_t re = (uintptr_t)call->arrays[TF_OUTPUT][0];
        const uintptr_t im = (uintptr_t)call->imag[TF_OUTPUT];
        const uint64_t bytes = tf_max(re, im) - tf_min(re, im);
        if (bytes < tf_problem_span_bytes(problem, TF_OUTPUT) &&
            !tf_problem_planes_are_apart(problem,
                                         bytes / tf_problem_element_bytes(problem, TF_OUTPUT))) {
            return TF_REFUSE("output_imag overlaps output");
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_transform(tunefft_context *context, const tunefft_problem *problem,
                                 tunefft_direction direction, const void *input, void *output,
                                 const tunefft_host_options *options)
{
    static const char *const names[] = {"input", "output"};
    tunefft_host_options settings;
    tf_host_call call;
    TF_TRY(read_call(context, problem, direction, options, &settings, &call));
    TF_TRY(check_pair(&call.problem, names, input, &output));
    TF_TRY(call.problem.factor && !call.filter ? TF_REFUSE("factor is NULL") : TUNEFFT_OK);
    void *const source = (void *)input;
    call.array_count = 1;
    call.arrays[TF_INPUT] = &source;
    call.arrays[TF_OUTPUT] = &output;
    TF_TRY(add_imaginary_planes(&settings, &call));
    return tf_do_host_call(context, &call, &settings);
}

tunefft_status tunefft_transform_list(tunefft_context *context, const tunefft_problem *problem,
                                      tunefft_direction direction, uint64_t count,
                                      const void *const *inputs, void *const *outputs,
                                      const tunefft_host_options *options)
{
    static const char *const names[] = {"an entry of inputs", "an entry of outputs"};
    tunefft_host_options settings;
    tf_host_call call;
    TF_TRY(read_call(context, problem, direction, options, &settings, &call));
    if (call.problem.planar[TF_INPUT] || call.problem.planar[TF_OUTPUT] || settings.input_imag ||
        settings.output_imag) {
        return TF_REFUSE("signal_format and spectrum_format cannot be planar in a list");
    }
    if (call.problem.factor) {
        return TF_REFUSE("factor is given, but a list takes only plain transforms");
    }
    if (count == 0) {
        return TUNEFFT_OK;
    }
    TF_REQUIRE(inputs);
    if (!call.problem.in_place) {
        TF_REQUIRE(outputs);
    }
    for (uint64_t i = 0; i < count; i++) {
        void *output = outputs ? outputs[i] : NULL;
        TF_TRY(check_pair(&call.problem, names, inputs[i], &output));
    }
    call.array_count = count;
    call.arrays[TF_INPUT] = (void *const *)inputs;
    call.arrays[TF_OUTPUT] = call.problem.in_place ? call.arrays[TF_INPUT] : outputs;
    return tf_do_host_call(context, &call, &settings);
}

/* A call has one set of filters, so with one for each entry the batch becomes several calls. */
static tunefft_status convolve_in_parts(tunefft_context *context, const tf_host_call *whole,
                                        tunefft_host_options settings)
{
    enum { PART_BYTES = 64 << 20 };
    const tf_problem *problem = &whole->problem;
    const uint64_t batch = tf_problem_batch(problem);
    const uint64_t tap_bytes = tf_tap_bytes(problem);
    const uint64_t wanted_bytes = settings.slice_bytes ? settings.slice_bytes : PART_BYTES;
    const uint64_t step = tf_host_sides_overlap(whole)
                              ? batch
                              : tf_max(wanted_bytes / tap_bytes / tf_problem_points(problem), 1);
    uint64_t filter_bytes = tap_bytes;
    for (int axis = 0; axis < problem->rank; axis++) {
        filter_bytes *= whole->taps.lengths[axis];
    }
    /* One part's output must not overwrite the filters of a later one. */
    char *copy = NULL;
    if (step < batch && tf_host_output_spans(whole, whole->filter, batch * filter_bytes)) {
        copy = malloc(batch * filter_bytes);
        if (!copy) {
            return TF_OUT_OF_MEMORY();
        }
        memcpy(copy, whole->filter, batch * filter_bytes);
    }
    tunefft_status status = TUNEFFT_OK;
    for (uint64_t first = 0; status == TUNEFFT_OK && first < batch; first += step) {
        void *const arrays[] = {tf_host_entry(whole, 0, first, TF_INPUT, 0),
                                tf_host_entry(whole, 0, first, TF_OUTPUT, 0)};
        tf_host_call part = *whole;
        part.problem.axes[problem->rank].length = tf_min(step, batch - first);
        part.arrays[TF_INPUT] = &arrays[TF_INPUT];
        part.arrays[TF_OUTPUT] = &arrays[TF_OUTPUT];
        part.filter = (copy ? copy : (const char *)whole->filter) + first * filter_bytes;
        status = tf_do_host_call(context, &part, &settings);
    }
    free(copy);
    return status;
}

tunefft_status tunefft_convolve(tunefft_context *context, const tunefft_convolution *convolution,
                                const void *input, const void *filter, void *output,
                                const tunefft_host_options *options)
{
    static const char *const names[] = {"input", "output"};
    TF_REQUIRE(context);
    TF_REQUIRE(filter);
    tunefft_host_options settings;
    uint64_t output_shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    void *const source = (void *)input;
    tf_host_call call = {
        .scales.output = 1, .array_count = 1, .arrays = {&source, &output}, .filter = filter};
    TF_TRY(tf_read_convolution(convolution, &call.problem, &call.taps, output_shape));
    TF_TRY(read_options(options, &settings));
    TF_TRY(check_pair(&call.problem, names, input, &output));
    TF_TRY(add_imaginary_planes(&settings, &call));
    if (call.problem.in_place && !tf_problem_has_equal_scalars(&call.problem)) {
        return TF_REFUSE("placement is in place, so input_storage must equal output_storage");
    }
    return call.problem.filtering == TF_ONE_FILTER ? tf_do_host_call(context, &call, &settings)
                                                   : convolve_in_parts(context, &call, settings);
}

tunefft_status tunefft_transform_prepare(tunefft_context *context, const tunefft_problem *problem,
                                         tunefft_direction direction,
                                         const tunefft_host_options *options)
{
    tunefft_host_options settings;
    tf_host_call call;
    TF_TRY(read_call(context, problem, direction, options, &settings, &call));
    return tf_do_host_call(context, &call, &settings);
}

tunefft_status tunefft_host_alloc(tunefft_context *context, uint64_t bytes, void **memory)
{
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_REQUIRE(context);
    TF_TRY(tf_enter_driver(&context->runtime));
    return tf_allocator_take(&context->allocator, bytes, memory);
}

tunefft_status tunefft_host_free(tunefft_context *context, void *memory)
{
    TF_REQUIRE(context);
    return memory && !tf_is_forked() ? tf_allocator_give_back(&context->allocator, memory)
                                     : TUNEFFT_OK;
}

tunefft_status tunefft_host_get_cache_info(tunefft_context *context, tunefft_host_cache_info *info)
{
    TF_REQUIRE(context);
    TF_REQUIRE(info);
    const tunefft_host_cache_info filled = tf_cache_get_info(&context->cache);
    return tf_write_struct(info, "info", &filled, sizeof filled);
}
