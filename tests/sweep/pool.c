/* Workers take the next number from a counter in shared memory, and tally there too. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "pool.h"

#include "tunefft_cuda.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The exit status of a worker that wants to be replaced. */
enum { WORKER_STOPPED = 3 };

/* A slot has one worker at a time, and the parent reads it only when that one has ended. */
typedef struct slot {
    pid_t process;
    bool is_busy;
    uint64_t current;
    uint64_t passed;
    uint64_t failed;
    uint64_t skipped;
    double worst_error_over_bound;
    uint64_t worst;
    char device_name[256];
} slot;

typedef struct board {
    _Atomic uint64_t next;
    double start_seconds;
    slot slots[MAX_JOBS];
} board;

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void report_failure(const sweep *plan, uint64_t index, const char *message)
{
    printf("FAILED  %s\n        repeat with: tunefft-sweep %s\n", message,
           plan->arguments(plan, index).text);
    fflush(stdout);
}

/* ---- In a worker ----------------------------------------------------------------------------- */

static bool take_check(const sweep *plan, board *shared, slot *own)
{
    if (plan->seconds != 0 && now_seconds() - shared->start_seconds > (double)plan->seconds) {
        return false;
    }
    own->current = atomic_fetch_add(&shared->next, 1);
    own->is_busy = own->current < plan->count;
    return own->is_busy;
}

static void record(const sweep *plan, slot *own, const verdict *result)
{
    own->is_busy = false;
    if (result->is_skipped) {
        own->skipped++;
        return;
    }
    *(result->ok ? &own->passed : &own->failed) += 1;
    if (result->error_over_bound > own->worst_error_over_bound) {
        own->worst_error_over_bound = result->error_over_bound;
        own->worst = own->current;
    }
    if (!result->ok) {
        report_failure(plan, own->current, result->message);
    } else if (plan->prints_digests) {
        printf("%s: %016" PRIx64 "\n", plan->arguments(plan, own->current).text, result->digest);
        fflush(stdout);
    }
}

static int work(const sweep *plan, board *shared, slot *own)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = plan->device};
    tunefft_device_info device = {.struct_size = sizeof device};
    tunefft_context *context = NULL;
    if ((plan->memory == IN_CUDA ? tunefft_cuda_context_create(0, NULL, &context)
                                 : tunefft_context_create(&options, &context)) != TUNEFFT_OK ||
        tunefft_context_get_device_info(context, &device) != TUNEFFT_OK) {
        fprintf(stderr, "tunefft-sweep: %s\n", tunefft_last_error());
        return EXIT_FAILURE;
    }
    snprintf(own->device_name, sizeof own->device_name, "%s", device.name);

    /* A kernel that fails can leave the context unusable, and so fail every later check. A worker
     * therefore stops at a failure, and the parent starts a fresh one. */
    bool healthy = true;
    while (healthy && take_check(plan, shared, own)) {
        const verdict result = plan->check(plan, context, own->current);
        record(plan, own, &result);
        healthy = result.ok || result.is_skipped;
    }
    tunefft_context_destroy(context);
    return healthy ? EXIT_SUCCESS : WORKER_STOPPED;
}

/* ---- In the parent --------------------------------------------------------------------------- */

static void start_worker(const sweep *plan, board *shared, slot *own)
{
    fflush(stdout);
    const pid_t process = fork();
    if (process == 0) {
        exit(work(plan, shared, own));
    }
    if (process < 0) {
        perror("tunefft-sweep: fork");
    }
    own->process = process;
}

static void replace_if_needed(const sweep *plan, board *shared, slot *own, int status)
{
    const bool crashed = own->is_busy;
    if (crashed) {
        char message[64];
        snprintf(message, sizeof message, "the process ended with %s %d",
                 WIFSIGNALED(status) ? "signal" : "status",
                 WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
        report_failure(plan, own->current, message);
        own->is_busy = false;
        own->failed++;
    }
    const bool stopped = WIFEXITED(status) && WEXITSTATUS(status) == WORKER_STOPPED;
    if ((crashed || stopped) && atomic_load(&shared->next) < plan->count) {
        start_worker(plan, shared, own);
    }
}

static bool summarise(const sweep *plan, const board *shared)
{
    const slot *worst = &shared->slots[0];
    uint64_t passed = 0;
    uint64_t failed = 0;
    uint64_t skipped = 0;
    for (uint64_t i = 0; i < plan->jobs; i++) {
        const slot *each = &shared->slots[i];
        passed += each->passed;
        failed += each->failed;
        skipped += each->skipped;
        worst = each->worst_error_over_bound > worst->worst_error_over_bound ? each : worst;
    }
    printf("%" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64
           " skipped for lack of a feature, %" PRIu64 " not run, in %.1f s\n",
           passed, failed, skipped, plan->count - passed - failed - skipped,
           now_seconds() - shared->start_seconds);
    if (worst->worst_error_over_bound > 0) {
        printf("worst error on %s: %.2f of the bound (%s)\n", worst->device_name,
               worst->worst_error_over_bound, plan->arguments(plan, worst->worst).text);
    }
    return passed > 0 && passed + skipped == plan->count;
}

bool run_sweep(const sweep *plan)
{
    board *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the macro is POSIX's.
        perror("tunefft-sweep: mmap");
        return false;
    }
    shared->start_seconds = now_seconds();
    for (uint64_t i = 0; i < plan->jobs && i < plan->count; i++) {
        start_worker(plan, shared, &shared->slots[i]);
    }
    int status = 0;
    for (pid_t ended = wait(&status); ended > 0; ended = wait(&status)) {
        for (uint64_t i = 0; i < plan->jobs; i++) {
            if (shared->slots[i].process == ended) {
                replace_if_needed(plan, shared, &shared->slots[i], status);
            }
        }
    }
    const bool ok = summarise(plan, shared);
    munmap(shared, sizeof *shared);
    return ok;
}
