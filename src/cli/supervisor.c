/* Tunes problems through other processes. searcher.h shows the messages. */
#include "supervisor.h"

#include "builders.h"
#include "child.h"
#include "interrupt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESTARTS = 5 }; /* For each problem. */

/* After Ctrl-C the search gets this long to time its last rounds. What it finished is saved. */
static const double stop_grace_seconds = 2;

/* Between candidates the search may compute a reference, which takes long for a large problem. */
static const double timeouts_between_trials = 5;

typedef struct supervisor {
    const search_settings *settings;
    tune_log *log;
    child searcher;
    builders *builders; /* NULL until a search needs them. */
    tunefft_device_info device;
    double stop_deadline; /* Infinite until Ctrl-C. */
} supervisor;

/* One call of tunefft_tune(), as seen from outside. */
typedef struct attempt {
    search_report latest; /* The latest report of a trial. */
    bool in_trial;
    bool trial_failed;
} attempt;

typedef enum reception { RECEIVED, DIED, SILENT, STOPPED } reception;

static reception receive(supervisor *self, double patience_seconds, search_report *report)
{
    const double deadline = tf_seconds() + patience_seconds;
    for (;;) {
        if (interrupted()) {
            self->stop_deadline = fmin(self->stop_deadline, tf_seconds() + stop_grace_seconds);
        }
        bool is_ready = false;
        child_await(&(const child *){&self->searcher}, &is_ready, 1,
                    fmin(deadline, self->stop_deadline));
        if (is_ready) {
            return channel_receive(self->searcher.channel, report, sizeof *report) ? RECEIVED
                                                                                   : DIED;
        }
        if (tf_seconds() >= self->stop_deadline) {
            return STOPPED;
        }
        if (tf_seconds() >= deadline) {
            return SILENT;
        }
    }
}

/* Ends the searching process, and says in `message` what had become of it. */
static void bury_searcher(supervisor *self, reception how, char *message, size_t message_bytes)
{
    const child_end end = child_stop(&self->searcher);
    if (how != DIED) {
        snprintf(message, message_bytes, "the searching process stopped answering");
    } else if (*end.crash) {
        snprintf(message, message_bytes, "the searching process died: %s", end.crash);
    } else {
        snprintf(message, message_bytes, "the searching process exited with status %d", end.status);
    }
}

static bool start_searcher(supervisor *self)
{
    if (self->searcher.id) {
        return true;
    }
    if (!searcher_start(&self->searcher, self->settings)) {
        return false;
    }
    search_report report;
    const reception how = receive(self, CHILD_START_SECONDS, &report);
    if (how == RECEIVED && report.event == SEARCH_READY) {
        self->device = report.device;
        return true;
    }
    if (how == RECEIVED) {
        child_stop(&self->searcher);
    } else {
        bury_searcher(self, how, report.message, sizeof report.message);
    }
    return how != STOPPED && FAIL("%s", report.message);
}

/* The builders start once the search has its context, since a device may admit only one process,
 * and get ready while it tries its first candidate. */
static void start_builders(supervisor *self)
{
    if (!self->builders) {
        self->builders = builders_start(self->settings, self->device.type);
    }
}

static void log_report(const supervisor *self, const search_report *report)
{
    tunefft_trial trial = report->trial;
    trial.recipe = report->recipe.text;
    trial.message = report->message;
    tune_log_trial(self->log, &trial);
}

/* These two ignore a failure to answer: the next receive() finds out what happened. */

static void answer_trial(supervisor *self, attempt *progress, const search_report *report)
{
    const bool stop = interrupted();
    channel_send(self->searcher.channel, &stop, sizeof stop);
    progress->latest = *report;
    progress->in_trial = report->trial.outcome == TUNEFFT_TRIAL_STARTED;
    if (!progress->in_trial) {
        progress->trial_failed = report->trial.outcome != TUNEFFT_TRIAL_OK;
        log_report(self, report);
    }
}

static void answer_prebuild(supervisor *self, const suite_entry *subject,
                            const search_report *report)
{
    const uint32_t count = report->recipe_count;
    recipe_text *recipes = resize_array(NULL, count, sizeof *recipes);
    tunefft_trial_outcome *outcomes = resize_array(NULL, count, sizeof *outcomes);
    if (channel_receive(self->searcher.channel, recipes, count * sizeof *recipes)) {
        builders_build(self->builders, subject, recipes, outcomes, count, report->seconds_left);
        channel_send(self->searcher.channel, outcomes, count * sizeof *outcomes);
    } else {
        child_kill(&self->searcher);
    }
    free(recipes);
    free(outcomes);
}

/* Serves the searching process until it reports the end of the search, or is lost. */
static reception follow_search(supervisor *self, const search_order *order, attempt *progress,
                               search_report *report)
{
    channel_send(self->searcher.channel, order, sizeof *order);
    for (;;) {
        /* A trial is a build and a run, and each has the timeout. */
        const double timeouts = progress->in_trial ? 2 : timeouts_between_trials;
        const reception how = receive(self, timeouts * self->settings->timeout_seconds, report);
        if (how != RECEIVED || report->event == SEARCH_FINISHED) {
            return how;
        }
        start_builders(self);
        if (report->event == SEARCH_TRIAL) {
            answer_trial(self, progress, report);
        } else {
            answer_prebuild(self, &order->subject, report);
        }
    }
}

/* Blames the candidate that was on trial, if any, and has the next process reject it. */
static void record_loss(supervisor *self, reception how, attempt *progress, search_order *order)
{
    search_report *lost = &progress->latest;
    bury_searcher(self, how, lost->message, sizeof lost->message);
    tune_log_note(self->log, "%s", lost->message);
    if (progress->in_trial) {
        lost->trial.outcome = how == DIED ? TUNEFFT_TRIAL_CRASHED : TUNEFFT_TRIAL_HUNG;
        log_report(self, lost);
        order->reject = lost->recipe;
        order->reject_outcome = lost->trial.outcome;
    }
}

static tuning_end record_result(supervisor *self, const tunefft_tune_result *result, bool restarted,
                                tuning *subject)
{
    /* A later process starts from the best so far, so its "before" is not the user's. */
    if (!restarted || subject->before_us == 0) {
        subject->before_us = result->before_us;
    }
    subject->after_us = result->after_us;
    memcpy(subject->winner.text, result->recipe, sizeof subject->winner.text);
    if (!result->stored) {
        tune_log_note(self->log, "the result could not be stored; TUNEFFT_LOG=1 shows why, and "
                                 "TUNEFFT_HOME names another folder");
        return TUNING_NOT_STORED;
    }
    if (result->complete) {
        return TUNING_COMPLETE;
    }
    return interrupted() ? TUNING_INTERRUPTED : TUNING_BUDGET_SPENT;
}

/* Never 0 unless there is no limit, so that a restart still ends with a result. */
static double remaining_budget(const supervisor *self, const tuning *subject)
{
    const double budget = self->settings->budget_seconds;
    return budget > 0 ? fmax(budget - (tf_seconds() - subject->start_seconds), 1e-3) : 0;
}

static tuning_end tune_problem(supervisor *self, tuning *subject)
{
    search_order order = {.subject = subject->entry};
    for (int restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
        if (interrupted() || !start_searcher(self)) {
            return interrupted() ? TUNING_INTERRUPTED : TUNING_FAILED;
        }
        order.budget_seconds = remaining_budget(self, subject);
        attempt progress = {0};
        search_report report;
        const reception how = follow_search(self, &order, &progress, &report);
        if (how == STOPPED) {
            return TUNING_INTERRUPTED;
        }
        if (how != RECEIVED) {
            record_loss(self, how, &progress, &order);
            continue;
        }
        if (report.status == TUNEFFT_OK) {
            return record_result(self, &report.result, restarts > 0, subject);
        }
        /* A kernel that hung or faulted leaves the context unusable. The library has rejected it,
         * so a new process can go on. */
        tune_log_note(self->log, "%s", report.message);
        if (report.status == TUNEFFT_ERROR_OPENCL) {
            child_stop(&self->searcher);
        }
        if (report.status != TUNEFFT_ERROR_OPENCL || !progress.trial_failed) {
            return TUNING_FAILED;
        }
    }
    tune_log_note(self->log, "giving up after %d restarts; another run goes on from here",
                  MAX_RESTARTS);
    return TUNING_FAILED;
}

bool supervisor_tune(const search_settings *settings, const suite *problems, tune_log *log)
{
    supervisor self = {.settings = settings, .log = log, .stop_deadline = INFINITY};
    interrupt_catch(true);
    bool ok = true;
    for (size_t i = 0; i < problems->count; i++) {
        if (interrupted() || !start_searcher(&self)) {
            ok = false;
            break;
        }
        if (i == 0) {
            fprintf(stderr, "Tuning on %s\n", self.device.name);
        }
        tuning *subject = tune_log_begin(log, subject_of(&problems->entries[i], self.device.type));
        subject->end = tune_problem(&self, subject);
        tune_log_end(log);
        ok = ok && (subject->end == TUNING_COMPLETE || subject->end == TUNING_BUDGET_SPENT);
    }
    child_kill(&self.searcher);
    builders_stop(self.builders);
    child_stop(&self.searcher);
    if (interrupted()) {
        return FAIL("interrupted; the same command goes on from here");
    }
    return ok;
}
