/* A tunefft context holds the compiled programs, so it outlives its last plan: programs create and
 * destroy plans in loops. It also keeps the OpenCL context alive, and OpenCL 1.2 cannot tell when
 * its owner has let go of that. So only the latest few idle ones of each device are kept. */
#include "contexts.h"

#include "base/os.h"
#include "process_exit.h"
#include "status.h"

#include <stdlib.h>

enum { IDLE_PER_DEVICE = 2 };

typedef struct entry {
    struct entry *next;
    cl_context opencl;
    cl_device_id device;
    tunefft_context *context;
    size_t users;
} entry;

static tf_mutex list_lock = TF_MUTEX_INIT;
static entry *list; /* The most recently released come first. */

static clfftStatus add(cl_context opencl, cl_device_id device)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = opencl,
                                             .device = device,
                                             .kernel_cache_folder =
                                                 tf_environment("CLFFT_CACHE_PATH")};
    tunefft_context *context = NULL;
    TRY(translate_status(tunefft_context_create(&options, &context), CLFFT_INVALID_CONTEXT));
    entry *added = malloc(sizeof *added);
    if (!added) {
        tunefft_context_destroy(context);
        return CLFFT_OUT_OF_HOST_MEMORY;
    }
    *added = (entry){list, opencl, device, context, 0};
    list = added;
    return CLFFT_SUCCESS;
}

clfftStatus contexts_acquire(cl_context opencl, cl_device_id device, tunefft_context **context)
{
    tf_lock(&list_lock);
    entry *found = list;
    while (found && (found->opencl != opencl || found->device != device)) {
        found = found->next;
    }
    const clfftStatus status = found ? CLFFT_SUCCESS : add(opencl, device);
    if (status == CLFFT_SUCCESS) {
        found = found ? found : list;
        found->users++;
        *context = found->context;
    }
    tf_unlock(&list_lock);
    return status;
}

/* With NULL for `device`, all devices count. */
static void drop_idle(cl_device_id device, int kept)
{
    for (entry **link = &list; *link && !process_is_exiting();) {
        entry *next = *link;
        if (next->users > 0 || (device && next->device != device) || kept-- > 0) {
            link = &next->next;
        } else {
            *link = next->next;
            tunefft_context_destroy(next->context);
            free(next);
        }
    }
}

void contexts_release(tunefft_context *context)
{
    tf_lock(&list_lock);
    entry **link = &list;
    while ((*link)->context != context) {
        link = &(*link)->next;
    }
    entry *found = *link;
    *link = found->next;
    found->next = list;
    list = found;
    found->users--;
    drop_idle(found->device, IDLE_PER_DEVICE);
    tf_unlock(&list_lock);
}

void contexts_drop_idle(void)
{
    tf_lock(&list_lock);
    drop_idle(NULL, 0);
    tf_unlock(&list_lock);
}
