/* tunefft explain: shows the plan that the library makes for a problem, and where it came from. */
#include "commands.h"
#include "device.h"
#include "options.h"
#include "profile.h"
#include "subject.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct explain_settings {
    bool source;
    bool measures;
    tunefft_family family;
    const char *recipe;
    const char *device_profile;
} explain_settings;

static const char *const origin_names[] = {[TUNEFFT_ORIGIN_MODEL] = "model",
                                           [TUNEFFT_ORIGIN_SHIPPED] = "shipped",
                                           [TUNEFFT_ORIGIN_STORE] = "store",
                                           [TUNEFFT_ORIGIN_CALLER] = "caller"};

static void print_summary(uint32_t number, const tunefft_pass_info *pass)
{
    printf("  pass %" PRIu32 ": %s\n", number, pass->summary);
}

/* Scripts split the output at this marker, which docs/reference/commands.md promises. */
static void print_source(uint32_t number, const tunefft_pass_info *pass)
{
    const size_t length = strlen(pass->source);
    printf("// ==== tunefft pass %" PRIu32 " ====\n%s%s", number, pass->source,
           length > 0 && pass->source[length - 1] == '\n' ? "" : "\n");
}

static bool print_passes(const tunefft_plan *plan, tunefft_direction direction, uint32_t count,
                         void (*print)(uint32_t number, const tunefft_pass_info *pass))
{
    for (uint32_t index = 0; index < count; index++) {
        tunefft_pass_info pass = {.struct_size = sizeof pass};
        if (!succeeded(tunefft_plan_get_pass_info(plan, direction, index, &pass))) {
            return false;
        }
        print(index, &pass);
    }
    return true;
}

static bool print_plan(tunefft_context *context, const tunefft_plan *plan, const suite_entry *entry,
                       const char *device, const explain_settings *settings)
{
    const tunefft_problem *problem = &entry->problem;
    const tunefft_direction direction = problem->directions;
    tunefft_plan_info info = {.struct_size = sizeof info};
    if (!succeeded(tunefft_plan_get_info(plan, direction, &info))) {
        return false;
    }
    printf("problem: %s\nbatch: %" PRIu64 "\ncanonical: %s\ndevice: %s\n", entry->text,
           problem->batch, info.problem, device);
    printf("origin: %s\nrecipe: %s\npasses: %" PRIu32 "\n", origin_names[info.origin], info.recipe,
           info.pass_count);
    if (!print_passes(plan, direction, info.pass_count, print_summary)) {
        return false;
    }
    printf("scratch: %" PRIu64 " bytes\n", info.scratch_bytes);
    return (!settings->measures || profile_print(context, entry, info.recipe)) &&
           (!settings->source || print_passes(plan, direction, info.pass_count, print_source));
}

static bool explain_problem(const suite_entry *entry, const char *selector,
                            const explain_settings *settings)
{
    tunefft_context *context = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    if (!succeeded(settings->device_profile
                       ? tunefft_context_create_for_profile(settings->device_profile, &context)
                       : device_open(selector, &context, &device))) {
        return false;
    }
    tunefft_context_get_device_info(context, &device);
    const suite_entry subject = subject_of(entry, device.type);
    tunefft_plan *plan = NULL;
    const bool ok =
        succeeded(subject_plan(context, &subject, settings->family, settings->recipe, &plan)) &&
        print_plan(context, plan, &subject, device.name, settings);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return ok;
}

static exit_status explain(const command_line *line, const void *data)
{
    const explain_settings *settings = data;
    if (line->argument_count != 1) {
        return WRONG_CALL("explain needs one problem, such as c2c-f32-1024");
    }
    if ((line->device || settings->measures) && settings->device_profile) {
        return WRONG_CALL("%s and --device-profile exclude each other",
                          line->device ? "--device" : "--profile");
    }
    suite problems;
    exit_status status = suite_load(NULL, line->arguments, 1, &problems);
    if (status == STATUS_OK && !explain_problem(problems.entries, line->device, settings)) {
        status = STATUS_FAILED;
    }
    suite_release(&problems);
    return status;
}

static bool take_option(int option, const char *value, void *data)
{
    explain_settings *settings = data;
    switch (option) {
    case 'f':
        return option_family("--family", value, &settings->family);
    case 'p':
        settings->device_profile = value;
        return true;
    case 'm':
        settings->measures = true;
        return true;
    case 'r':
        settings->recipe = value;
        return true;
    default:
        settings->source = true;
        return true;
    }
}

static const struct option options[] = {COMMON_OPTIONS,
                                        {"device-profile", required_argument, NULL, 'p'},
                                        {"family", required_argument, NULL, 'f'},
                                        {"profile", no_argument, NULL, 'm'},
                                        {"recipe", required_argument, NULL, 'r'},
                                        {"source", no_argument, NULL, 's'},
                                        {0}};

const command explain_command = {
    .name = "explain",
    .summary = "show how a problem is transformed",
    .usage = "[OPTION...] PROBLEM",
    .help =
        "Shows where a problem's plan comes from, its recipe, its passes and its scratch.\n"
        "\n" PROBLEM_HELP "Without a batch, it has the one that 'tunefft tune' gives it.\n\n"
        "  --profile         also check and time the plan, and show where each launch's time goes\n"
        "  --source          also print the OpenCL C of each pass\n"
        "  --family FAMILY   use only gpu, cpu, staged or general kernels\n"
        "  --recipe TEXT     use exactly this recipe\n"
        "  --device-profile NAME\n"
        "                    plan for an h100, mi210, rx6800, intel-max or intel-arc that\n"
        "                    need not be there, and compile nothing\n",
    .options = options,
    .take_option = take_option,
    .settings_bytes = sizeof(explain_settings),
    .run = explain};
