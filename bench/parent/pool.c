/* The parent's side of the workers. */
#include "pool.h"

#include "common/waiting.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const activities[] = {
    [STEP_LOAD] = "loading",
    [STEP_PLAN_COLD] = "planning",
    [STEP_SEARCH] = "tuning",
    [STEP_PLAN_WARM] = "planning again",
    [STEP_CHECK] = "being checked",
    [STEP_ROUND] = "being timed",
    [STEP_RELEASE] = "releasing its plan",
};

/* A step's own allowance comes on top of the timeout, twice, as planners check it only between
 * candidates. */
static double time_limit(const worker *one, step what)
{
    const settings *options = one->setup.options;
    if (what == STEP_SEARCH) {
        return options->timeout_seconds + 2 * options->budget_seconds;
    }
    if (what == STEP_PLAN_COLD && one->setup.library->plans_alone) {
        return options->timeout_seconds + 2 * options->fftw_limit_seconds;
    }
    return options->timeout_seconds;
}

static void stop_as_failed(worker *one, step what, bool timed_out)
{
    const child_end end = child_stop(&one->process);
    char *text = one->answer.note;
    one->answer = (reply){.status = ROW_FAILED, .value = NAN};
    if (timed_out) {
        snprintf(text, NOTE_BYTES, "no answer within %g s while %s", time_limit(one, what),
                 activities[what]);
    } else if (*end.crash) {
        snprintf(text, NOTE_BYTES, "crashed while %s (%s)", activities[what], end.crash);
    } else {
        snprintf(text, NOTE_BYTES, "its process ended while %s", activities[what]);
    }
}

static bool send_request(worker *one, const request *asked)
{
    const bool sent = (one->process.id || worker_start(&one->process, &one->setup)) &&
                      channel_send(one->process.channel, asked, sizeof *asked);
    if (!sent) {
        stop_as_failed(one, asked->what, false);
    }
    return sent;
}

static void receive_answer(worker *one, step what)
{
    if (!channel_receive(one->process.channel, &one->answer, sizeof one->answer)) {
        stop_as_failed(one, what, false);
    } else if (one->answer.status == ROW_WRONG || one->answer.status == ROW_FAILED) {
        child_stop(&one->process);
    }
}

void pool_ask(worker *const *workers, size_t count, const request *asked, size_t at_once)
{
    const child *at_work[MAX_LIBRARIES]; /* NULL for a worker that is not. */
    bool is_ready[MAX_LIBRARIES];
    double deadlines[MAX_LIBRARIES];
    size_t started = 0;
    size_t busy = 0;
    while (started < count || busy > 0) {
        if (started < count && busy < at_once) {
            worker *one = workers[started];
            const bool sent = send_request(one, asked);
            at_work[started] = sent ? &one->process : NULL;
            deadlines[started++] = tf_seconds() + time_limit(one, asked->what);
            busy += sent;
            continue;
        }
        child_await(at_work, is_ready, started, INFINITY);
        for (size_t i = 0; i < started; i++) {
            const bool late = interrupted() || tf_seconds() > deadlines[i];
            if (!at_work[i] || !(is_ready[i] || late)) {
                continue;
            }
            if (is_ready[i]) {
                receive_answer(workers[i], asked->what);
            } else {
                stop_as_failed(workers[i], asked->what, true);
            }
            at_work[i] = NULL;
            busy--;
        }
    }
}
