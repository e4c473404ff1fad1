/* tunefft selftest: runs each check in each way, and prints a report. A row is begun before its
 * check runs, so the report also tells which one a driver has crashed or hung in. */
#include "checks.h"
#include "commands.h"
#include "device.h"
#include "subject.h"
#include "ways.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NAME_WIDTH = 17, PROBLEM_WIDTH = 45, CELL_WIDTH = 9, NOTE_BYTES = 2048 };

typedef enum outcome { RIGHT, SKIPPED, WRONG, FAILED, OUTCOMES } outcome;

typedef struct result {
    outcome kind;
    double error;
    char note[NOTE_BYTES]; /* A compiler's log is cut short. */
} result;

/* A device may lack what a recipe or a family needs, but must have a plan of its own choice. */
static bool may_be_refused(const check *row, const sample *data, const tunefft_device_info *device)
{
    return row->recipe || row->family != TUNEFFT_FAMILY_ANY ||
           (data->subject.problem.precision == TUNEFFT_F64 && !device->has_f64);
}

static result run_plan(const way *chosen, const tunefft_plan *plan, const sample *data)
{
    result made = {FAILED};
    tunefft_plan_info info = {.struct_size = sizeof info};
    tunefft_plan_get_info(plan, data->subject.problem.directions, &info);
    void *output = resize_array(NULL, data->output_bytes, 1);
    sample_prepare_output(data, output);
    const char *failure = way_run(chosen, plan, &info, data, output);
    if (failure) {
        snprintf(made.note, sizeof made.note, "%s: %s", info.recipe, failure);
    } else {
        made.error = sample_error(data, output);
        made.kind = made.error <= 1 ? RIGHT : WRONG;
        snprintf(made.note, sizeof made.note, "%s: the error is %.3g times the bound", info.recipe,
                 made.error);
    }
    free(output);
    return made;
}

static void print_cell(const result *made)
{
    static const char *const words[] = {[SKIPPED] = "-", [WRONG] = "WRONG", [FAILED] = "FAILED"};
    if (made->kind == RIGHT) {
        printf("%*.2f", CELL_WIDTH, made->error);
    } else {
        printf("%*s", CELL_WIDTH, words[made->kind]);
    }
    fflush(stdout);
}

/* Neighbours with the same note share a line. */
static void print_notes(const way_list *list, const result *results)
{
    const char *separator = "    ";
    for (int i = 0; i < list->count; i++) {
        if (results[i].kind == RIGHT) {
            continue;
        }
        printf("%s%s", separator, list->ways[i].name);
        separator = ", ";
        if (i + 1 == list->count || strcmp(results[i].note, results[i + 1].note) != 0) {
            printf(": %s\n", results[i].note);
            separator = "    ";
        }
    }
}

static void run_in_each_way(const check *row, const sample *data, const way_list *list,
                            const tunefft_device_info *device, int *counts)
{
    result results[MAX_WAYS];
    result refusal = {FAILED};
    tunefft_plan *plan = NULL;
    for (int i = 0; i < list->count; i++) {
        const way *chosen = &list->ways[i];
        if (i == 0 || chosen->context != chosen[-1].context) {
            tunefft_plan_destroy(plan);
            const tunefft_status status =
                subject_plan(chosen->context, &data->subject, row->family, row->recipe, &plan);
            const bool is_excused =
                status == TUNEFFT_ERROR_UNSUPPORTED && may_be_refused(row, data, device);
            refusal.kind = is_excused ? SKIPPED : FAILED;
            snprintf(refusal.note, sizeof refusal.note, "%s", tunefft_last_error());
        }
        results[i] = plan ? run_plan(chosen, plan, data) : refusal;
        counts[results[i].kind]++;
        print_cell(&results[i]);
    }
    tunefft_plan_destroy(plan);
    putchar('\n');
    print_notes(list, results);
}

static void run_check(const check *row, const way_list *list, const tunefft_device_info *device,
                      int *counts)
{
    char text[SUITE_TEXT_BYTES];
    suite problems;
    snprintf(text, sizeof text, "%s", row->problem);
    if (suite_load(NULL, &(char *){text}, 1, &problems) != STATUS_OK) {
        counts[FAILED]++;
        return;
    }
    printf("%-*s%-*s", NAME_WIDTH, row->name, PROBLEM_WIDTH, row->problem);
    fflush(stdout);
    const suite_entry subject = subject_of(problems.entries, device->type);
    sample data = sample_create(&subject);
    run_in_each_way(row, &data, list, device, counts);
    sample_release(&data);
    suite_release(&problems);
}

static bool is_wanted(const check *row, const command_line *line)
{
    bool has_words = true;
    for (int i = 0; i < line->argument_count; i++) {
        const char *word = line->arguments[i];
        has_words = has_words && (strstr(row->name, word) || strstr(row->problem, word));
    }
    return has_words;
}

static void print_device(const tunefft_device_info *device)
{
    printf("tunefft %s selftest\ndevice: %s, by %s\ndriver: %s, on %s\n", tunefft_version(),
           device->name, device->vendor, device->driver, device->platform);
    printf("limits: %" PRIu32 " units, %" PRIu64 " MiB, %" PRIu64 " KiB of local memory, %s f64\n",
           device->compute_units, device->memory_bytes >> 20U, device->local_bytes >> 10U,
           device->has_f64 ? "with" : "no");
    fflush(stdout);
}

static void print_heading(const way_list *list)
{
    printf("\nA number is the worst error, as a share of the bound.\n\n%-*s%-*s", NAME_WIDTH,
           "check", PROBLEM_WIDTH, "problem");
    for (int i = 0; i < list->count; i++) {
        printf("%*s", CELL_WIDTH, list->ways[i].name);
    }
    putchar('\n');
}

static exit_status test_device(const command_line *line, const void *settings)
{
    (void)settings;
    const check *row = selftest_checks;
    while (row->name && !is_wanted(row, line)) {
        row++;
    }
    if (!row->name) {
        return WRONG_CALL("no check has all these words in its name or its problem");
    }
    const time_t start = time(NULL);
    tunefft_context *context = NULL;
    tunefft_device_info device;
    if (!succeeded(device_open(line->device, &context, &device))) {
        return STATUS_FAILED;
    }
    print_device(&device);
    way_list list = ways_open(context);
    print_heading(&list);
    int counts[OUTCOMES] = {[FAILED] = list.broken};
    for (; row->name; row++) {
        if (is_wanted(row, line)) {
            run_check(row, &list, &device, counts);
        }
    }
    printf("\n%d right, %d wrong, %d failed and %d skipped, in %.0f s\n", counts[RIGHT],
           counts[WRONG], counts[FAILED], counts[SKIPPED], difftime(time(NULL), start));
    fflush(stdout);
    ways_close(&list);
    tunefft_context_destroy(context);
    return counts[WRONG] + counts[FAILED] > 0 ? STATUS_FAILED : STATUS_OK;
}

static const struct option options[] = {COMMON_OPTIONS, {0}};

const command selftest_command = {
    .name = "selftest",
    .summary = "check that a device computes the right numbers",
    .usage = "[--device DEVICE] [WORD...]",
    .help = "Checks each family of kernels and each algorithm on a device, through each\n"
            "interface that it has, and prints a report. It takes a few minutes. The exit\n"
            "status is 1 if a number is wrong or a call fails.\n\n"
            "With WORDs, such as 'gpu f32', it runs only the checks that have them all in\n"
            "their name or their problem.\n\n",
    .options = options,
    .run = test_device};
