/* The public functions that make, describe and destroy plans. */
#include "api/handles.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

static tunefft_status build_recipe(tunefft_context *context, const tf_request *request,
                                   const char *text, tf_plan_direction *direction)
{
    tf_recipe recipe;
    TF_TRY(tf_recipe_parse(text, &recipe));
    return tf_executable_create(&context->runtime, request, &recipe, &direction->executable);
}

/* The winner comes straight from the search, since the store may not have been able to keep it. A
 * search runs neither callbacks nor overlapping inputs, so its winner may not suit those. */
static tunefft_status build_searched(tunefft_context *context, tf_request *request,
                                     const tunefft_plan_options *options,
                                     tf_plan_direction *direction)
{
    tunefft_tune_options search = {.effort = options->effort,
                                   .family = options->family,
                                   .budget_seconds = options->budget_seconds};
    tunefft_tune_result result;
    const tf_request plain = tf_plain_request(request);
    const uint32_t known_bytes = tf_tuner_facts(&context->tuner).local_bytes;
    TF_TRY(tf_enter_driver(&context->runtime));
    TF_TRY(tf_complete_tune_options(&search));
    TF_TRY(tf_tuner_search(&context->tuner, &plain, &search, &result));
    request->facts.local_bytes += tf_tuner_facts(&context->tuner).local_bytes - known_bytes;
    direction->origin = TUNEFFT_ORIGIN_STORE;
    return build_recipe(context, request, result.recipe, direction) == TUNEFFT_OK
               ? TUNEFFT_OK
               : tf_tuner_choose(&context->tuner, request, false, &direction->executable,
                                 &direction->origin);
}

static tunefft_status build_direction(tunefft_context *context, tf_request request,
                                      const tunefft_plan_options *options,
                                      tf_plan_direction *direction)
{
    if (options->recipe) {
        direction->origin = TUNEFFT_ORIGIN_CALLER;
        return build_recipe(context, &request, options->recipe, direction);
    }
    if (options->effort == TUNEFFT_ADAPTIVE && context->runtime.launcher) {
        return tf_adaptation_begin(&context->tuner, &request, &direction->executable,
                                   &direction->origin, &direction->adaptation);
    }
    const bool searches =
        options->effort == TUNEFFT_MEASURE || options->effort == TUNEFFT_EXHAUSTIVE;
    const tf_search_depth wanted =
        options->effort == TUNEFFT_MEASURE ? TF_SEARCH_MEASURED : TF_SEARCH_EXHAUSTED;
    if (searches && tf_tuner_depth(&context->tuner, &request) < wanted) {
        const tunefft_status status = build_searched(context, &request, options, direction);
        /* Without room for the buffers of a search, the transform can still run. */
        if (status != TUNEFFT_ERROR_MEMORY) {
            return status;
        }
        tf_log_line(&context->runtime.log, "%s: cannot tune: %s", direction->key,
                    tunefft_last_error());
    }
    const bool model_only =
        options->effort == TUNEFFT_MODEL_ONLY || options->effort == TUNEFFT_INSTANT;
    return tf_tuner_choose(&context->tuner, &request, model_only, &direction->executable,
                           &direction->origin);
}

tunefft_status tf_plan_build(tunefft_context *context, const tf_request *request,
                             const tunefft_plan_options *options, tf_plan_direction *direction)
{
    TF_TRY(tf_tuner_key(&request->problem, &direction->key));
    const tunefft_status status = build_direction(context, *request, options, direction);
    if (status == TUNEFFT_ERROR_BUILD) {
        tf_blame_callbacks(context, request);
    }
    return status;
}

static tunefft_status list_columns(tunefft_plan *plan, const tunefft_problem *user,
                                   const tf_problem *problem)
{
    const tf_runtime *runtime = &plan->context->runtime;
    int32_t *table = NULL;
    size_t bytes = 0;
    tunefft_status status = tf_list_columns(user, problem, &table, &bytes);
    if (status == TUNEFFT_OK && runtime->launcher) {
        status = runtime->launcher->allocate(runtime, bytes, table, &plan->table);
    }
    free(table);
    return status;
}

static tunefft_status build_plan(tunefft_plan *plan, const tunefft_problem *problem,
                                 const tunefft_plan_options *options)
{
    static const tunefft_direction directions[] = {TUNEFFT_FORWARD, TUNEFFT_INVERSE};
    tf_plan_direction *targets[] = {&plan->forward, &plan->inverse};
    const bool wanted[] = {problem->directions != TUNEFFT_INVERSE,
                           problem->directions != TUNEFFT_FORWARD};
    TF_TRY(tf_check_callback_directions(problem, options));
    tf_request requests[2] = {0};
    tf_grid grids[2][TF_ARRAY_COUNT];
    /* Both directions are checked before either is compiled. */
    for (int i = 0; i < 2; i++) {
        if (wanted[i]) {
            TF_TRY(tf_problem_from_user(problem, directions[i], &requests[i].problem));
            grids[i][TF_INPUT] = tf_grid_of(problem, i == 0);
            grids[i][TF_MIDDLE] = tf_grid_of(problem, i != 0);
            grids[i][TF_OUTPUT] = grids[i][problem->factor ? TF_INPUT : TF_MIDDLE];
            requests[i].grids = grids[i];
            TF_TRY(tf_complete_request(plan->context, options, &requests[i]));
            targets[i]->scales = tf_scales_of(problem, &requests[i].problem, directions[i]);
        }
    }
    TF_TRY(problem->columns ? list_columns(plan, problem, &requests[!wanted[0]].problem)
                            : TUNEFFT_OK);
    if (wanted[0]) {
        TF_TRY(tf_plan_build(plan->context, &requests[0], options, &plan->forward));
    }
    /* An element has other wavenumbers in a spectrum than in a signal. */
    const bool has_grid = requests->callbacks[TF_INPUT].grid || requests->callbacks[TF_OUTPUT].grid;
    if (wanted[0] && wanted[1] && !has_grid &&
        tf_problem_equals(&requests[0].problem, &requests[1].problem)) {
        plan->inverse.executable = plan->forward.executable;
        plan->inverse.origin = plan->forward.origin;
        return tf_tuner_key(&requests[1].problem, &plan->inverse.key);
    }
    return wanted[1] ? tf_plan_build(plan->context, &requests[1], options, &plan->inverse)
                     : TUNEFFT_OK;
}

tunefft_status tf_plan_begin(tunefft_context *context, const tunefft_plan_options *user,
                             uint64_t batch, tunefft_plan_options *options, tunefft_plan **plan)
{
    TF_TRY(tf_read_plan_options(user, options));
    TF_TRY(tf_check_plan_options(options));
    TF_TRY(tf_apply_compile_setting(&options->effort));
    TF_TRY(tf_enter_driver(NULL));
    *plan = calloc(1, sizeof **plan);
    if (!*plan) {
        return TF_OUT_OF_MEMORY();
    }
    atomic_fetch_add(&context->references, 1);
    (*plan)->context = context;
    (*plan)->batch = tf_max(batch, 1);
    return TUNEFFT_OK;
}

tunefft_status tf_plan_end(tunefft_status status, tunefft_plan **plan)
{
    if (status != TUNEFFT_OK) {
        tunefft_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

tunefft_status tf_plan_create(tunefft_context *context, const tunefft_problem *problem,
                              const tunefft_plan_options *options, tunefft_plan **plan)
{
    tunefft_problem user;
    tunefft_plan_options settings;
    TF_TRY(tf_read_problem(problem, &user));
    TF_TRY(tf_plan_begin(context, options, user.batch, &settings, plan));
    return tf_plan_end(build_plan(*plan, &user, &settings), plan);
}

tunefft_status tunefft_plan_create(tunefft_context *context, const tunefft_problem *problem,
                                   const tunefft_plan_options *options, tunefft_plan **plan)
{
    TF_REQUIRE(plan);
    *plan = NULL;
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    TF_TRY(tf_refuse_adaptive_callbacks(options));
    return tf_plan_create(context, problem, options, plan);
}

static void adapt(const tf_plan_direction *direction, bool is_due, tf_sample sample)
{
    if (direction->adaptation) {
        tf_adapt(direction->adaptation, direction->executable, is_due, &sample);
    }
}

static tunefft_status adapt_all(const tunefft_plan *plan, bool is_due)
{
    TF_REQUIRE(plan);
    TF_TRY(tf_enter_driver(NULL));
    adapt(&plan->forward, is_due, (tf_sample){0, plan->filter_spectrum_bytes, plan->table});
    adapt(&plan->inverse, is_due, (tf_sample){0, 0, plan->table});
    if (plan->filter) {
        const uint64_t bytes = plan->filter_taps * tf_tap_bytes(&plan->forward.executable->problem);
        adapt(&plan->filter->forward, is_due, (tf_sample){bytes, 0, plan->table});
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_plan_adapt(tunefft_plan *plan)
{
    return adapt_all(plan, false);
}

tunefft_status tunefft_plan_compile(tunefft_plan *plan)
{
    return adapt_all(plan, true);
}

tunefft_status tunefft_plan_destroy(tunefft_plan *plan)
{
    if (plan && !tf_is_forked()) {
        if (plan->inverse.executable != plan->forward.executable) {
            tf_executable_destroy(plan->inverse.executable);
        }
        tf_executable_destroy(plan->forward.executable);
        tf_adaptation_destroy(plan->forward.adaptation);
        tf_adaptation_destroy(plan->inverse.adaptation);
        tunefft_plan_destroy(plan->filter);
        if (plan->table.base) {
            const tf_runtime *runtime = &plan->context->runtime;
            runtime->launcher->release(runtime, &plan->table);
        }
        free(plan->forward.key);
        free(plan->inverse.key);
        tf_context_release(plan->context);
        free(plan);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_get_direction(const tunefft_plan *plan, tunefft_direction direction,
                                const tf_plan_direction **found)
{
    TF_REQUIRE(plan);
    if (direction != TUNEFFT_FORWARD && direction != TUNEFFT_INVERSE) {
        return TF_REFUSE("direction must be TUNEFFT_FORWARD or TUNEFFT_INVERSE");
    }
    *found = direction == TUNEFFT_FORWARD ? &plan->forward : &plan->inverse;
    if (!(*found)->executable) {
        return TF_REFUSE("direction is %s, which the problem's directions left out",
                         direction == TUNEFFT_FORWARD ? "forward" : "inverse");
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_plan_get_info(const tunefft_plan *plan, tunefft_direction direction,
                                     tunefft_plan_info *info)
{
    TF_REQUIRE(info);
    const tf_plan_direction *found = NULL;
    TF_TRY(tf_get_direction(plan, direction, &found));
    const tf_executable *successor = found->executable->successor;
    const tf_schedule *schedule = &found->executable->schedule;
    const tunefft_plan_info filled = {.origin = found->origin,
                                      .pass_count = (uint32_t)schedule->pass_count,
                                      .scratch_bytes = schedule->scratch_bytes,
                                      .problem = found->key,
                                      .recipe = (successor ? successor : found->executable)->recipe,
                                      .filter_spectrum_bytes = plan->filter_spectrum_bytes};
    return tf_write_struct(info, "info", &filled, sizeof filled);
}

tunefft_status tunefft_plan_get_pass_info(const tunefft_plan *plan, tunefft_direction direction,
                                          uint32_t index, tunefft_pass_info *info)
{
    TF_REQUIRE(info);
    const tf_plan_direction *found = NULL;
    TF_TRY(tf_get_direction(plan, direction, &found));
    const int count = found->executable->schedule.pass_count;
    if (index >= (uint32_t)count) {
        return TF_REFUSE("index is %" PRIu32 ", but the last pass is %d", index, count - 1);
    }
    const tf_executable *successor = found->executable->successor;
    const tf_executable *executable = successor ? successor : found->executable;
    const tf_schedule *schedule = &executable->schedule;
    int launch = schedule->launch_count - 1;
    while (schedule->launches[launch].passes > &schedule->passes[index]) {
        launch--;
    }
    const tunefft_pass_info filled = {.summary = executable->summaries[index],
                                      .source = executable->programs[launch].source};
    return tf_write_struct(info, "info", &filled, sizeof filled);
}
