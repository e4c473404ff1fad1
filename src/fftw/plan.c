/* Makes and executes plans. */
#include "plan.h"

#include "effort.h"
#include "fftw3.h"
#include "messages.h"
#include "routes.h"
#include "stand_in.h"
#include "wisdom.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A plan of FFTW starts with a pointer, and no aligned pointer has this value. */
static const uint64_t plan_mark = 0xf7f7f7f7f7f7f7f7U;

struct tfw_plan {
    _Atomic uint64_t mark; /* Atomic, so that clearing it before free() is not optimised away. */
    atomic_int references;
    atomic_bool has_run;
    bool goes_packed;
    unsigned flags;
    tfw_job planning;
    _Atomic(tfw_stand_in *) stand_in;
    tfw_arrays arrays;
    tfw_request request;
};

static tunefft_status prepare(tfw_plan *plan, tfw_job *job)
{
    const tunefft_status status = tfw_go_direct(&plan->request, &plan->arrays, job);
    /* Packed, an array with wide gaps may fit the device after all. */
    plan->goes_packed = status == TUNEFFT_ERROR_ARGUMENT || status == TUNEFFT_ERROR_UNSUPPORTED ||
                        status == TUNEFFT_ERROR_MEMORY;
    return plan->goes_packed ? tfw_go_packed(&plan->request, &plan->arrays, job) : status;
}

static bool is_known(tfw_plan *plan, uint64_t fingerprint)
{
    return tfw_wisdom_covers(plan->request.precision, fingerprint, tfw_rigor(plan->flags)) ||
           prepare(plan, &(tfw_job){.action = TFW_ASK_STORE}) == TUNEFFT_OK;
}

static bool find_worker(tfw_plan *plan)
{
    const tfw_request *request = &plan->request;
    const uint64_t fingerprint = tfw_fingerprint(request, &plan->arrays);
    if ((plan->flags & FFTW_WISDOM_ONLY) && !is_known(plan, fingerprint)) {
        return false;
    }
    tfw_job job = tfw_planning_job(request, plan->flags);
    plan->planning = job;
    if (tfw_is_better_in_fftw(request)) {
        plan->stand_in = tfw_stand_in_create(request, &plan->arrays, plan->flags, NULL);
    }
    if (!plan->stand_in && prepare(plan, &job) != TUNEFFT_OK) {
        plan->stand_in = tfw_stand_in_create(request, &plan->arrays, plan->flags, job.trouble);
        if (!plan->stand_in) {
            /* Few programs check for NULL, and their users need to know why they crash. */
            char name[TFW_NAME_BYTES];
            tfw_write_name(request, name);
            tfw_say("cannot plan %s: %s", name, job.trouble);
            return false;
        }
    }
    tfw_wisdom_note(request->precision, fingerprint, tfw_rigor(plan->flags));
    return true;
}

tfw_plan *tfw_plan_create(tfw_request *request, tfw_arrays arrays, unsigned flags)
{
    tfw_finish(request);
    tfw_plan *plan = request->is_invalid ? NULL : calloc(1, sizeof *plan);
    if (!plan) {
        return NULL;
    }
    plan->mark = plan_mark;
    plan->references = 1;
    plan->flags = flags;
    plan->arrays = arrays;
    plan->request = *request;
    if (!request->is_empty && !find_worker(plan)) {
        free(plan);
        return NULL;
    }
    return plan;
}

tfw_plan *tfw_plan_recognise(void *handle)
{
    return handle && memcmp(handle, &plan_mark, sizeof plan_mark) == 0 ? handle : NULL;
}

const tfw_request *tfw_plan_request(const tfw_plan *plan)
{
    return &plan->request;
}

/* The arrays hold data by now, so FFTW may only estimate. */
static const tfw_stand_in *adopt_stand_in(tfw_plan *plan, const tfw_arrays *arrays, const char *why)
{
    const unsigned flags =
        (plan->flags & (FFTW_PRESERVE_INPUT | FFTW_DESTROY_INPUT)) | FFTW_ESTIMATE | FFTW_UNALIGNED;
    tfw_stand_in *made = tfw_stand_in_create(&plan->request, arrays, flags, why);
    tfw_stand_in *earlier = NULL;
    if (!atomic_compare_exchange_strong(&plan->stand_in, &earlier, made)) {
        tfw_stand_in_destroy(made);
    }
    return plan->stand_in;
}

static tunefft_status run(tfw_plan *plan, const tfw_arrays *arrays, tfw_job *job)
{
    if (!tfw_has_arrays(&plan->request, arrays)) {
        return tfw_fail(job, TUNEFFT_ERROR_ARGUMENT, "an array is NULL");
    }
    const tfw_stand_in *stand_in = plan->stand_in;
    tunefft_status status = TUNEFFT_ERROR_ARGUMENT;
    if (!stand_in && !plan->goes_packed) {
        status = tfw_go_direct(&plan->request, arrays, job);
    }
    if (!stand_in && status == TUNEFFT_ERROR_ARGUMENT) {
        status = tfw_go_packed(&plan->request, arrays, job);
    }
    /* After any other failure the input may be partly overwritten, so nobody can start again. */
    if (status == TUNEFFT_ERROR_NO_DEVICE) {
        stand_in = adopt_stand_in(plan, arrays, job->trouble);
    }
    if (stand_in) {
        tfw_stand_in_execute(stand_in, arrays);
        return TUNEFFT_OK;
    }
    return status;
}

static bool is_in_place(const tfw_arrays *arrays)
{
    return arrays->re[TFW_INPUT] == arrays->re[TFW_OUTPUT];
}

const char *tfw_plan_worker(const tfw_plan *plan)
{
    return plan->stand_in ? "FFTW" : "tunefft";
}

void tfw_plan_execute(tfw_plan *plan, const tfw_arrays *arrays)
{
    if (plan->request.is_empty) {
        return;
    }
    char name[TFW_NAME_BYTES];
    arrays = arrays ? arrays : &plan->arrays;
    /* The cache knows a plan by its effort. Another placement is a new one, and gets no search. */
    tfw_job job = is_in_place(arrays) == is_in_place(&plan->arrays) ? plan->planning : (tfw_job){0};
    job.action = TFW_RUN;
    if (run(plan, arrays, &job) != TUNEFFT_OK) {
        tfw_write_name(&plan->request, name);
        tfw_die("cannot execute %s: %s", name, job.trouble);
    }
    if (!plan->has_run && !atomic_exchange(&plan->has_run, true) && tfw_is_logging()) {
        tfw_write_name(&plan->request, name);
        tfw_say("%s executed %s", tfw_plan_worker(plan), name);
    }
}

void tfw_plan_retain(tfw_plan *plan)
{
    plan->references++;
}

void tfw_plan_release(tfw_plan *plan)
{
    if (--plan->references == 0) {
        tfw_stand_in_destroy(plan->stand_in);
        plan->mark = 0;
        free(plan);
    }
}
