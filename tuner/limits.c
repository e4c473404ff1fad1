/* The real size of local memory. Some GPUs give a kernel several times what they report, which lets
 * much longer transforms run in one pass. Only building and running a kernel can tell. */
#include "base/numbers.h"
#include "tuner/tuner.h"

static const char limit_name[] = "local_bytes";

/* What GPUs are known to have, in KiB, largest first. */
static const uint32_t plausible_kib[] = {227, 163, 99, 96, 64};

enum { PROBE_GROUPS = 64, PROBE_WORK_ITEMS = 32 };

/* A shipped limit speaks for the driver that it was found with. Another has to show what it grants,
 * since the shipped recipes would be lost by waiting for the first search. */
static bool find_limit(tf_tuner *tuner, uint64_t *bytes)
{
    if (!atomic_load(&tuner->probed_local_bytes)) {
        if (tf_store_find_limit(tuner->store, limit_name, bytes) ||
            tf_shipped_find_limit(tuner->store, limit_name, tuner->runtime->device.driver, bytes)) {
            return true;
        }
        if (tf_shipped_find_limit(tuner->store, limit_name, NULL, bytes)) {
            tf_tuner_probe(tuner);
        }
    }
    *bytes = atomic_load(&tuner->probed_local_bytes);
    return *bytes > 0;
}

tf_facts tf_tuner_facts(tf_tuner *tuner)
{
    tf_facts facts = tuner->runtime->facts;
    uint64_t bytes = 0;
    if (tuner->runtime->quirks.hides_local_memory && find_limit(tuner, &bytes)) {
        facts.local_bytes =
            (uint32_t)tf_max(facts.local_bytes, tf_min(bytes, plausible_kib[0] << 10U));
        facts.unit_local_bytes = (uint32_t)tf_max(facts.unit_local_bytes, facts.local_bytes);
    }
    return facts;
}

/* Each work-group that runs takes 1 off the count, so a launch that did nothing does not pass. */
static tunefft_status run_probe(tf_queue *queue, void *kernel, tf_memory *count, uint32_t *result)
{
    const tf_launcher *launcher = queue->runtime->launcher;
    const tf_argument arguments[] = {{count}, {&(uint32_t){2654435761U}, sizeof(uint32_t)}};
    const size_t work_items = tf_min(PROBE_WORK_ITEMS, queue->runtime->facts.max_work_items);
    TF_TRY(launcher->allocate(queue->runtime, sizeof *result, result, count));
    TF_TRY(launcher->launch(queue, kernel, PROBE_GROUPS, work_items, arguments, 2));
    return launcher->copy(queue, count, 0, sizeof *result, result, true);
}

tunefft_status tf_try_local_bytes(const tf_runtime *runtime, uint32_t bytes)
{
    void *kernel = NULL;
    tf_memory count = {0};
    tf_queue queue;
    uint32_t result = PROBE_GROUPS;
    TF_TRY(tf_load_tool(runtime, "tuner/probe.cl", "probe", TUNEFFT_F32, bytes / 4, &kernel));
    tunefft_status status = runtime->launcher->open_queue(runtime, &queue);
    if (status == TUNEFFT_OK) {
        status = tf_settle(&queue, run_probe(&queue, kernel, &count, &result));
    }
    runtime->launcher->close_queue(&queue);
    runtime->launcher->release(runtime, &count);
    runtime->launcher->unload(runtime, &kernel);
    return status == TUNEFFT_OK && result != 0
               ? TF_FAIL(TUNEFFT_ERROR_OPENCL, "the probe of local memory gave a wrong result")
               : status;
}

/* The answer is stored for good. So it only counts if the host had memory, and if the device has
 * passed some probe: at worst, that of the size which it reports. */
static tunefft_status find_local_bytes(const tf_runtime *runtime, uint64_t *bytes)
{
    const uint32_t reported = runtime->facts.local_bytes;
    for (int i = 0;; i++) {
        *bytes = tf_max(i < TF_COUNT(plausible_kib) ? plausible_kib[i] << 10U : 0, reported);
        /* Kernels get this much less than the limit, and drivers do keep a little. */
        const tunefft_status status =
            tf_try_local_bytes(runtime, (uint32_t)*bytes - TF_LOCAL_HEADROOM_BYTES);
        if (status == TUNEFFT_OK || status == TUNEFFT_ERROR_MEMORY || *bytes == reported) {
            return status;
        }
    }
}

void tf_tuner_probe(tf_tuner *tuner)
{
    const tf_runtime *runtime = tuner->runtime;
    uint64_t bytes = 0;
    if (!runtime->quirks.hides_local_memory || atomic_load(&tuner->probed_local_bytes) ||
        tf_store_find_limit(tuner->store, limit_name, &bytes)) {
        return;
    }
    if (find_local_bytes(runtime, &bytes) != TUNEFFT_OK) {
        tf_log_line(&runtime->log, "cannot probe local memory: %s", tunefft_last_error());
        return;
    }
    tf_log_line(&runtime->log, "the device has %u bytes of local memory", (unsigned)bytes);
    atomic_store(&tuner->probed_local_bytes, (unsigned)bytes);
    tf_store_save_limit(tuner->store, limit_name, bytes);
}
