/* A first transform through a launcher that has never been seen to work. It has two passes, with
 * local memory, tables and scratch, so it takes the calls and arguments that any plan does. */
#include "base/numbers.h"
#include "tuner/tuner.h"
#include "tuner/verify/testbed.h"

enum { HANG_SECONDS = 30 };

static tunefft_status measure(const tf_runtime *runtime, tf_executable *executable, double *error)
{
    tf_testbed testbed;
    bool hung = false;
    tunefft_status status = tf_testbed_open(runtime, &executable->problem, &testbed);
    if (status == TUNEFFT_OK) {
        status = tf_testbed_prepare(&testbed, &executable->schedule);
    }
    if (status == TUNEFFT_OK) {
        status = tf_testbed_check(&testbed, executable, HANG_SECONDS, error, &hung);
    }
    if (!hung) { /* Releasing what a running kernel uses can block. */
        tf_testbed_close(&testbed);
        tf_executable_destroy(executable);
    }
    return status;
}

tunefft_status tf_prove_runtime(const tf_runtime *runtime)
{
    const tunefft_problem problem = {
        .rank = 1, .shape = {64}, .batch = 5, .placement = TUNEFFT_IN_PLACE};
    tf_request request = {.facts = runtime->facts, .max_scratch_bytes = TF_TOO_LARGE};
    tf_recipe recipe;
    tf_executable *executable = NULL;
    double error = 0;
    TF_TRY(tf_problem_from_user(&problem, TUNEFFT_FORWARD, &request.problem));
    TF_TRY(tf_recipe_parse("split:8x8 [gpu r4.2 w16 t4] [gpu r8 w8 t8]", &recipe));
    TF_TRY(tf_executable_create(runtime, &request, &recipe, &executable));
    TF_TRY(measure(runtime, executable, &error));
    return error <= tf_error_bound(&request.problem)
               ? TUNEFFT_OK
               : TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                         "a first transform through %s came out wrong, so tunefft will not use it "
                         "here: use an OpenCL context instead",
                         runtime->interface);
}
