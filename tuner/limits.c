/* The real size of local memory. Some GPUs give a kernel several times what they report, which lets
 * much longer transforms run in one pass. Only building and running a kernel can tell. */
#include "base/numbers.h"
#include "codegen/emit.h"
#include "runtime/opencl.h"
#include "tuner/tuner.h"

#include <stdlib.h>

static const char limit_name[] = "local_bytes";

/* What GPUs are known to have, in KiB, largest first. */
static const uint32_t plausible_kib[] = {227, 163, 99, 96, 64};

enum { PROBE_GROUPS = 64, PROBE_WORK_ITEMS = 32 };

tf_facts tf_tuner_facts(tf_tuner *tuner)
{
    tf_facts facts = tuner->runtime->facts;
    if (!tuner->runtime->quirks.hides_local_memory) {
        return facts;
    }
    uint64_t bytes = atomic_load(&tuner->probed_local_bytes);
    if (bytes || tf_store_find_limit(tuner->store, limit_name, &bytes) ||
        tf_shipped_find_limit(tuner->store, limit_name, &bytes)) {
        facts.local_bytes =
            (uint32_t)tf_max(facts.local_bytes, tf_min(bytes, plausible_kib[0] << 10U));
        facts.unit_local_bytes = (uint32_t)tf_max(facts.unit_local_bytes, facts.local_bytes);
    }
    return facts;
}

/* Each work-group that runs takes 1 off the count, so a launch that did nothing does not pass. */
static tunefft_status run_probe(const tf_runtime *runtime, cl_kernel kernel, cl_mem count,
                                cl_uint *result)
{
    const cl_uint seed = 2654435761U;
    const tf_argument arguments[] = {{sizeof(cl_mem), &count}, {sizeof seed, &seed}};
    const size_t work_items = tf_min(PROBE_WORK_ITEMS, runtime->facts.max_work_items);
    const size_t size = PROBE_GROUPS * work_items;
    TF_TRY(tf_set_arguments(kernel, arguments, TF_COUNT(arguments)));
    TF_TRY(TF_CL(clEnqueueNDRangeKernel, runtime->queue, kernel, 1, NULL, &size, &work_items, 0,
                 NULL, NULL));
    return TF_CL(clEnqueueReadBuffer, runtime->queue, count, CL_TRUE, 0, sizeof *result, result, 0,
                 NULL, NULL);
}

static bool has_local_bytes(const tf_runtime *runtime, uint32_t bytes)
{
    const tf_constant words = {"WORDS", bytes / 4};
    tf_text text = {0};
    tf_emit_defines(&text, &words, 1);
    tf_emit_file(&text, "probe.cl");

    char *source = NULL;
    cl_kernel kernel = NULL;
    cl_mem count = NULL;
    cl_uint result = PROBE_GROUPS;
    const bool ran =
        tf_text_finish(&text, &source) == TUNEFFT_OK &&
        tf_programs_get_kernel(runtime->programs, source, "probe", &kernel) == TUNEFFT_OK &&
        tf_create_buffer(runtime->context, sizeof result, &result, &count) == TUNEFFT_OK &&
        run_probe(runtime, kernel, count, &result) == TUNEFFT_OK;
    tf_release_buffer(&count);
    tf_release_kernel(&kernel);
    free(source);
    return ran && result == 0;
}

void tf_tuner_probe(tf_tuner *tuner)
{
    const tf_runtime *runtime = tuner->runtime;
    uint64_t bytes = 0;
    if (!runtime->quirks.hides_local_memory || atomic_load(&tuner->probed_local_bytes) ||
        tf_store_find_limit(tuner->store, limit_name, &bytes)) {
        return;
    }
    bytes = runtime->facts.local_bytes;
    for (int i = 0; i < TF_COUNT(plausible_kib) && plausible_kib[i] << 10U > bytes; i++) {
        /* Kernels get this much less than the limit, and drivers do keep a little. */
        if (has_local_bytes(runtime, (plausible_kib[i] << 10U) - TF_LOCAL_HEADROOM_BYTES)) {
            bytes = plausible_kib[i] << 10U;
        }
    }
    tf_log_line(&runtime->log, "the device has %u bytes of local memory", (unsigned)bytes);
    atomic_store(&tuner->probed_local_bytes, (unsigned)bytes);
    tf_store_save_limit(tuner->store, limit_name, bytes);
}
