/* Builds the kernels and tables of a schedule. */
#include "runtime/executable.h"

#include "base/numbers.h"
#include "codegen/codegen.h"
#include "runtime/launch.h"
#include "runtime/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

static tunefft_status summarise(const tf_pass *pass, char **summary)
{
    tf_text text = {0};
    tf_shape_describe(&pass->shape, &text);
    if (!tf_shape_is_staged(&pass->shape)) {
        tf_text_add(&text, " ");
        tf_kernel_write(&pass->kernel, &text);
        tf_text_add(&text, ", %u bytes of local memory",
                    pass->tile_cells * tf_pass_cell_bytes(pass));
    } else if (tf_pass_round_count(pass) > 1) {
        tf_text_add(&text, ", launched %u times", tf_pass_round_count(pass));
    }
    tf_text_add(&text, "%s", pass->wide_indices ? ", 64-bit indices" : "");
    return tf_text_finish(&text, summary);
}

static tunefft_status upload_tables(const tf_runtime *runtime, const tf_pass *pass, cl_mem *buffer)
{
    void *tables = NULL;
    size_t bytes = 0;
    TF_TRY(tf_generate_tables(pass, &tables, &bytes));
    const tunefft_status status = tf_create_buffer(runtime->context, bytes, tables, buffer);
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

static tunefft_status compile_passes(tf_executable *executable, const tf_callback *callbacks)
{
    const tf_runtime *runtime = executable->runtime;
    TF_TRY(check_host_memory(executable));
    TF_TRY(tf_recipe_to_text(&executable->schedule.recipe, &executable->recipe));
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        const tf_pass *pass = &executable->schedule.passes[i];
        tf_compiled_pass *compiled = &executable->passes[i];
        TF_TRY(summarise(pass, &compiled->summary));
        if (pass->link.pass_count > 0) {
            TF_TRY(tf_generate_source(pass, callbacks, &compiled->source));
            TF_TRY(tf_programs_get_kernel(runtime->programs, compiled->source, TF_KERNEL_NAME,
                                          &compiled->kernel));
        }
        TF_TRY(upload_tables(runtime, pass, &compiled->tables));
    }
    return tf_launch_idle(executable);
}

tunefft_status tf_executable_create(tf_runtime *runtime, const tf_request *request,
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
        status = compile_passes(made, request->callbacks);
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
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        tf_compiled_pass *compiled = &executable->passes[i];
        tf_release_buffer(&compiled->tables);
        tf_release_kernel(&compiled->kernel);
        free(compiled->source);
        free(compiled->summary);
    }
    if (executable->schedule.scratch_bytes > 0) {
        tf_scratch_forget(executable->runtime->scratch, executable->schedule.scratch_bytes);
    }
    tf_schedule_free(&executable->schedule);
    tf_mutex_destroy(&executable->lock);
    free(executable->recipe);
    free(executable);
}
