/* The table from handles to plans. Handles only rise, so appending keeps it sorted. Its lock is
 * never held while a plan's is awaited, so one thread's compiling holds up no other plan. */
#include "registry.h"

#include "bake.h"
#include "base/os.h"
#include "callbacks.h"
#include "process_exit.h"

#include <stdlib.h>
#include <string.h>

static tf_mutex table_lock = TF_MUTEX_INIT;
static plan **table;
static size_t count;
static size_t capacity;
static clfftPlanHandle last_handle;

static void release(plan *unwanted)
{
    static plan *_Atomic abandoned; /* A list, so that no leak checker counts them as lost. */
    if (atomic_fetch_sub(&unwanted->references, 1) > 1) {
        return;
    }
    if (process_is_exiting()) {
        unwanted->next_abandoned = atomic_exchange(&abandoned, unwanted);
        return;
    }
    unbake(unwanted);
    callback_clear(&unwanted->callbacks[INPUT]);
    callback_clear(&unwanted->callbacks[OUTPUT]);
    clReleaseContext(unwanted->context);
    tf_mutex_destroy(&unwanted->lock);
    free(unwanted);
}

static bool make_room(void)
{
    if (count < capacity) {
        return true;
    }
    const size_t larger = 2 * capacity + 16;
    plan **moved = realloc(table, larger * sizeof(plan *));
    if (moved) {
        table = moved;
        capacity = larger;
    }
    return moved != NULL;
}

clfftStatus registry_add(cl_context context, const settings *wanted, clfftPlanHandle *handle)
{
    TRY(clRetainContext(context));
    plan *added = calloc(1, sizeof *added);
    if (!added) {
        clReleaseContext(context);
        return CLFFT_OUT_OF_HOST_MEMORY;
    }
    added->context = context;
    added->wanted = *wanted;
    atomic_init(&added->references, 1);
    tf_mutex_create(&added->lock);

    tf_lock(&table_lock);
    const bool has_room = make_room();
    if (has_room) {
        *handle = added->handle = ++last_handle;
        table[count++] = added;
    }
    tf_unlock(&table_lock);
    if (!has_room) {
        release(added);
    }
    return has_room ? CLFFT_SUCCESS : CLFFT_OUT_OF_HOST_MEMORY;
}

static int compare_handle(const void *key, const void *entry)
{
    const clfftPlanHandle sought = *(const clfftPlanHandle *)key;
    const clfftPlanHandle handle = (*(plan *const *)entry)->handle;
    return (sought > handle) - (sought < handle);
}

static plan **find(clfftPlanHandle handle)
{
    return count > 0 ? bsearch(&handle, table, count, sizeof(plan *), compare_handle) : NULL;
}

clfftStatus registry_remove(clfftPlanHandle handle)
{
    tf_lock(&table_lock);
    plan **entry = find(handle);
    plan *removed = entry ? *entry : NULL;
    if (entry) {
        count--;
        memmove(entry, entry + 1, (size_t)(table + count - entry) * sizeof(plan *));
    }
    tf_unlock(&table_lock);
    if (!removed) {
        return CLFFT_INVALID_PLAN;
    }
    release(removed);
    return CLFFT_SUCCESS;
}

void registry_remove_all(void)
{
    tf_lock(&table_lock);
    plan **removed = table;
    const size_t removed_count = count;
    table = NULL;
    count = capacity = 0;
    tf_unlock(&table_lock);
    for (size_t i = 0; i < removed_count; i++) {
        release(removed[i]);
    }
    free(removed);
}

clfftStatus registry_open(clfftPlanHandle handle, plan **opened)
{
    tf_lock(&table_lock);
    plan **entry = find(handle);
    *opened = entry ? *entry : NULL;
    if (*opened) {
        atomic_fetch_add(&(*opened)->references, 1);
    }
    tf_unlock(&table_lock);
    if (!*opened) {
        return CLFFT_INVALID_PLAN;
    }
    tf_lock(&(*opened)->lock);
    return CLFFT_SUCCESS;
}

clfftStatus registry_close(plan *opened, clfftStatus status)
{
    tf_unlock(&opened->lock);
    release(opened);
    return status;
}

clfftStatus registry_read(clfftPlanHandle handle, settings *wanted)
{
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    *wanted = opened->wanted;
    return registry_close(opened, CLFFT_SUCCESS);
}
