/* Evaluates the cost model with any constants, for scripts/fit-model. An argument names the device.
 *
 * It first prints the device's family, its kind of kernel and its name, and on a second line its
 * constants. Then it takes these lines, whose fields are separated by tabs:
 *
 *     NAME VALUE                         sets a constant
 *     trial PROBLEM BATCH PASS RECIPE    adds a trial of one pass, or of all for -1
 *     estimate                           prints the microseconds of each trial
 *     choose PROBLEM BATCH               prints the recipe that an untuned plan would get */
#include "api/handles.h"
#include "cli/device.h"
#include "plan/model/cost.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    tf_request request;
    tf_schedule schedule;
    long pass;
    struct trial *next;
} trial;

static tunefft_context *context;
static tf_model model;
static trial *trials;
static trial **end_of_trials = &trials;

static const char *next_field(void)
{
    const char *field = strtok(NULL, "\t\r\n");
    return field ? field : "";
}

static tunefft_status read_request(tf_request *request)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    TF_TRY(tunefft_problem_parse(next_field(), &problem));
    problem.batch = strtoull(next_field(), NULL, 10);
    TF_TRY(tf_problem_from_user(&problem, problem.directions, &request->problem));
    TF_TRY(tf_complete_request(context, &(tunefft_plan_options){0}, request));
    request->facts.model = &model;
    request->is_draft = true;
    return TUNEFFT_OK;
}

static tunefft_status add_trial(void)
{
    trial *added = *end_of_trials = calloc(1, sizeof *added);
    tf_recipe recipe;
    if (!added) {
        return TF_OUT_OF_MEMORY();
    }
    end_of_trials = &added->next;
    TF_TRY(read_request(&added->request));
    added->pass = strtol(next_field(), NULL, 10);
    TF_TRY(tf_recipe_parse(next_field(), &recipe));
    return tf_plan(&added->request, &recipe, &added->schedule);
}

static void print_estimates(void)
{
    for (const trial *one = trials; one; one = one->next) {
        printf("%.12g ", tf_pass_cost_us(&one->request, &one->schedule, (int)one->pass));
    }
    putchar('\n');
}

static tunefft_status print_choice(void)
{
    tf_request request = {0};
    tf_executable *executable = NULL;
    tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
    TF_TRY(read_request(&request));
    TF_TRY(tf_tuner_choose(&context->tuner, &request, true, &executable, &origin));
    puts(executable->recipe);
    tf_executable_destroy(executable);
    return TUNEFFT_OK;
}

static tunefft_status answer(char *line)
{
    if (tf_model_read(line, &model)) {
        return TUNEFFT_OK;
    }
    const char *command = strtok(line, "\t\r\n");
    if (strcmp(command, "estimate") == 0) {
        print_estimates();
        return TUNEFFT_OK;
    }
    return strcmp(command, "trial") == 0 ? add_trial()
           : strcmp(command, "choose") == 0
               ? print_choice()
               : TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "'%s' is no constant and no command", command);
}

static void introduce(const tf_runtime *runtime)
{
#define PRINT_GPU(name) printf("\tgpu." #name "\t%.12g", model.gpu.name);
#define PRINT_CPU(name) printf("\tcpu." #name "\t%.12g", model.cpu.name);
    printf("%s\t%s\t%s, driver %s\nlaunch_us\t%.12g", runtime->quirks.architecture,
           runtime->facts.is_cpu ? "cpu" : "gpu", runtime->device.name, runtime->device.driver,
           model.launch_us);
    if (runtime->facts.is_cpu) {
        TF_CPU_CONSTANTS(PRINT_CPU)
    } else {
        TF_GPU_CONSTANTS(PRINT_GPU)
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    tunefft_device_info info;
    tunefft_status status = device_open(argc > 1 ? argv[1] : NULL, &context, &info);
    if (status == TUNEFFT_OK) {
        model = *tf_model_of(&context->runtime.facts);
        introduce(&context->runtime);
    }
    char line[4096];
    while (status == TUNEFFT_OK && fgets(line, sizeof line, stdin)) {
        status = answer(line);
    }
    if (status != TUNEFFT_OK) {
        fprintf(stderr, "tunefft-estimate: %s\n", tunefft_last_error());
    }
    return status != TUNEFFT_OK;
}
