/* Two lists, the latest entry first. Nothing is planned or destroyed while the lock is held. */
#include "cache.h"

#include "outside.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UNUSED_PLANS = 64 };

typedef struct known_context {
    unsigned long long number;
    tunefft_context *context;
    struct known_context *next;
} known_context;

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_context *contexts;
static tfc_cached *plans;

static int result_of(tunefft_status status)
{
    if (status != TUNEFFT_OK) {
        tfc_log("cannot plan", tunefft_last_error());
    }
    return status == TUNEFFT_OK                  ? CUFFT_SUCCESS
           : status == TUNEFFT_ERROR_MEMORY      ? CUFFT_ALLOC_FAILED
           : status == TUNEFFT_ERROR_NO_DEVICE   ? CUFFT_SETUP_FAILED
           : status <= TUNEFFT_ERROR_UNSUPPORTED ? CUFFT_NOT_SUPPORTED
                                                 : CUFFT_INTERNAL_ERROR;
}

int tfc_get_context(tunefft_context **context)
{
    unsigned long long number = 0;
    TFC_TRY(tfc_find_context(&number));
    pthread_mutex_lock(&opening);
    known_context *known = contexts;
    while (known && known->number != number) {
        known = known->next;
    }
    int result = CUFFT_SUCCESS;
    if (known) {
        *context = known->context;
    } else {
        known = malloc(sizeof *known);
        result =
            known
                ? result_of(tunefft_cuda_context_create(TUNEFFT_CUDA_CURRENT_DEVICE, NULL, context))
                : CUFFT_ALLOC_FAILED;
        if (result == CUFFT_SUCCESS) {
            *known = (known_context){number, *context, contexts};
            contexts = known;
        } else {
            free(known);
        }
    }
    pthread_mutex_unlock(&opening);
    return result;
}

/* Field by field, since the struct has gaps. */
static bool are_equal(const tunefft_problem *a, const tunefft_problem *b)
{
    return a->kind == b->kind && a->precision == b->precision && a->batch == b->batch &&
           a->placement == b->placement && a->directions == b->directions &&
           a->signal_storage == b->signal_storage && a->signal_distance == b->signal_distance &&
           a->spectrum_distance == b->spectrum_distance &&
           memcmp(a->shape, b->shape, sizeof a->shape) == 0 &&
           memcmp(a->signal_strides, b->signal_strides, sizeof a->signal_strides) == 0 &&
           memcmp(a->spectrum_strides, b->spectrum_strides, sizeof a->spectrum_strides) == 0;
}

/* Takes the entry out of the list, or returns NULL. */
static tfc_cached *unlink_match(const tfc_cached *wanted)
{
    for (tfc_cached **link = &plans; *link; link = &(*link)->next) {
        tfc_cached *entry = *link;
        if (entry->context == wanted->context &&
            entry->max_scratch_bytes == wanted->max_scratch_bytes &&
            are_equal(&entry->problem, &wanted->problem)) {
            *link = entry->next;
            return entry;
        }
    }
    return NULL;
}

static void put_first(tfc_cached *entry)
{
    entry->users++;
    entry->next = plans;
    plans = entry;
}

int tfc_take_plan(tunefft_context *context, const tunefft_problem *problem,
                  uint64_t max_scratch_bytes, tfc_cached **taken)
{
    tfc_cached wanted = {.context = context, *problem, max_scratch_bytes};
    pthread_mutex_lock(&lock);
    *taken = unlink_match(&wanted);
    if (*taken) {
        put_first(*taken);
    }
    pthread_mutex_unlock(&lock);
    if (*taken) {
        return CUFFT_SUCCESS;
    }
    const tunefft_plan_options options = {.struct_size = sizeof options,
                                          .effort = TUNEFFT_ADAPTIVE,
                                          .max_scratch_bytes = max_scratch_bytes};
    tunefft_plan_info info = {.struct_size = sizeof info};
    TFC_TRY(result_of(tunefft_plan_create(context, problem, &options, &wanted.plan)));
    tunefft_plan_get_info(wanted.plan, problem->directions, &info);
    wanted.scratch_bytes = info.scratch_bytes;
    *taken = malloc(sizeof **taken);
    if (!*taken) {
        tunefft_plan_destroy(wanted.plan);
        return CUFFT_ALLOC_FAILED;
    }
    **taken = wanted;
    pthread_mutex_lock(&lock);
    put_first(*taken);
    pthread_mutex_unlock(&lock);
    return CUFFT_SUCCESS;
}

void tfc_give_back(tfc_cached *taken)
{
    if (!taken) {
        return;
    }
    tfc_cached *dropped = NULL;
    int unused = 0;
    pthread_mutex_lock(&lock);
    taken->users--;
    for (tfc_cached **link = &plans; *link && !dropped; link = &(*link)->next) {
        if ((*link)->users == 0 && ++unused > MAX_UNUSED_PLANS) {
            dropped = *link;
            *link = dropped->next;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    if (dropped) {
        tunefft_plan_destroy(dropped->plan);
        free(dropped);
    }
}
