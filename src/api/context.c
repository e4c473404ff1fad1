/* The public functions on devices and contexts. */
#include "api/handles.h"
#include "runtime/devices.h"
#include "runtime/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *tunefft_version(void)
{
    return VERSION_TEXT(TUNEFFT_VERSION_MAJOR, TUNEFFT_VERSION_MINOR, TUNEFFT_VERSION_PATCH);
}

tunefft_status tunefft_device_count(uint32_t *count)
{
    TF_REQUIRE(count);
    cl_device_id *devices = NULL;
    TF_TRY(tf_list_devices(&devices, count));
    free(devices);
    return TUNEFFT_OK;
}

tunefft_status tunefft_device_get_info(uint32_t index, tunefft_device_info *info)
{
    TF_REQUIRE(info);
    cl_device_id *devices = NULL;
    uint32_t count = 0;
    TF_TRY(tf_list_devices(&devices, &count));
    cl_device_id device = index < count ? devices[index] : NULL;
    free(devices);
    if (!device) {
        return TF_FAIL(TUNEFFT_ERROR_NO_DEVICE,
                       "index is %" PRIu32 ", but the last device is %" PRIu32, index, count - 1);
    }
    tunefft_device_info filled;
    TF_TRY(tf_describe_device(device, &filled));
    return tf_write_struct(info, "info", &filled, sizeof filled);
}

static tunefft_status open_context(const tunefft_context_options *options, tunefft_context *context)
{
    TF_TRY(tf_runtime_open(options, &context->runtime));
    TF_TRY(tf_runtime_create_queue(&context->runtime, &context->queue));
    return tf_tuner_open(&context->runtime, &context->tuner);
}

tunefft_status tunefft_context_create(const tunefft_context_options *options,
                                      tunefft_context **context)
{
    TF_REQUIRE(context);
    *context = NULL;
    tunefft_context_options settings;
    TF_TRY(tf_read_struct(options, "options", &settings, sizeof settings));
    if ((unsigned)settings.preference > TUNEFFT_PREFER_LOW_POWER) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "preference is %u; its values are 0 and 1",
                       settings.preference);
    }
    tunefft_context *made = calloc(1, sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    atomic_init(&made->references, 1);
    tf_cache_open(settings.max_cached_plans, settings.max_cached_bytes, &made->cache);
    tf_allocator_open(&made->runtime, &made->allocator);
    const tunefft_status status = open_context(&settings, made);
    if (status != TUNEFFT_OK) {
        tunefft_context_destroy(made);
        return status;
    }
    *context = made;
    return TUNEFFT_OK;
}

void tf_context_release(tunefft_context *context)
{
    if (atomic_fetch_sub(&context->references, 1) == 1) {
        tf_tuner_close(&context->tuner);
        tf_release_queue(&context->queue);
        tf_runtime_close(&context->runtime);
        free(context);
    }
}

tunefft_status tunefft_context_destroy(tunefft_context *context)
{
    if (context) {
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
    if (opencl_context) {
        *opencl_context = context->runtime.context;
    }
    if (device) {
        *device = context->runtime.device.device;
    }
    if (queue) {
        *queue = context->queue;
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
