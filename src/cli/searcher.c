/* The searching process: tunefft_tune(), with callbacks that ask the supervisor. */
#include "searcher.h"

#include "device.h"

#include <stdio.h>
#include <stdlib.h>

/* Without its supervisor the process has no purpose, and the library has saved as it went. */
static void require(bool supervisor_is_there)
{
    if (!supervisor_is_there) {
        _Exit(STATUS_FAILED);
    }
}

static int report_trial(const tunefft_trial *trial, void *user_data)
{
    const system_handle channel = *(const system_handle *)user_data;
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
    const system_handle channel = *(const system_handle *)user_data;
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

static void report_status(system_handle channel, search_report *report)
{
    if (report->status != TUNEFFT_OK) {
        report->event = SEARCH_FINISHED;
        snprintf(report->message, sizeof report->message, "%s", tunefft_last_error());
    }
    require(channel_send(channel, report, sizeof *report));
}

static void search(system_handle channel, tunefft_context *context, const search_settings *settings,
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

static void searcher_main(system_handle channel)
{
    search_settings settings;
    require(channel_receive(channel, &settings, sizeof settings));
    settings.device = channel_receive_text(channel);
    tunefft_context *context = NULL;
    search_report report = {.event = SEARCH_READY};
    report.status = device_open(settings.device, &context, &report.device);
    report_status(channel, &report);
    search_order order;
    while (context && channel_receive(channel, &order, sizeof order)) {
        subject_adopt(&order.subject);
        search(channel, context, &settings, &order);
        subject_release(&order.subject);
    }
    tunefft_context_destroy(context);
}

const child_role searcher_role = {"tunefft-search", searcher_main};

/* If the settings do not arrive, the first report does not either. */
bool searcher_start(child *process, const search_settings *settings)
{
    if (!child_start(process, &searcher_role, NULL)) {
        return false;
    }
    channel_send(process->channel, settings, sizeof *settings);
    channel_send_text(process->channel, settings->device);
    return true;
}
