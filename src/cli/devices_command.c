/* tunefft devices: lists the OpenCL devices and marks the one that other commands would use. */
#include "columns.h"
#include "commands.h"
#include "device.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct device_list {
    tunefft_device_info *devices;
    uint32_t count;
    cl_device_id chosen;
} device_list;

static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU) {
        return "GPU";
    }
    return type & CL_DEVICE_TYPE_CPU ? "CPU" : "other";
}

static void write_rows(tf_text *rows, const void *data)
{
    const device_list *list = data;
    tf_text_add(rows, "index\ttype\tname\tunits\tmemory\tf64\tplatform\tdriver\n");
    for (uint32_t index = 0; index < list->count; index++) {
        const tunefft_device_info *info = &list->devices[index];
        tf_text_add(rows, "%c %" PRIu32 "\t%s\t%s\t%" PRIu32 "\t%.1f GiB\t%s\t%s\t%s\n",
                    info->device == list->chosen ? '*' : ' ', index, type_name(info->type),
                    info->name, info->compute_units, (double)info->memory_bytes / (1 << 30),
                    info->has_f64 ? "yes" : "no", info->platform, info->driver);
    }
}

static exit_status list_devices(const command_line *line, const void *settings)
{
    (void)settings;
    if (line->argument_count > 0) {
        return WRONG_CALL("devices takes no argument, but got '%s'", line->arguments[0]);
    }
    device_list list = {0};
    if (!succeeded(tunefft_device_count(&list.count))) {
        return STATUS_FAILED;
    }
    list.devices = resize_array(NULL, list.count, sizeof *list.devices);
    bool ok = true;
    for (uint32_t index = 0; ok && index < list.count; index++) {
        list.devices[index] = (tunefft_device_info){.struct_size = sizeof *list.devices};
        ok = succeeded(tunefft_device_get_info(index, &list.devices[index]));
    }
    if (ok) {
        /* Someone whose selector matches nothing needs the list most of all. */
        tunefft_device_info chosen;
        ok = succeeded(device_describe(line->device, &chosen));
        list.chosen = chosen.device;
        columns_print_from(write_rows, &list, "lllrr");
    }
    free(list.devices);
    return ok ? STATUS_OK : STATUS_FAILED;
}

static const struct option options[] = {COMMON_OPTIONS, {0}};

const command devices_command = {
    .name = "devices",
    .summary = "list the OpenCL devices",
    .usage = "[--device DEVICE]",
    .help = "Lists the OpenCL devices. A star marks the one that is used: that of --device, else\n"
            "that of the variable TUNEFFT_DEVICE, else the best GPU, else a CPU.\n\n",
    .options = options,
    .run = list_devices};
