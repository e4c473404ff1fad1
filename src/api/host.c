/* The public functions on host arrays. */
#include "api/host_jobs.h"
#include "base/numbers.h"
#include "runtime/opencl.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(...) TF_FAIL(TUNEFFT_ERROR_ARGUMENT, __VA_ARGS__)

static tunefft_status read_job(const tunefft_context *context, const tunefft_problem *problem,
                               tunefft_direction direction, const tunefft_host_options *options,
                               tunefft_host_options *settings, tf_host_job *job)
{
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    if (direction != TUNEFFT_FORWARD && direction != TUNEFFT_INVERSE) {
        return REFUSE("direction must be TUNEFFT_FORWARD or TUNEFFT_INVERSE");
    }
    tunefft_problem user;
    TF_TRY(tf_read_struct(problem, "problem", &user, sizeof user));
    TF_TRY(tf_read_struct(options, "options", settings, sizeof *settings));
    *job = (tf_host_job){.inverse = direction == TUNEFFT_INVERSE};
    TF_TRY(tf_problem_from_user(&user, direction, &job->problem));
    job->scale = tf_scale_of(&user, &job->problem, direction);
    return TUNEFFT_OK;
}

static tunefft_status check_pointer(const tf_problem *problem, tf_end end, const char *name,
                                    const void *pointer)
{
    const uint64_t scalar_bytes =
        tf_problem_element_bytes(problem, end) / (uint64_t)tf_problem_width(problem, end);
    if (!pointer) {
        return REFUSE("%s is NULL", name);
    }
    return (uintptr_t)pointer % scalar_bytes != 0
               ? REFUSE("%s is not aligned to the %" PRIu64 " bytes of a number", name,
                        scalar_bytes)
               : TUNEFFT_OK;
}

/* In place, `*output` becomes the input. */
static tunefft_status check_pair(const tf_problem *problem, const char *const *names,
                                 const void *input, void **output)
{
    if (problem->in_place && *output && *output != input) {
        return REFUSE("%s must be %s or NULL, since the placement is in place", names[TF_OUTPUT],
                      names[TF_INPUT]);
    }
    *output = problem->in_place ? (void *)input : *output;
    TF_TRY(check_pointer(problem, TF_INPUT, names[TF_INPUT], input));
    return check_pointer(problem, TF_OUTPUT, names[TF_OUTPUT], *output);
}

static tunefft_status add_imaginary_planes(const tunefft_host_options *settings, tf_host_job *job)
{
    static const char *const names[] = {"input_imag", "output_imag"};
    const tf_problem *problem = &job->problem;
    job->imag[TF_INPUT] = (void *)settings->input_imag;
    job->imag[TF_OUTPUT] = settings->output_imag;
    if (problem->in_place && problem->planar[TF_INPUT]) {
        TF_TRY(check_pair(problem, names, job->imag[TF_INPUT], &job->imag[TF_OUTPUT]));
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (problem->planar[end]) {
            TF_TRY(check_pointer(problem, end, names[end], job->imag[end]));
        } else if (job->imag[end]) {
            return REFUSE("%s is given, but that side's format is not planar", names[end]);
        }
    }
    if (problem->planar[TF_OUTPUT]) {
        const uintptr_t re = (uintptr_t)job->arrays[TF_OUTPUT][0];
        const uintptr_t im = (uintptr_t)job->imag[TF_OUTPUT];
        const uint64_t bytes = tf_max(re, im) - tf_min(re, im);
        if (bytes < tf_problem_span_bytes(problem, TF_OUTPUT) &&
            !tf_problem_planes_are_apart(problem,
                                         bytes / tf_problem_element_bytes(problem, TF_OUTPUT))) {
            return REFUSE("output_imag overlaps output");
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
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    TF_TRY(check_pair(&job.problem, names, input, &output));
    void *const source = (void *)input;
    job.array_count = 1;
    job.arrays[TF_INPUT] = &source;
    job.arrays[TF_OUTPUT] = &output;
    TF_TRY(add_imaginary_planes(&settings, &job));
    return tf_do_host_job(context, &job, &settings);
}

tunefft_status tunefft_transform_list(tunefft_context *context, const tunefft_problem *problem,
                                      tunefft_direction direction, uint64_t count,
                                      const void *const *inputs, void *const *outputs,
                                      const tunefft_host_options *options)
{
    static const char *const names[] = {"an entry of inputs", "an entry of outputs"};
    tunefft_host_options settings;
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    if (job.problem.planar[TF_INPUT] || job.problem.planar[TF_OUTPUT] || settings.input_imag ||
        settings.output_imag) {
        return REFUSE("signal_format and spectrum_format cannot be planar in a list");
    }
    if (count == 0) {
        return TUNEFFT_OK;
    }
    TF_REQUIRE(inputs);
    if (!job.problem.in_place) {
        TF_REQUIRE(outputs);
    }
    for (uint64_t i = 0; i < count; i++) {
        void *output = outputs ? outputs[i] : NULL;
        TF_TRY(check_pair(&job.problem, names, inputs[i], &output));
    }
    job.array_count = count;
    job.arrays[TF_INPUT] = (void *const *)inputs;
    job.arrays[TF_OUTPUT] = job.problem.in_place ? job.arrays[TF_INPUT] : outputs;
    return tf_do_host_job(context, &job, &settings);
}

/* A job has one set of filters, so with a filter for each entry the batch becomes several jobs. */
static tunefft_status convolve_in_parts(tunefft_context *context, const tf_host_job *whole,
                                        tunefft_host_options settings)
{
    enum { PART_BYTES = 64 << 20 };
    const tf_problem *problem = &whole->problem;
    const uint64_t batch = tf_problem_batch(problem);
    const uint64_t tap_bytes =
        tf_scalar_bytes(problem->precision) * (problem->kind == TF_C2C ? 2 : 1);
    const uint64_t wanted_bytes = settings.slice_bytes ? settings.slice_bytes : PART_BYTES;
    const uint64_t step = tf_job_sides_overlap(whole)
                              ? batch
                              : tf_max(wanted_bytes / tap_bytes / tf_problem_points(problem), 1);
    uint64_t filter_bytes = tap_bytes;
    for (int axis = 0; axis < problem->rank; axis++) {
        filter_bytes *= whole->taps.lengths[axis];
    }
    /* One part's output must not overwrite the filters of a later one. */
    char *copy = NULL;
    if (step < batch && tf_job_output_spans(whole, whole->filter, batch * filter_bytes)) {
        copy = malloc(batch * filter_bytes);
        if (!copy) {
            return TF_OUT_OF_MEMORY();
        }
        memcpy(copy, whole->filter, batch * filter_bytes);
    }
    tunefft_status status = TUNEFFT_OK;
    for (uint64_t first = 0; status == TUNEFFT_OK && first < batch; first += step) {
        void *const arrays[] = {tf_job_entry(whole, 0, first, TF_INPUT, 0),
                                tf_job_entry(whole, 0, first, TF_OUTPUT, 0)};
        tf_host_job part = *whole;
        part.problem.axes[problem->rank].length = tf_min(step, batch - first);
        part.arrays[TF_INPUT] = &arrays[TF_INPUT];
        part.arrays[TF_OUTPUT] = &arrays[TF_OUTPUT];
        part.filter = (copy ? copy : (const char *)whole->filter) + first * filter_bytes;
        status = tf_do_host_job(context, &part, &settings);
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
    tf_host_job job = {
        .scale = 1, .array_count = 1, .arrays = {&source, &output}, .filter = filter};
    TF_TRY(tf_read_convolution(convolution, &job.problem, &job.taps, output_shape));
    TF_TRY(tf_read_struct(options, "options", &settings, sizeof settings));
    TF_TRY(check_pair(&job.problem, names, input, &output));
    TF_TRY(add_imaginary_planes(&settings, &job));
    if (job.problem.in_place && !tf_problem_has_equal_scalars(&job.problem)) {
        return REFUSE("placement is in place, so input_storage must equal output_storage");
    }
    return job.problem.filtering == TF_ONE_FILTER ? tf_do_host_job(context, &job, &settings)
                                                  : convolve_in_parts(context, &job, settings);
}

tunefft_status tunefft_transform_prepare(tunefft_context *context, const tunefft_problem *problem,
                                         tunefft_direction direction,
                                         const tunefft_host_options *options)
{
    tunefft_host_options settings;
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    return tf_do_host_job(context, &job, &settings);
}

tunefft_status tunefft_host_alloc(tunefft_context *context, uint64_t bytes, void **memory)
{
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_REQUIRE(context);
    TF_TRY(tf_enter_driver());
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
