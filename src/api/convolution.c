/* The public functions of convolutions. The filter's spectrum comes from an ordinary plan, whose
 * callbacks are those of kernels/callbacks/filter.cl. */
#include "api/handles.h"
#include "codegen/codegen.h"

#include <stdlib.h>

tunefft_status tf_read_convolution(const tunefft_convolution *convolution, tf_problem *problem,
                                   tf_taps *taps, uint64_t *output_shape)
{
    TF_REQUIRE(convolution);
    tunefft_convolution user;
    TF_TRY(tf_read_struct(convolution, "convolution", &user, sizeof user));
    return tf_problem_from_convolution(&user, problem, taps, output_shape);
}

tunefft_status tunefft_convolution_get_output_shape(const tunefft_convolution *convolution,
                                                    uint64_t *shape)
{
    TF_REQUIRE(shape);
    tf_problem problem;
    tf_taps taps;
    return tf_read_convolution(convolution, &problem, &taps, shape);
}

static tunefft_status plan_filter(tunefft_plan *plan, const tf_taps *taps,
                                  const tunefft_plan_options *given)
{
    const tf_executable *executable = plan->forward.executable;
    const tf_filter_order order =
        tf_schedule_filter_order(&executable->problem, &executable->schedule);
    tf_problem circular = executable->problem;
    const tf_problem *problem = &circular;
    circular.axes[0].length = order.length;
    const uint32_t bin_bytes = 2 * (uint32_t)tf_scalar_bytes(problem->precision);
    tunefft_problem transform = {.struct_size = sizeof transform,
                                 .kind = order.is_halved ? TUNEFFT_REAL : TUNEFFT_COMPLEX,
                                 .precision = problem->precision,
                                 .rank = (uint32_t)problem->rank,
                                 .batch = problem->filtering == TF_ONE_FILTER ? 1 : plan->batch,
                                 .directions = TUNEFFT_FORWARD,
                                 .norm = TUNEFFT_NORM_NONE};
    plan->filter_spectrum_bytes = transform.batch * order.points * bin_bytes;
    plan->filter_taps = transform.batch;
    for (int axis = 0; axis < problem->rank; axis++) {
        transform.shape[axis] = problem->axes[axis].length;
        plan->filter_taps *= taps->lengths[axis];
    }

    const bool adapts = plan->forward.adaptation != NULL;
    const bool is_general = adapts || executable->schedule.passes->is_general;
    const bool keeps_effort =
        given->effort == TUNEFFT_MODEL_ONLY || given->effort == TUNEFFT_INSTANT;
    tf_description description = {0};
    char *source = NULL;
    TF_TRY(tf_generate_filter_callbacks(problem, taps, &order, is_general, &description, &source));
    const tunefft_callback load = {.struct_size = sizeof load, .source = source};
    const tunefft_callback store = {
        .struct_size = sizeof store, .source = source, .element_bytes = bin_bytes};
    const tunefft_plan_options options = {
        .struct_size = sizeof options,
        .effort = adapts || keeps_effort ? given->effort : TUNEFFT_ESTIMATE,
        .family = is_general && !adapts ? TUNEFFT_FAMILY_GENERAL : given->family,
        .max_scratch_bytes = given->max_scratch_bytes,
        .load = &load,
        .store = order.rows > 1 ? &store : NULL};
    const tunefft_status status =
        tf_plan_create(plan->context, &transform, &options, &plan->filter);
    free(source);
    if (status != TUNEFFT_OK) {
        return TF_FAIL_IN(status, "filter");
    }
    const tf_runtime *runtime = &plan->context->runtime;
    return runtime->launcher ? runtime->launcher->allocate(runtime, sizeof description,
                                                           &description, &plan->table)
                             : TUNEFFT_OK;
}

tunefft_status tf_build_convolution(tunefft_plan *plan, tf_request *request, const tf_taps *taps,
                                    const tunefft_plan_options *options)
{
    plan->forward.scales.output = 1;
    TF_TRY(tf_complete_request(plan->context, options, request));
    TF_TRY(tf_plan_build(plan->context, request, options, &plan->forward));
    return plan_filter(plan, taps, options);
}

/* The description has been checked. */
static tf_grid grid_of(const tunefft_convolution *user, tf_end end, const uint64_t *output_shape)
{
    tunefft_problem array = {.rank = user->rank,
                             .batch = user->batch,
                             .signal_distance = end ? user->output_distance : user->input_distance};
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        array.shape[axis] = (end ? output_shape : user->shape)[axis];
        array.signal_strides[axis] = (end ? user->output_strides : user->input_strides)[axis];
    }
    return tf_grid_of(&array, true);
}

tunefft_status tunefft_plan_create_convolution(tunefft_context *context,
                                               const tunefft_convolution *convolution,
                                               const tunefft_plan_options *options,
                                               tunefft_plan **plan)
{
    TF_REQUIRE(plan);
    *plan = NULL;
    TF_REQUIRE(context);
    tf_request request = {0};
    tf_taps taps;
    uint64_t output_shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    tunefft_plan_options settings;
    TF_TRY(tf_read_convolution(convolution, &request.problem, &taps, output_shape));
    TF_TRY(tf_refuse_adaptive_callbacks(options));
    const tf_grid grids[] = {grid_of(convolution, TF_INPUT, output_shape),
                             grid_of(convolution, TF_OUTPUT, output_shape)};
    request.grids = grids;
    TF_TRY(tf_plan_begin(context, options, tf_problem_batch(&request.problem), &settings, plan));
    return tf_plan_end(tf_build_convolution(*plan, &request, &taps, &settings), plan);
}
