/* What all runtimes have in common. */
#include "runtime/runtime.h"

#include "base/os.h"
#include "codegen/emit.h"

#include <stdlib.h>

void tf_runtime_describe(const tf_report *report, tf_log log, tf_runtime *runtime)
{
    runtime->device = report->info;
    runtime->log = log;
    tf_study_device(report, &runtime->facts, &runtime->quirks);
    tf_log_line(&log, "device: %s, driver %s, family %s", runtime->device.name,
                runtime->device.driver, runtime->quirks.architecture);
}

tunefft_status tf_enter_driver(const tf_runtime *runtime)
{
    if (runtime && !runtime->launcher) {
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE, "the context is for a profile, so nothing can run");
    }
    tf_watch_for_forks();
    return tf_is_forked() ? TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                                    "this process is a fork of one that had used the device, and "
                                    "the driver does not survive fork(): fork before the first "
                                    "context, or start a new program")
                          : TUNEFFT_OK;
}

tunefft_status tf_settle(tf_queue *queue, tunefft_status status)
{
    if (status == TUNEFFT_OK) {
        return queue->runtime->launcher->finish(queue);
    }
    const tf_failure first = tf_last_failure;
    if (queue->handle) {
        queue->runtime->launcher->finish(queue);
    }
    tf_last_failure = first;
    return status;
}

tunefft_status tf_load_tool(const tf_runtime *runtime, const char *file, const char *name,
                            tunefft_precision precision, uint32_t words, void **kernel)
{
    tf_program program = {.name = name};
    tf_source source = {0};
    tf_emit_scalar_types(&source, precision);
    tf_emit_constants(&source, "", &(tf_constant){"WORDS", words, "of local memory"}, 1, NULL);
    tf_emit_file(&source, "shared.h");
    tf_emit_file(&source, file);
    TF_TRY(tf_source_finish(&source, &program.source));
    const tunefft_status status = runtime->launcher->load(runtime, &program, kernel);
    free(program.source);
    return status;
}
