/* The process in which one library runs. */
#include "worker.h"

#include "caches.h"
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct worker_state {
    const char *cache_root;
    trial test;
    bool is_open;
    bool needs_release;
} worker_state;

/* NULL, or what the job needs and the adapter lacks. */
static const char *missing_service(const adapter *library, const job *work)
{
    if (library->is_copy) {
        return NULL;
    }
    if (work->half && !library->serves_half) {
        return "half storage";
    }
    if (work->real_to_real && !library->serves_real_to_real) {
        return "real-to-real transforms";
    }
    if (work->pipeline == PIPELINE_CONVOLUTION && !library->serves_convolution) {
        return "convolution";
    }
    if (work->has_steps && !library->serves_steps) {
        return "pruning or operators";
    }
    return work->pipeline == PIPELINE_POWER && !library->serves_power ? "callbacks" : NULL;
}

static row_status load(worker_state *self, const request *asked)
{
    const adapter *library = self->test.library;
    adapter_state *state = &self->test.state;
    if (library->needs_nvidia && !state->host->is_nvidia) {
        return note(ROW_UNSUPPORTED, "it needs an NVIDIA GPU");
    }
    const char *missing = missing_service(library, &asked->work);
    if (missing) {
        return note(ROW_UNSUPPORTED, "it is not set up here for %s", missing);
    }
    if (!self->is_open) {
        if (!caches_redirect(self->cache_root, library->name)) {
            return note(ROW_FAILED, "cannot make folders in %s", self->cache_root);
        }
        TRY(library->memory->open(state->host));
        TRY(library->open(state));
        self->is_open = true;
    }
    if (asked->work.f64 && library->memory == &opencl_memory && !state->host->device.has_f64) {
        return note(ROW_UNSUPPORTED, "the device has no double precision");
    }
    return trial_load(&self->test, &asked->work, asked->data_generation);
}

static row_status release(worker_state *self)
{
    if (self->needs_release) {
        self->test.library->release();
    }
    self->needs_release = false;
    return ROW_OK;
}

static row_status start_afresh(worker_state *self, bool cold)
{
    const adapter *library = self->test.library;
    release(self);
    if (cold && !library->is_copy && !library->keeps_caches) {
        caches_empty(self->cache_root, library->name);
    }
    self->test.state.cold = cold;
    self->test.state.wants_search = false;
    self->needs_release = true;
    return library->prepare ? library->prepare(&self->test.state) : ROW_OK;
}

/* A driver may compile, load or allocate at the first launch, so what that one takes beyond the
 * second is planning too. */
static row_status add_first_launch(trial *test, double *seconds)
{
    double first = 0;
    double second = 0;
    TRY(trial_time(test, 1, &first));
    TRY(trial_time(test, 1, &second));
    *seconds += fmax(0, first - second);
    return ROW_OK;
}

static row_status plan(worker_state *self, bool cold, double *seconds)
{
    const adapter *library = self->test.library;
    if (library->is_copy && !cold) {
        return ROW_OK;
    }
    TRY(start_afresh(self, cold));
    const double start = tf_seconds();
    TRY(library->plan(&self->test.state));
    if (library->is_copy || self->test.state.wants_search) {
        return ROW_OK;
    }
    *seconds = tf_seconds() - start;
    return library->memory == &host_memory ? ROW_OK : add_first_launch(&self->test, seconds);
}

static row_status take_step(worker_state *self, const request *asked, double *value)
{
    switch (asked->what) {
    case STEP_LOAD:
        return load(self, asked);
    case STEP_PLAN_COLD:
    case STEP_PLAN_WARM:
        return plan(self, asked->what == STEP_PLAN_COLD, value);
    case STEP_SEARCH:
        TRY(start_afresh(self, false));
        return self->test.library->search(&self->test.state);
    case STEP_CHECK:
        return trial_check(&self->test, value);
    case STEP_ROUND:
        return trial_round(&self->test, value);
    default:
        return release(self);
    }
}

static const adapter *const *libraries;

void worker_set_libraries(const adapter *const *known)
{
    libraries = known;
}

static const adapter *find_library(const char *name)
{
    const adapter *const *next = libraries;
    while (*next && strcmp((*next)->name, name) != 0) {
        next++;
    }
    return *next;
}

static void worker_main(system_handle channel)
{
    settings options;
    machine host;
    shared_data data;
    const adapter *library = find_library(channel_receive_text(channel));
    worker_state self = {
        .cache_root = channel_receive_text(channel),
        .test = {.library = library, .data = &data, .state = {.options = &options, .host = &host}}};
    if (!library || !settings_receive(channel, &options) ||
        !channel_receive(channel, &host, sizeof host) ||
        !channel_receive(channel, &data, sizeof data) || !data_map(&data)) {
        return;
    }
    /* Some libraries print build logs, which must stay out of the table. */
    process_divert_output();

    request asked;
    while (channel_receive(channel, &asked, sizeof asked)) {
        reply answer = {.value = NAN};
        answer.status = take_step(&self, &asked, &answer.value);
        answer.wants_search = self.test.state.wants_search;
        memcpy(answer.version, self.test.state.version, sizeof answer.version);
        memcpy(answer.recipe, self.test.state.recipe, sizeof answer.recipe);
        note_take(answer.note);
        fflush(stdout);
        channel_send(channel, &answer, sizeof answer);
    }
}

const child_role worker_role = {"worker", worker_main};

bool worker_start(child *process, const worker_setup *setup)
{
    return child_start(process, &worker_role, setup->library->name) &&
           channel_send_text(process->channel, setup->library->name) &&
           channel_send_text(process->channel, setup->cache_root) &&
           settings_send(process->channel, setup->options) &&
           channel_send(process->channel, setup->host, sizeof *setup->host) &&
           channel_send(process->channel, setup->data, sizeof *setup->data);
}
