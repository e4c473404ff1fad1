/* The searching process: tunefft_tune(), with callbacks that ask the supervisor. */
#include "searcher.h"

#include "child.h"
#include "device.h"

#include <stdio.h>
#include <unistd.h>

/* Without its supervisor the process has no purpose, and the library has saved as it went. */
static void require(bool supervisor_is_there)
{
    if (!supervisor_is_there) {
        _exit(1);
    }
}

static int report_trial(const tunefft_trial *trial, void *user_data)
{
    const int channel = *(const int *)user_data;
    search_report report = {.event = SEARCH_TRIAL, .trial = *trial};
    snprintf(report.recipe.text, sizeof report.recipe.text, "%s", trial->recipe);
    snprintf(report.message, sizeof report.message, "%s", trial->message);
    bool stop = false;
    require(channel_send(channel, &report, sizeof report));
    require(channel_receive(channel, &stop, sizeof stop));
    return stop;
}

static void request_builds(const char *const *recipes, tunefft_trial_outcome *outcomes,
                           uint32_t count, double seconds_left, void *user_data)
{
    const int channel = *(const int *)user_data;
    const search_report report = {
        .event = SEARCH_PREBUILD, .recipe_count = count, .seconds_left = seconds_left};
    require(channel_send(channel, &report, sizeof report));
    for (uint32_t i = 0; i < count; i++) {
        recipe_text recipe = {""};
        snprintf(recipe.text, sizeof recipe.text, "%s", recipes[i]);
        require(channel_send(channel, &recipe, sizeof recipe));
    }
    require(channel_receive(channel, outcomes, count * sizeof *outcomes));
}

static void report_status(int channel, search_report *report)
{
    if (report->status != TUNEFFT_OK) {
        report->event = SEARCH_FINISHED;
        snprintf(report->message, sizeof report->message, "%s", tunefft_last_error());
    }
    require(channel_send(channel, report, sizeof *report));
}

static void search(int channel, tunefft_context *context, const search_settings *settings,
                   const search_order *order)
{
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .effort = settings->effort,
                                          .family = settings->family,
                                          .budget_seconds = order->budget_seconds,
                                          .hang_seconds = settings->timeout_seconds,
                                          .on_trial = report_trial,
                                          .prebuild = request_builds,
                                          .prebuild_jobs = settings->jobs,
                                          .user_data = &channel};
    search_report report = {.event = SEARCH_FINISHED, .result.struct_size = sizeof report.result};
    if (*order->reject.text) {
        report.status =
            subject_reject(context, &order->subject, order->reject.text, order->reject_outcome);
    }
    if (report.status == TUNEFFT_OK) {
        report.status = subject_tune(context, &order->subject, &options, &report.result);
    }
    report_status(channel, &report);
}

void searcher_main(int channel, const void *argument)
{
    const search_settings *settings = argument;
    tunefft_context *context = NULL;
    search_report report = {.event = SEARCH_READY};
    report.status = device_open(settings->device, &context, &report.device);
    report_status(channel, &report);
    search_order order;
    while (context && channel_receive(channel, &order, sizeof order)) {
        search(channel, context, settings, &order);
    }
    tunefft_context_destroy(context);
}
