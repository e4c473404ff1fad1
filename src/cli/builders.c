/* The processes that compile candidates. Each sends one byte whenever it is free: once its context
 * exists, and after every build. */
#include "builders.h"

#include "child.h"
#include "device.h"
#include "interrupt.h"

#include <math.h>
#include <stdlib.h>

/* How long past the budget a build may go on, where it cannot be left running. */
static const double cpu_grace_seconds = 3;

typedef struct build_order {
    suite_entry subject;
    recipe_text recipe;
} build_order;

typedef enum builder_state { RETIRED, STARTING, FREE, BUILDING } builder_state;

typedef struct builder {
    child process;
    builder_state state;
    double deadline;                /* While STARTING or BUILDING. */
    tunefft_trial_outcome *outcome; /* Of the build that somebody waits for, or NULL. */
} builder;

struct builders {
    const search_settings *settings;
    bool device_is_host; /* Then compiling would spoil the timing of candidates. */
    builder members[MAX_JOBS];
};

static void builder_main(system_handle channel)
{
    tunefft_context *context = NULL;
    tunefft_device_info device;
    if (device_open(channel_receive_text(channel), &context, &device) != TUNEFFT_OK) {
        return;
    }
    build_order order;
    while (channel_send(channel, "", 1) && channel_receive(channel, &order, sizeof order)) {
        subject_adopt(&order.subject);
        tunefft_plan *plan = NULL;
        /* If this fails, the search meets the same failure and reports it. */
        subject_plan(context, &order.subject, TUNEFFT_FAMILY_ANY, order.recipe.text, &plan);
        tunefft_plan_destroy(plan);
        subject_release(&order.subject);
    }
    tunefft_context_destroy(context);
}

const child_role builder_role = {"tunefft-build", builder_main};

static void restart(const builders *pool, builder *member)
{
    child_stop(&member->process);
    const bool started = child_start(&member->process, &builder_role, NULL) &&
                         channel_send_text(member->process.channel, pool->settings->device);
    member->state = started ? STARTING : RETIRED;
    member->deadline = tf_seconds() + CHILD_START_SECONDS;
    member->outcome = NULL;
}

builders *builders_start(const search_settings *settings, cl_device_type device_type)
{
    builders *pool = resize_array(NULL, 1, sizeof *pool);
    *pool = (builders){.settings = settings, .device_is_host = device_type & CL_DEVICE_TYPE_CPU};
    for (uint32_t i = 0; i < settings->jobs; i++) {
        restart(pool, &pool->members[i]);
    }
    return pool;
}

void builders_stop(builders *pool)
{
    for (uint32_t i = 0; pool && i < pool->settings->jobs; i++) {
        child_kill(&pool->members[i].process);
    }
    for (uint32_t i = 0; pool && i < pool->settings->jobs; i++) {
        child_stop(&pool->members[i].process);
    }
    free(pool);
}

static void settle(const builders *pool, builder *member, tunefft_trial_outcome outcome)
{
    if (member->outcome) {
        *member->outcome = outcome;
        member->outcome = NULL;
    }
    if (outcome == TUNEFFT_TRIAL_OK) {
        member->state = FREE;
    } else if (member->state == STARTING) {
        /* Another would fare no better: some devices admit only one process. */
        child_stop(&member->process);
        member->state = RETIRED;
    } else {
        restart(pool, member);
    }
}

static bool is_busy(const builder *member)
{
    return member->state == STARTING || member->state == BUILDING;
}

/* Waits, at most until `deadline`, for members to become free, to die or to run out of time. */
static void collect(builders *pool, double deadline)
{
    const uint32_t jobs = pool->settings->jobs;
    const child *processes[MAX_JOBS] = {0};
    bool is_ready[MAX_JOBS];
    for (uint32_t i = 0; i < jobs; i++) {
        const builder *member = &pool->members[i];
        processes[i] = &member->process;
        deadline = is_busy(member) ? fmin(deadline, member->deadline) : deadline;
    }
    child_await(processes, is_ready, jobs, deadline);
    for (uint32_t i = 0; i < jobs; i++) {
        builder *member = &pool->members[i];
        if (is_ready[i]) {
            char byte = 0;
            const bool alive = channel_receive(member->process.channel, &byte, 1);
            settle(pool, member, alive ? TUNEFFT_TRIAL_OK : TUNEFFT_TRIAL_CRASHED);
        } else if (is_busy(member) && tf_seconds() >= member->deadline) {
            settle(pool, member, TUNEFFT_TRIAL_HUNG);
        }
    }
}

typedef struct build_queue {
    suite_entry subject;
    const recipe_text *recipes;
    tunefft_trial_outcome *outcomes;
    uint32_t count;
    uint32_t next;
} build_queue;

static void hand_out(builders *pool, build_queue *queue)
{
    bool anyone_left = false;
    for (uint32_t i = 0; i < pool->settings->jobs && queue->next < queue->count; i++) {
        builder *member = &pool->members[i];
        anyone_left |= member->state != RETIRED;
        if (member->state != FREE) {
            continue;
        }
        const build_order order = {queue->subject, queue->recipes[queue->next]};
        if (channel_send(member->process.channel, &order, sizeof order)) {
            member->state = BUILDING;
            member->deadline = tf_seconds() + pool->settings->timeout_seconds;
            member->outcome = &queue->outcomes[queue->next++];
        } else {
            restart(pool, member);
        }
    }
    /* The searching process then compiles for itself. */
    while (!anyone_left && queue->next < queue->count) {
        queue->outcomes[queue->next++] = TUNEFFT_TRIAL_OK;
    }
}

static bool awaits_a_build(const builders *pool)
{
    for (uint32_t i = 0; i < pool->settings->jobs; i++) {
        if (pool->members[i].outcome) {
            return true;
        }
    }
    return false;
}

/* Unfinished builds are not held against their recipes. Beside a GPU they run on, which saves a
 * new context and leaves their kernels in the cache for a later search. */
static void abandon_builds(builders *pool)
{
    for (uint32_t i = 0; i < pool->settings->jobs; i++) {
        builder *member = &pool->members[i];
        if (member->outcome && pool->device_is_host) {
            restart(pool, member);
        }
        member->outcome = NULL;
    }
}

void builders_build(builders *pool, const suite_entry *subject, const recipe_text *recipes,
                    tunefft_trial_outcome *outcomes, uint32_t count, double seconds_left)
{
    build_queue queue = {*subject, recipes, outcomes, count, 0};
    for (uint32_t i = 0; i < count; i++) {
        outcomes[i] = TUNEFFT_TRIAL_STARTED;
    }
    const double budget_end = tf_seconds() + seconds_left;
    const double wait_end = budget_end + (pool->device_is_host ? cpu_grace_seconds : 0);

    /* A member that died while it was free must not be blamed on a recipe. */
    collect(pool, 0);
    while (!interrupted() && tf_seconds() < budget_end) {
        hand_out(pool, &queue);
        if (queue.next == count) {
            break;
        }
        collect(pool, budget_end);
    }
    while (!interrupted() && tf_seconds() < wait_end && awaits_a_build(pool)) {
        collect(pool, wait_end);
    }
    abandon_builds(pool);
}
