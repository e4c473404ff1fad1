/* Builds the kernels and tables of a schedule. */
#include "runtime/executable.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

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
                                    tf_memory *memory)
{
    void *tables = NULL;
    size_t bytes = 0;
    TF_TRY(tf_generate_tables(pass, &tables, &bytes));
    const tunefft_status status = runtime->launcher->allocate(runtime, bytes, tables, memory);
    free(tables);
    return status;
}

/* Tables can take a minute to compute, so a host that cannot hold them should say so first. A CPU
 * keeps those of the earlier passes in the same memory. */
static tunefft_status check_host_memory(const tf_executable *executable)
{
    uint64_t kept = 0;
    uint64_t peak = 1;
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        const tf_pass *pass = &executable->schedule.passes[i];
        peak = tf_max(peak, kept + tf_table_bytes(pass) + tf_table_workspace_bytes(pass));
        kept += executable->runtime->facts.is_cpu ? tf_table_bytes(pass) : 0;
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

static tunefft_status build(tf_executable *executable, const tf_request *request)
{
    const tf_runtime *runtime = executable->runtime;
    const tf_launcher *launcher = runtime->launcher;
    const tf_schedule *schedule = &executable->schedule;
    TF_TRY(launcher ? check_host_memory(executable) : TUNEFFT_OK);
    TF_TRY(tf_recipe_to_text(&schedule->recipe, &executable->recipe));
    for (int i = 0, pass = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        TF_TRY(tf_generate_program(launch, request, &executable->programs[i]));
        TF_TRY(launcher ? launcher->load(runtime, &executable->programs[i], &executable->kernels[i])
                        : TUNEFFT_OK);
        for (int k = 0; k < launch->pass_count; k++, pass++) {
            TF_TRY(summarise(launch, &launch->passes[k], &executable->summaries[pass]));
            TF_TRY(launcher ? upload_tables(runtime, &launch->passes[k], &executable->tables[pass])
                            : TUNEFFT_OK);
        }
    }
    return launcher ? tf_run_idle(executable) : TUNEFFT_OK;
}

tunefft_status tf_executable_create(const tf_runtime *runtime, const tf_request *request,
                                    const tf_recipe *recipe, tf_executable **executable)
{
    *executable = NULL;
    tf_executable *made = calloc(1, sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    made->runtime = runtime;
    made->problem = request->problem;
    tf_mutex_create(&made->lock);
    tunefft_status status = tf_plan(request, recipe, &made->schedule);
    if (status == TUNEFFT_OK) {
        status = build(made, request);
    }
    if (status != TUNEFFT_OK) {
        tf_executable_destroy(made);
        return status;
    }
    *executable = made;
    return TUNEFFT_OK;
}

void tf_executable_destroy(tf_executable *executable)
{
    if (!executable) {
        return;
    }
    const tf_runtime *runtime = executable->runtime;
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        if (runtime->launcher) {
            runtime->launcher->release(runtime, &executable->tables[i]);
            runtime->launcher->unload(runtime, &executable->kernels[i]);
        }
        free(executable->programs[i].source);
        free(executable->summaries[i]);
    }
    if (runtime->launcher && executable->schedule.scratch_bytes > 0) {
        runtime->launcher->forget(runtime, executable->schedule.scratch_bytes);
    }
    tf_schedule_free(&executable->schedule);
    tf_mutex_destroy(&executable->lock);
    free(executable->recipe);
    free(executable);
}
