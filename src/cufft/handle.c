/* The table of handles, and the functions that set one up. */
#include "handle.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tfc_handle **handles; /* Handle i is entry i - 1, so that 0 is never valid. */
static int handle_room;

tfc_handle *tfc_find_handle(int number)
{
    pthread_mutex_lock(&lock);
    tfc_handle *plan = number >= 1 && number <= handle_room ? handles[number - 1] : NULL;
    pthread_mutex_unlock(&lock);
    return plan;
}

CUFFT_API cufftCreate(int *handle)
{
    if (!handle) {
        return CUFFT_INVALID_VALUE;
    }
    tfc_handle *plan = calloc(1, sizeof *plan);
    pthread_mutex_lock(&lock);
    int place = 0;
    while (place < handle_room && handles[place]) {
        place++;
    }
    tfc_handle **grown =
        place < handle_room ? handles : realloc(handles, ((size_t)place + 1) * sizeof(void *));
    if (grown) {
        handles = grown;
        handle_room += place == handle_room;
        handles[place] = plan;
    }
    pthread_mutex_unlock(&lock);
    if (!grown || !plan) {
        free(plan);
        return CUFFT_ALLOC_FAILED;
    }
    *handle = place + 1;
    return CUFFT_SUCCESS;
}

void tfc_unplan(tfc_handle *plan)
{
    for (int i = 0; i < 4; i++) {
        tfc_give_back(plan->plans[i / 2][i % 2]);
    }
    memset(plan->plans, 0, sizeof plan->plans);
    plan->area = plan->area == plan->own_area ? NULL : plan->area;
    tfc_free(plan->own_area);
    plan->own_area = NULL;
}

CUFFT_API cufftDestroy(int handle)
{
    tfc_handle *plan = tfc_find_handle(handle);
    if (!plan) {
        return CUFFT_INVALID_PLAN;
    }
    pthread_mutex_lock(&lock);
    handles[handle - 1] = NULL;
    pthread_mutex_unlock(&lock);
    const int result =
        plan->is_foreign ? TFC_ORIGINAL(cufftDestroy, plan->original) : CUFFT_SUCCESS;
    tfc_unplan(plan);
    free(plan);
    return result;
}

CUFFT_API cufftSetStream(int handle, void *stream)
{
    TFC_ENTER(plan, handle, cufftSetStream, stream)
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

CUFFT_API cufftSetAutoAllocation(int handle, int allocates)
{
    TFC_ENTER(plan, handle, cufftSetAutoAllocation, allocates)
    plan->leaves_area = !allocates;
    return CUFFT_SUCCESS;
}

CUFFT_API cufftSetWorkArea(int handle, void *area)
{
    TFC_ENTER(plan, handle, cufftSetWorkArea, area)
    tfc_free(plan->own_area);
    plan->own_area = NULL;
    plan->area = area;
    return CUFFT_SUCCESS;
}

CUFFT_API cufftGetSize(int handle, size_t *bytes)
{
    TFC_ENTER(plan, handle, cufftGetSize, bytes)
    if (!plan->is_made || !bytes) {
        return bytes ? CUFFT_INVALID_PLAN : CUFFT_INVALID_VALUE;
    }
    *bytes = plan->area_bytes;
    return CUFFT_SUCCESS;
}

CUFFT_API cufftXtSetWorkAreaPolicy(int handle, int policy, size_t *bytes)
{
    TFC_ENTER(plan, handle, cufftXtSetWorkAreaPolicy, policy, bytes)
    if (policy < CUFFT_WORKAREA_MINIMAL || policy > CUFFT_WORKAREA_PERFORMANCE ||
        (policy == CUFFT_WORKAREA_USER && !bytes)) {
        return CUFFT_INVALID_VALUE;
    }
    const uint64_t before = plan->max_scratch_bytes;
    const uint64_t limit = policy == CUFFT_WORKAREA_USER ? *bytes : 0;
    plan->max_scratch_bytes = policy == CUFFT_WORKAREA_PERFORMANCE ? 0
                              : limit > 0                          ? limit
                                                                   : TUNEFFT_NO_SCRATCH;
    if (!plan->is_made) {
        return CUFFT_SUCCESS;
    }
    const int result = tfc_measure(plan, &plan->request, &(size_t){0});
    if (result != CUFFT_SUCCESS) {
        plan->max_scratch_bytes = before;
        return result;
    }
    tfc_unplan(plan);
    plan->area = NULL;
    return tfc_complete(plan);
}

/* They steer how cuFFT compiles, and are only kept. */
static long long *find_property(tfc_handle *plan, int property)
{
    return property >= 1 && property <= TFC_PROPERTIES ? &plan->properties[property - 1] : NULL;
}

CUFFT_API cufftSetPlanPropertyInt64(int handle, int property, long long value)
{
    TFC_ENTER(plan, handle, cufftSetPlanPropertyInt64, property, value)
    long long *kept = find_property(plan, property);
    if (kept) {
        *kept = value;
    }
    return kept ? CUFFT_SUCCESS : CUFFT_NOT_SUPPORTED;
}

CUFFT_API cufftGetPlanPropertyInt64(int handle, int property, long long *value)
{
    TFC_ENTER(plan, handle, cufftGetPlanPropertyInt64, property, value)
    const long long *kept = find_property(plan, property);
    if (kept && value) {
        *value = *kept;
    }
    return !kept ? CUFFT_NOT_SUPPORTED : value ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

CUFFT_API cufftResetPlanProperty(int handle, int property)
{
    TFC_ENTER(plan, handle, cufftResetPlanProperty, property)
    return cufftSetPlanPropertyInt64(handle, property, 0);
}

/* Programs compare it with the version that they were built for. So it is that of the library which
 * would serve them otherwise, or else the first that has this interface. */
CUFFT_API cufftGetVersion(int *version)
{
    if (!version) {
        return CUFFT_INVALID_VALUE;
    }
    if (TFC_ORIGINAL(cufftGetVersion, version) != CUFFT_SUCCESS) {
        *version = 1000 * CUFFT_MAJOR;
    }
    return CUFFT_SUCCESS;
}

CUFFT_API cufftGetProperty(int part, int *value)
{
    int version = 0;
    cufftGetVersion(&version);
    const int parts[] = {version / 1000, version / 100 % 10, version % 100};
    if (part < 0 || part > 2 || !value) {
        return value ? CUFFT_INVALID_TYPE : CUFFT_INVALID_VALUE;
    }
    *value = parts[part];
    return CUFFT_SUCCESS;
}
