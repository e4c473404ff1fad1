/* tunefft sweep: checks and times a recipe while one or two of its parameters change. */
#include "columns.h"
#include "commands.h"
#include "csv.h"
#include "device.h"
#include "files.h"
#include "options.h"
#include "variation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VARIED = 2, MAX_RECIPES = 16, MAX_PASS = 31, MESSAGE_BYTES = 256 };

typedef struct sweep_settings {
    variation varied[MAX_VARIED];
    int varied_count;
    const char *recipes[MAX_RECIPES];
    size_t recipe_count;
    tunefft_family family;
    bool has_pass;
    uint32_t pass;
    const char *csv_path;
} sweep_settings;

typedef struct point {
    const char *values[MAX_VARIED];
    recipe_text recipe;
    tunefft_trial trial; /* Without its strings. */
    char message[MESSAGE_BYTES];
} point;

typedef struct sweep {
    sweep_settings settings;
    suite_entry subject;
    point *points;
    size_t count;
    size_t done;
    double best_us;
} sweep;

/* ---- The points ---- */

/* The plan's recipe, and of the chosen pass its summary and which of the kernels is its own. */
static bool describe_base(tunefft_context *context, sweep *self, recipe_text *base, int *kernel)
{
    sweep_settings *settings = &self->settings;
    const tunefft_direction direction = self->subject.problem.directions;
    tunefft_plan *plan = NULL;
    tunefft_plan_info info = {.struct_size = sizeof info};
    tunefft_pass_info pass = {.struct_size = sizeof pass};
    bool ok = succeeded(subject_plan(context, &self->subject, settings->family,
                                     settings->recipes[0], &plan)) &&
              succeeded(tunefft_plan_get_info(plan, direction, &info));
    if (ok && settings->pass >= info.pass_count) {
        ok = FAIL("--pass is %" PRIu32 ", but the last is %" PRIu32, settings->pass,
                  info.pass_count - 1);
    }
    *kernel = ALL_KERNELS;
    for (uint32_t i = 0; ok && i <= settings->pass; i++) {
        ok = succeeded(tunefft_plan_get_pass_info(plan, direction, i, &pass));
        *kernel += ok && settings->has_pass && strchr(pass.summary, '[');
    }
    if (ok && settings->has_pass && !strchr(pass.summary, '[')) {
        ok = FAIL("pass %" PRIu32 " has no parameters", settings->pass);
    }
    for (int i = 0; ok && i < settings->varied_count; i++) {
        ok = variation_complete(&settings->varied[i], info.recipe, *kernel, pass.summary);
    }
    snprintf(base->text, sizeof base->text, "%s", ok ? info.recipe : "");
    tunefft_plan_destroy(plan);
    return ok;
}

static bool list_points(tunefft_context *context, sweep *self)
{
    const sweep_settings *settings = &self->settings;
    recipe_text base;
    int kernel = ALL_KERNELS;
    if (settings->varied_count > 0 && !describe_base(context, self, &base, &kernel)) {
        return false;
    }
    self->count = settings->varied_count > 0 ? 1 : settings->recipe_count;
    for (int i = 0; i < settings->varied_count; i++) {
        self->count *= (size_t)settings->varied[i].count;
    }
    self->points = resize_array(NULL, self->count, sizeof *self->points);
    bool ok = true;
    for (size_t index = 0; ok && index < self->count; index++) {
        point *next = &self->points[index];
        *next = (point){0};
        snprintf(next->recipe.text, sizeof next->recipe.text, "%s",
                 settings->varied_count > 0 ? base.text : settings->recipes[index]);
        size_t rest = index;
        for (int i = settings->varied_count - 1; ok && i >= 0; i--) {
            const variation *varied = &settings->varied[i];
            const int value = (int)(rest % (size_t)varied->count);
            rest /= (size_t)varied->count;
            next->values[i] = varied->values[value];
            ok = variation_apply(varied, value, kernel, &next->recipe);
        }
    }
    return ok;
}

static int take_trial(const tunefft_trial *trial, void *data)
{
    sweep *self = data;
    if (trial->outcome == TUNEFFT_TRIAL_STARTED) {
        return 0;
    }
    point *tried = &self->points[self->done++];
    tried->trial = *trial;
    snprintf(tried->message, sizeof tried->message, "%.*s", (int)strcspn(trial->message, "\t\r\n"),
             trial->message);
    if (trial->outcome == TUNEFFT_TRIAL_OK) {
        self->best_us = fmin(self->best_us, trial->time_us);
    }
    if (stream_is_terminal(stderr)) {
        fprintf(stderr, "\r%zu of %zu%s", self->done, self->count,
                self->done == self->count ? "\r\033[K" : "");
    }
    return 0;
}

static bool measure(tunefft_context *context, sweep *self)
{
    const char **recipes = resize_array(NULL, self->count, sizeof *recipes);
    for (size_t i = 0; i < self->count; i++) {
        recipes[i] = self->points[i].recipe.text;
    }
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .family = self->settings.family,
                                          .on_trial = take_trial,
                                          .user_data = self,
                                          .recipes = recipes,
                                          .recipe_count = self->count};
    const bool ok = succeeded(subject_tune(context, &self->subject, &options, NULL));
    free(recipes);
    return ok;
}

/* ---- The table and the file ---- */

static void write_rows(tf_text *rows, const void *data)
{
    const sweep *self = data;
    const int varied_count = self->settings.varied_count;
    for (int i = 0; i < varied_count; i++) {
        tf_text_add(rows, "%s\t", self->settings.varied[i].name);
    }
    tf_text_add(rows, "time_us\tover_best\tmodel_us\terror\trecipe\n");
    for (const point *row = self->points; row < self->points + self->done; row++) {
        const tunefft_trial *trial = &row->trial;
        for (int i = 0; i < varied_count; i++) {
            tf_text_add(rows, "%s\t", row->values[i]);
        }
        if (trial->outcome == TUNEFFT_TRIAL_OK) {
            tf_text_add(rows, "%.1f\t%.2f\t%.1f\t%.1e\t%s\n", trial->time_us,
                        trial->time_us / self->best_us, trial->model_us, trial->rel_l2_error,
                        row->recipe.text);
        } else {
            tf_text_add(rows, "-\t-\t-\t-\t%s: %s\n", outcome_name(trial->outcome), row->message);
        }
    }
}

static void write_csv(FILE *file, const sweep *self, const char *device)
{
    fputs("problem,batch,device,parameter,value,second_parameter,second_value,outcome,time_us,"
          "model_us,rel_l2_error,recipe,message\n",
          file);
    for (const point *row = self->points; row < self->points + self->done; row++) {
        const tunefft_trial *trial = &row->trial;
        const bool ok = trial->outcome == TUNEFFT_TRIAL_OK;
        csv_write_text(file, self->subject.text);
        fprintf(file, ",%" PRIu64 ",", self->subject.problem.batch);
        csv_write_text(file, device);
        /* The "r" keeps a spreadsheet from taking radices for a fraction or a date. */
        for (int i = 0; i < MAX_VARIED; i++) {
            const char *name = row->values[i] ? self->settings.varied[i].name : "";
            fprintf(file, ",%s,%s%s", name, strcmp(name, "radices") == 0 ? "r" : "",
                    row->values[i] ? row->values[i] : "");
        }
        fprintf(file, ",%s", outcome_name(trial->outcome));
        csv_write_number(file, trial->time_us, ok);
        csv_write_number(file, trial->model_us, trial->model_us > 0);
        csv_write_number(file, trial->rel_l2_error, ok || trial->outcome == TUNEFFT_TRIAL_WRONG);
        fputc(',', file);
        csv_write_text(file, row->recipe.text);
        fputc(',', file);
        csv_write_text(file, row->message);
        fputc('\n', file);
    }
}

/* What was measured is shown even if the device then failed. */
static bool report(const sweep *self, const char *device)
{
    printf("%s, batch %" PRIu64 ", on %s\n\n", self->subject.text, self->subject.problem.batch,
           device);
    columns_print_from(write_rows, self, &"rrrrrr"[MAX_VARIED - self->settings.varied_count]);
    fflush(stdout);
    bool ok = isfinite(self->best_us) || FAIL("no point could be timed");
    for (const point *row = self->points; row < self->points + self->done; row++) {
        ok = (row->trial.outcome != TUNEFFT_TRIAL_WRONG || FAIL("%s is wrong", row->recipe.text)) &&
             ok;
    }
    replacement csv;
    if (!self->settings.csv_path) {
        return ok;
    }
    if (!replacement_open(self->settings.csv_path, &csv)) {
        return false;
    }
    write_csv(csv.file, self, device);
    return replacement_commit(&csv) && ok;
}

/* ---- The command ---- */

static bool sweep_problem(const suite_entry *entry, const char *selector, sweep *self)
{
    tunefft_context *context = NULL;
    tunefft_device_info device;
    if (!succeeded(device_open(selector, &context, &device))) {
        return false;
    }
    self->subject = subject_of(entry, device.type);
    const bool is_measured = list_points(context, self) && measure(context, self);
    const bool ok = self->done > 0 && report(self, device.name) && is_measured;
    free(self->points);
    /* After a hang, releasing the device could block for ever. */
    tunefft_context_destroy(is_measured || self->done == 0 ? context : NULL);
    return ok;
}

static exit_status run_sweep(const command_line *line, const void *data)
{
    const sweep_settings *settings = data;
    if (line->argument_count != 1) {
        return WRONG_CALL("sweep needs one problem, such as c2c-f32-1024");
    }
    if (settings->varied_count > 0 ? settings->recipe_count > 1
                                   : settings->recipe_count == 0 || settings->has_pass) {
        return WRONG_CALL("give --vary and at most one --recipe, or else only the recipes to time");
    }
    suite problems;
    exit_status status = suite_load(NULL, line->arguments, 1, &problems);
    sweep self = {*settings, .best_us = INFINITY};
    if (status == STATUS_OK && !sweep_problem(problems.entries, line->device, &self)) {
        status = STATUS_FAILED;
    }
    suite_release(&problems);
    return status;
}

static bool add_variation(sweep_settings *settings, const char *text)
{
    if (settings->varied_count == MAX_VARIED) {
        return FAIL("--vary can be given twice, for a grid, but no more");
    }
    variation *added = &settings->varied[settings->varied_count++];
    return variation_parse(text, added) &&
           (added == settings->varied || added->parameter != settings->varied->parameter ||
            FAIL("--vary names %s twice", added->name));
}

static bool take_option(int option, const char *value, void *data)
{
    sweep_settings *settings = data;
    uint64_t pass = 0;
    switch (option) {
    case 'c':
        settings->csv_path = value;
        return *value || FAIL("--csv needs the name of a file");
    case 'f':
        return option_family("--family", value, &settings->family);
    case 'p':
        settings->has_pass =
            strcmp(value, "0") == 0 || option_count("--pass", value, MAX_PASS, &pass);
        settings->pass = (uint32_t)pass;
        return settings->has_pass;
    case 'r':
        if (settings->recipe_count == MAX_RECIPES || strlen(value) >= sizeof(recipe_text)) {
            return FAIL("--recipe takes up to %d recipes of %zu bytes", MAX_RECIPES,
                        sizeof(recipe_text) - 1);
        }
        settings->recipes[settings->recipe_count++] = value;
        return true;
    default:
        return add_variation(settings, value);
    }
}

static const struct option options[] = {COMMON_OPTIONS,
                                        {"csv", required_argument, NULL, 'c'},
                                        {"family", required_argument, NULL, 'f'},
                                        {"pass", required_argument, NULL, 'p'},
                                        {"recipe", required_argument, NULL, 'r'},
                                        {"vary", required_argument, NULL, 'v'},
                                        {0}};

const command sweep_command = {
    .name = "sweep",
    .summary = "time a recipe while one or two of its parameters change",
    .usage = "[OPTION...] PROBLEM --vary PARAMETER[=V1,V2,...]",
    .help =
        "Checks and times the plan's recipe with each value of a parameter, and holds the rest\n"
        "fixed. Nothing is stored.\n"
        "\n" PROBLEM_HELP "Without a batch, it has the one that 'tunefft tune' gives it.\n\n"
        "  --vary PARAMETER[=V1,V2,...]\n"
        "                    work-items, transforms, radices, vector-width, registers or lag.\n"
        "                    Give it twice for a grid. Radices are written like 16.8.8.\n"
        "  --pass N          change only this pass, counted from 0 (default: all)\n"
        "  --family FAMILY   start from the plan of gpu, cpu or general kernels\n"
        "  --recipe TEXT     start from this recipe. Without --vary, time each one that is given.\n"
        "  --csv FILE        also write the points as CSV, which plot-sweep draws\n",
    .options = options,
    .take_option = take_option,
    .settings_bytes = sizeof(sweep_settings),
    .run = run_sweep};
