/* The public functions on devices and contexts. */
#include "api/handles.h"
#include "runtime/counters.h"
#include "runtime/opencl/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *tunefft_version(void)
{
    return VERSION_TEXT(TUNEFFT_VERSION_MAJOR, TUNEFFT_VERSION_MINOR, TUNEFFT_VERSION_PATCH);
}

const char *tunefft_last_error(void)
{
    return tf_last_failure.message;
}

cl_int tunefft_last_opencl_error(void)
{
    return tf_last_failure.opencl_error;
}

tunefft_status tunefft_device_count(uint32_t *count)
{
    TF_REQUIRE(count);
    TF_TRY(tf_enter_driver(NULL));
    cl_device_id *devices = NULL;
    TF_TRY(tf_list_devices(&devices, count));
    free(devices);
    return TUNEFFT_OK;
}

tunefft_status tunefft_device_get_info(uint32_t index, tunefft_device_info *info)
{
    TF_REQUIRE(info);
    TF_TRY(tf_enter_driver(NULL));
    cl_device_id *devices = NULL;
    uint32_t count = 0;
    TF_TRY(tf_list_devices(&devices, &count));
    cl_device_id device = index < count ? devices[index] : NULL;
    free(devices);
    if (!device) {
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE,
                       "index is %" PRIu32 ", but the last device is %" PRIu32, index, count - 1);
    }
    tf_report report;
    TF_TRY(tf_describe_device(device, &report));
    return tf_write_struct(info, "info", &report.info, sizeof report.info);
}

tunefft_status tf_context_begin(const tunefft_context_options *user,
                                tunefft_context_options *options, tunefft_context **context)
{
    TF_REQUIRE(context);
    *context = NULL;
    TF_TRY(tf_read_struct(user, "options", options, sizeof *options));
    if ((unsigned)options->preference > TUNEFFT_PREFER_LOW_POWER) {
        return TF_REFUSE("preference is %u; its values are 0 and 1", options->preference);
    }
    TF_TRY(tf_enter_driver(NULL));
    tunefft_context *made = *context = calloc(1, sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    atomic_init(&made->references, 1);
    tf_cache_open(options->max_cached_plans, options->max_cached_bytes, &made->cache);
    tf_allocator_open(&made->runtime, &made->allocator);
    return TUNEFFT_OK;
}

tunefft_status tf_context_complete(tunefft_status status, tunefft_context **context)
{
    status = status == TUNEFFT_OK ? tf_counters_open(&(*context)->runtime) : status;
    status =
        status == TUNEFFT_OK ? tf_tuner_open(&(*context)->runtime, &(*context)->tuner) : status;
    if (status != TUNEFFT_OK) {
        tunefft_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

tunefft_status tunefft_context_create(const tunefft_context_options *options,
                                      tunefft_context **context)
{
    tunefft_context_options settings;
    TF_TRY(tf_context_begin(options, &settings, context));
    return tf_context_complete(tf_opencl_open(&settings, &(*context)->runtime), context);
}

tunefft_status tunefft_context_create_for_profile(const char *name, tunefft_context **context)
{
    TF_TRY(tf_context_begin(NULL, &(tunefft_context_options){0}, context));
    return tf_context_complete(name ? tf_runtime_open_profile(name, &(*context)->runtime)
                                    : TF_REFUSE("name is NULL"),
                               context);
}

void tf_context_release(tunefft_context *context)
{
    if (atomic_fetch_sub(&context->references, 1) == 1) {
        tf_tuner_close(&context->tuner);
        tf_counters_close(&context->runtime);
        if (context->runtime.launcher) {
            context->runtime.launcher->close(&context->runtime);
        }
        free(context);
    }
}

tunefft_status tunefft_context_destroy(tunefft_context *context)
{
    if (context && !tf_is_forked()) {
        tf_cache_close(&context->cache);
        tf_allocator_close(&context->allocator);
        tf_context_release(context);
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_context_get_opencl(const tunefft_context *context,
                                          cl_context *opencl_context, cl_device_id *device,
                                          cl_command_queue *queue)
{
    TF_REQUIRE(context);
    if (context->runtime.launcher != &tf_opencl_launcher) {
        return TF_REFUSE("context has no OpenCL objects, since it is for %s",
                         context->runtime.interface ? context->runtime.interface : "a profile");
    }
    if (opencl_context) {
        *opencl_context = tf_opencl_of(&context->runtime)->context;
    }
    if (device) {
        *device = context->runtime.device.device;
    }
    if (queue) {
        *queue = tf_opencl_of(&context->runtime)->queue.handle;
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_context_get_device_info(const tunefft_context *context,
                                               tunefft_device_info *info)
{
    TF_REQUIRE(context);
    TF_REQUIRE(info);
    return tf_write_struct(info, "info", &context->runtime.device, sizeof context->runtime.device);
}

tunefft_status tunefft_context_get_build_options(const tunefft_context *context,
                                                 const char **options)
{
    TF_REQUIRE(context);
    TF_REQUIRE(options);
    *options = context->runtime.quirks.needed_options;
    return TUNEFFT_OK;
}
