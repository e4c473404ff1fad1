/* Deals a node's devices out to its ranks. The first rank lets libtunefft choose and tells the
 * others what kind it got, so that none of them opens a device that it will not use. */
#include "status.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct choice {
    char selector[256];
    tunefft_preference preference;
    tunefft_device_info device; /* Its name is empty if nothing was chosen. */
} choice;

static const char *selector_of(const tunefft_context_options *options)
{
    const char *selector =
        options->device_selector ? options->device_selector : getenv("TUNEFFT_DEVICE");
    return selector ? selector : "";
}

/* As in libtunefft, a number as large as "4090" is part of a name. */
static bool names_one_device(const tunefft_context_options *options)
{
    const char *selector = selector_of(options);
    const bool is_number = *selector && !selector[strspn(selector, "0123456789")];
    return options->opencl_context || options->device ||
           (is_number && strtoul(selector, NULL, 10) < 100);
}

/* Counts the devices that are like `model`, and finds the one at `position` among them. */
static uint32_t find_alike(const tunefft_device_info *model, uint32_t position, cl_device_id *found)
{
    uint32_t count = 0;
    uint32_t alike = 0;
    if (tunefft_device_count(&count) != TUNEFFT_OK) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        tunefft_device_info info = {.struct_size = sizeof info};
        if (tunefft_device_get_info(i, &info) == TUNEFFT_OK &&
            strcmp(info.name, model->name) == 0 && strcmp(info.platform, model->platform) == 0 &&
            alike++ == position) {
            *found = info.device;
        }
    }
    return alike;
}

static tunefft_status lead(const tunefft_context_options *options, tunefft_context **context,
                           choice *made)
{
    TF_TRY(tfm_core(tunefft_context_create(options, context)));
    if (names_one_device(options)) {
        return TUNEFFT_OK;
    }
    snprintf(made->selector, sizeof made->selector, "%s", selector_of(options));
    made->preference = options->preference;
    made->device.struct_size = sizeof made->device;
    return tfm_core(tunefft_context_get_device_info(*context, &made->device));
}

/* A rank that asks for something else, or sees no such device, chooses for itself. */
static tunefft_status follow(tunefft_context_options options, const choice *made, uint32_t position,
                             tunefft_context **context)
{
    if (*made->device.name && !names_one_device(&options) &&
        options.preference == made->preference &&
        strcmp(selector_of(&options), made->selector) == 0) {
        const uint32_t count = find_alike(&made->device, position, &options.device);
        if (count > 0 && position >= count) {
            find_alike(&made->device, position % count, &options.device);
        }
        options.device_selector = options.device ? NULL : options.device_selector;
    }
    return tfm_core(tunefft_context_create(&options, context));
}

static tunefft_status create_in_turn(MPI_Comm communicator, const tunefft_context_options *options,
                                     tunefft_context **context)
{
    MPI_Comm node = MPI_COMM_NULL;
    int position = 0;
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &position);
    choice made = {0};
    const tunefft_status status = position == 0 ? lead(options, context, &made) : TUNEFFT_OK;
    MPI_Bcast(&made, sizeof made, MPI_BYTE, 0, node);
    MPI_Comm_free(&node);
    return position == 0 ? status : follow(*options, &made, (uint32_t)position, context);
}

tunefft_status tunefft_mpi_context_create(MPI_Comm communicator,
                                          const tunefft_context_options *options,
                                          tunefft_context **context)
{
    if (context) {
        *context = NULL;
    }
    MPI_Comm all = MPI_COMM_NULL;
    TF_TRY(tfm_duplicate(communicator, &all));
    tunefft_context_options settings = {0};
    tunefft_context *created = NULL;
    tunefft_status status =
        tfm_agree(all, context ? tf_read_struct(options, "options", &settings, sizeof settings)
                               : TF_REFUSE("context is NULL"));
    if (status == TUNEFFT_OK) {
        settings.struct_size = sizeof settings;
        status = tfm_agree(all, create_in_turn(all, &settings, &created));
    }
    MPI_Comm_free(&all);
    if (status == TUNEFFT_OK && context) {
        *context = created;
    } else {
        tunefft_context_destroy(created);
    }
    return status;
}
