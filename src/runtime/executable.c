/* Builds the kernels and tables of a schedule. */
#include "runtime/executable.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static tunefft_status summarise(const tf_launch *launch, const tf_pass *pass, char **summary)
{
    tf_text text = {0};
    tf_shape_describe(&pass->shape, &text);
    if (!tf_shape_is_staged(&pass->shape)) {
        tf_text_add(&text, " ");
        tf_kernel_write(&pass->kernel, &text);
        tf_text_add(&text, ", %u bytes of local memory",
                    (pass == launch->passes ? launch->tile_cells : pass->tile_cells) *
                        tf_pass_cell_bytes(pass));
    } else if (tf_launch_repeat_count(launch) > 1) {
        tf_text_add(&text, ", launched %u times", tf_launch_repeat_count(launch));
    }
    tf_text_add(&text, "%s", pass->wide_indices ? ", 64-bit indices" : "");
    return tf_text_finish(&text, summary);
}

static tunefft_status upload_tables(const tf_runtime *runtime, const tf_pass *pass,
                                    const tf_table_block *given, tf_memory *memory)
{
    if (given) {
        return runtime->launcher->allocate(runtime, given->bytes, given->data, memory);
    }
    void *tables = calloc(tf_table_bytes(pass), 1);
    tunefft_status status = tables ? tf_fill_tables(pass, 1, tables) : TF_OUT_OF_MEMORY();
    if (status == TUNEFFT_OK) {
        status = runtime->launcher->allocate(runtime, tf_table_bytes(pass), tables, memory);
    }
    free(tables);
    return status;
}

/* Tables can take a minute to compute, so a host that cannot hold them should say so first. */
static tunefft_status check_host_memory(const tf_executable *executable)
{
    uint64_t peak = 1;
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        const tf_pass *pass = &executable->schedule.passes[i];
        peak += tf_table_bytes(pass) + tf_table_workspace_bytes(pass);
    }
    void *volatile room = malloc(peak);
    const bool has_room = room != NULL;
    free(room);
    return has_room ? TUNEFFT_OK
                    : TF_FAIL(TUNEFFT_ERROR_MEMORY,
                              "the host is out of memory: computing the tables of this shape "
                              "takes %" PRIu64 " bytes",
                              peak);
}

typedef struct loading {
    tf_executable *executable;
    const tf_table_block *blocks;
} loading;

/* The first launch that has the same source. */
static int find_original(const tf_executable *executable, int launch)
{
    int original = 0;
    while (strcmp(executable->programs[original].source, executable->programs[launch].source) !=
           0) {
        original++;
    }
    return original;
}

static tunefft_status load_launch(tf_executable *executable, int launch)
{
    const tf_runtime *runtime = executable->runtime;
    return runtime->launcher->load(runtime, &executable->programs[launch],
                                   &executable->kernels[launch]);
}

/* A program that repeats another is left for later, when it will be in the cache. */
static tunefft_status prepare_launch(void *job, uint64_t index)
{
    const loading *state = job;
    tf_executable *executable = state->executable;
    const tf_launch *launch = &executable->schedule.launches[index];
    if (find_original(executable, (int)index) == (int)index) {
        TF_TRY(load_launch(executable, (int)index));
    }
    for (int k = 0; k < launch->pass_count; k++) {
        const ptrdiff_t pass = launch->passes - executable->schedule.passes + k;
        TF_TRY(upload_tables(executable->runtime, &launch->passes[k],
                             state->blocks ? &state->blocks[pass] : NULL,
                             &executable->tables[pass]));
    }
    return TUNEFFT_OK;
}

/* Each launch has a thread. One can then compile while the others compute tables, or have CUDA
 * assemble what has been compiled. */
static tunefft_status load(tf_executable *executable, const tf_table_block *blocks)
{
    const tf_schedule *schedule = &executable->schedule;
    TF_TRY(check_host_memory(executable));
    TF_TRY(tf_try_each(prepare_launch, &(loading){executable, blocks},
                       (uint64_t)schedule->launch_count));
    for (int i = 0; i < schedule->launch_count; i++) {
        TF_TRY(executable->kernels[i] ? TUNEFFT_OK : load_launch(executable, i));
    }
    return tf_run_idle(executable);
}

tunefft_status tf_executable_build(tf_executable *executable, const tf_request *request,
                                   const tf_table_block *blocks)
{
    const tf_schedule *schedule = &executable->schedule;
    TF_TRY(tf_recipe_to_text(&schedule->recipe, &executable->recipe));
    for (int i = 0, pass = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        TF_TRY(tf_generate_program(launch, request, &executable->programs[i]));
        for (int k = 0; k < launch->pass_count; k++, pass++) {
            TF_TRY(summarise(launch, &launch->passes[k], &executable->summaries[pass]));
        }
    }
    return executable->runtime->launcher && !request->is_draft ? load(executable, blocks)
                                                               : TUNEFFT_OK;
}

tunefft_status tf_executable_begin(const tf_runtime *runtime, const tf_problem *problem,
                                   tf_executable **executable)
{
    tf_executable *made = *executable = calloc(1, sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    made->runtime = runtime;
    made->problem = *problem;
    tf_mutex_create(&made->lock);
    return TUNEFFT_OK;
}

tunefft_status tf_executable_end(tunefft_status status, tf_executable **executable)
{
    if (status != TUNEFFT_OK) {
        tf_executable_destroy(*executable);
        *executable = NULL;
    }
    return status;
}

tunefft_status tf_executable_create(const tf_runtime *runtime, const tf_request *request,
                                    const tf_recipe *recipe, tf_executable **executable)
{
    TF_TRY(tf_executable_begin(runtime, &request->problem, executable));
    const tunefft_status status = tf_plan(request, recipe, &(*executable)->schedule);
    return tf_executable_end(status == TUNEFFT_OK ? tf_executable_build(*executable, request, NULL)
                                                  : status,
                             executable);
}

void tf_executable_destroy(tf_executable *executable)
{
    if (!executable) {
        return;
    }
    const tf_runtime *runtime = executable->runtime;
    const bool may_have_run = executable->tables[0].base != NULL;
    tf_executable_destroy(executable->successor);
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        if (runtime->launcher) {
            runtime->launcher->release(runtime, &executable->tables[i]);
            runtime->launcher->unload(runtime, &executable->kernels[i]);
        }
        free(executable->programs[i].source);
        free(executable->summaries[i]);
    }
    if (runtime->launcher && may_have_run && executable->schedule.scratch_bytes > 0) {
        runtime->launcher->forget(runtime, executable->schedule.scratch_bytes);
    }
    tf_schedule_free(&executable->schedule);
    tf_mutex_destroy(&executable->lock);
    free(executable->recipe);
    free(executable);
}
