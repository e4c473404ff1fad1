/* The public function that plans a ragged batch. */
#include "tunefft_ragged.h"

#include "api/handles.h"
#include "runtime/ragged.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static tunefft_status build_direction(tunefft_context *context, const tf_ragged *ragged,
                                      const tunefft_plan_options *options,
                                      tf_plan_direction *direction)
{
    tf_request request = {.problem = ragged->whole};
    TF_TRY(tf_complete_request(context, options, &request));
    if (request.problem.in_place && !tf_problem_has_equal_scalars(&request.problem)) {
        return TF_REFUSE("placement is in place, so both sides of a ragged batch need the same "
                         "storage, or the same element_bytes in their callbacks");
    }
    tf_text key = {0};
    tf_text_add(&key, "ragged-%" PRIu64, ragged->count);
    TF_TRY(tf_text_finish(&key, &direction->key));
    direction->scales.output = 1; /* Each row has its own. */
    const tunefft_status status =
        tf_executable_create_ragged(&context->runtime, &request, ragged, &direction->executable);
    if (status == TUNEFFT_ERROR_BUILD) {
        tf_blame_callbacks(context, &request);
    }
    return status;
}

static tunefft_status build_plan(tunefft_plan *plan, const tunefft_problem *problem,
                                 const tunefft_rows *rows, tunefft_plan_options options)
{
    if (options.recipe || (options.family && options.family != TUNEFFT_FAMILY_GENERAL) ||
        options.effort == TUNEFFT_MEASURE || options.effort == TUNEFFT_EXHAUSTIVE) {
        return TF_REFUSE("a ragged batch always takes the general kernels, so options can have no "
                         "recipe, no other family, and no effort that searches");
    }
    const tunefft_problem plain = {0};
    if (memcmp((const char *)problem + TF_FIRST_PROBLEM_BYTES, &plain,
               sizeof plain - TF_FIRST_PROBLEM_BYTES) != 0 ||
        problem->placement == TUNEFFT_OVERWRITE_INPUT) {
        return TF_REFUSE("problem: a ragged batch has no pruning, columns or factor, and does not "
                         "overwrite its input");
    }
    TF_TRY(tf_check_callback_directions(problem, &options));
    options.effort = TUNEFFT_INSTANT;
    const uint64_t *const offsets[] = {rows->signal_offsets, rows->spectrum_offsets};
    tunefft_status status = TUNEFFT_OK;
    for (tunefft_direction way = TUNEFFT_FORWARD; status == TUNEFFT_OK && way <= TUNEFFT_INVERSE;
         way++) {
        if (problem->directions == (way == TUNEFFT_FORWARD ? TUNEFFT_INVERSE : TUNEFFT_FORWARD)) {
            continue;
        }
        tf_ragged ragged;
        status = tf_ragged_from_user(problem, way, rows->count, rows->lengths, offsets, &ragged);
        if (status == TUNEFFT_OK) {
            status = build_direction(plan->context, &ragged, &options,
                                     way == TUNEFFT_FORWARD ? &plan->forward : &plan->inverse);
        }
        free(ragged.rows);
    }
    return status;
}

tunefft_status tunefft_plan_create_ragged(tunefft_context *context, const tunefft_problem *problem,
                                          const tunefft_rows *rows,
                                          const tunefft_plan_options *options, tunefft_plan **plan)
{
    TF_REQUIRE(plan);
    *plan = NULL;
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    TF_REQUIRE(rows);
    tunefft_problem user;
    tunefft_rows list;
    tunefft_plan_options settings;
    TF_TRY(tf_read_problem(problem, &user));
    TF_TRY(tf_read_struct(rows, "rows", &list, sizeof list));
    if (list.count == 0 || list.count > TUNEFFT_MAX_ROWS) {
        return TF_REFUSE("count is %" PRIu64 "; it must be 1 to %d", list.count, TUNEFFT_MAX_ROWS);
    }
    TF_TRY(list.lengths ? TUNEFFT_OK : TF_REFUSE("lengths is NULL"));
    TF_TRY(tf_plan_begin(context, options, user.batch, &settings, plan));
    return tf_plan_end(build_plan(*plan, &user, &list, settings), plan);
}
