/* A recipe's outcome is stored under the problem's key. A pass's time is stored under the
 * description of its shape, where every problem that has the same pass finds it. */
#include "tuner/records.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

/* The batch goes into the loops, so that equal work has one name. */
static tf_shape whole_shape(const tf_candidate *candidate)
{
    tf_shape whole = *candidate->shape;
    for (tf_loop *loop = whole.loops; loop < whole.loops + whole.loop_count; loop++) {
        loop->axis.length = tf_loop_length(loop, tf_problem_batch(&candidate->request->problem));
        loop->per_batch = false;
    }
    whole.is_first = whole.is_last = false;
    return whole;
}

/* The subject, and then the candidate. The caller frees both, even after a failure. */
static bool name(const tf_candidate *candidate, char **names)
{
    const tf_problem *problem = &candidate->request->problem;
    tf_text subject = {0};
    tf_text text = {0};
    if (!candidate->shape) {
        tf_problem_write_key(problem, &subject);
        if (candidate->is_for_batch) {
            tf_text_add(&subject, " over %" PRIu64, tf_problem_batch(problem));
        }
        tf_recipe_to_text(candidate->recipe, &names[1]);
    } else {
        const tf_shape whole = whole_shape(candidate);
        tf_shape_describe(&whole, &subject);
        tf_kernel_write(candidate->kernel, &text);
        tf_text_finish(&text, &names[1]);
    }
    return tf_text_finish(&subject, &names[0]) == TUNEFFT_OK && names[1];
}

static uint64_t hash_launch(const tf_launch *launch, const tf_request *request)
{
    tf_program program;
    if (tf_generate_program(launch, request, &program) != TUNEFFT_OK) {
        return 0;
    }
    const uint64_t hash = tf_hash(program.source);
    free(program.source);
    return hash;
}

/* Of the sources as a search compiles them: without callbacks, and with no limit but the device's.
 */
static uint32_t fingerprint(tf_tuner *tuner, const tf_candidate *candidate)
{
    const tf_request request = {tf_plain_request(candidate->request).problem, tf_tuner_facts(tuner),
                                .max_scratch_bytes = TF_TOO_LARGE};
    uint64_t hash = tf_hash(tuner->runtime->quirks.build_options);
    tf_schedule schedule;
    if (candidate->shape) {
        const tf_shape whole = whole_shape(candidate);
        tf_pass pass;
        if (tf_pass_create(&whole, candidate->kernel, &request.facts, &pass) == TUNEFFT_OK) {
            const tf_launch launch = tf_launch_of(&pass);
            hash += hash_launch(&launch, &request);
        }
    } else if (tf_plan(&request, candidate->recipe, &schedule) == TUNEFFT_OK) {
        for (int i = 0; i < schedule.launch_count; i++) {
            hash = 31 * hash + hash_launch(&schedule.launches[i], &request);
        }
        tf_schedule_free(&schedule);
    }
    return (uint32_t)(hash ^ hash >> 32U);
}

bool tf_recall(tf_tuner *tuner, tf_candidate candidate, tf_trial_record *record)
{
    char *names[2] = {NULL, NULL};
    tf_trial_record found;
    const bool holds = name(&candidate, names) &&
                       tf_store_find_trial(tuner->store, names[0], names[1], &found) &&
                       found.fingerprint == fingerprint(tuner, &candidate);
    *record = holds ? found : (tf_trial_record){TUNEFFT_TRIAL_STARTED};
    free(names[0]);
    free(names[1]);
    return holds;
}

bool tf_record(tf_tuner *tuner, tf_candidate candidate, tf_trial_record record)
{
    char *names[2] = {NULL, NULL};
    record.fingerprint = fingerprint(tuner, &candidate);
    const bool is_saved =
        name(&candidate, names) && tf_store_save_trial(tuner->store, names[0], names[1], &record);
    free(names[0]);
    free(names[1]);
    return is_saved;
}

tunefft_trial_outcome tf_outcome_of(tf_tuner *tuner, const tf_request *request,
                                    const tf_recipe *recipe)
{
    tf_trial_record record;
    return tf_recall(tuner, (tf_candidate){request, recipe}, &record) ? record.outcome
                                                                      : TUNEFFT_TRIAL_OK;
}
