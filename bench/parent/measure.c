/* Takes all libraries through one job. Steps that time nothing, and compiling, run side by side.
 * Whatever times the device or the cores runs alone. */
#include "measure.h"

#include "common/median.h"
#include "common/waiting.h"
#include "job/reference.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A library has the source, the input, the output and, as a rule, scratch of the same size. */
enum { BUFFERS_PER_LIBRARY = 4 };
enum { ROUNDS_PER_PROCESS = 7 };

/* A set of libraries: bit i stands for worker i and row i. */
typedef uint32_t library_set;

/* The reference is computed once, while the first libraries load. */
typedef struct reference_order {
    job work;
    shared_data data;
    int threads;
} reference_order;

static library_set only(size_t index)
{
    return 1U << index;
}

static size_t largest_buffer_bytes(const job *work)
{
    return work->input.bytes > work->output.bytes ? work->input.bytes : work->output.bytes;
}

bool measure_fits(const machine *host, const job *work)
{
    const size_t bytes = largest_buffer_bytes(work);
    return bytes <= host->device.max_buffer_bytes &&
           bytes <= host->host_memory_bytes / BUFFERS_PER_LIBRARY;
}

static void record(row *line, step what, const reply *answer)
{
    if (*answer->version) {
        memcpy(line->version, answer->version, sizeof line->version);
    }
    /* A result that was measured and checked stands, even if its library dies in cleaning up. */
    if (what == STEP_RELEASE) {
        return;
    }
    line->status = answer->status;
    if (*answer->note) {
        memcpy(line->note, answer->note, sizeof line->note);
    }
    if (what == STEP_CHECK) {
        line->error = answer->value;
    } else if (what == STEP_PLAN_COLD && answer->status == ROW_OK) {
        line->plan_cold_seconds = answer->value;
    } else if (what == STEP_PLAN_WARM && answer->status == ROW_OK) {
        line->plan_warm_seconds = answer->value;
        memcpy(line->recipe, answer->recipe, sizeof line->recipe);
    }
}

/* Has those of the set whose row is still `ok` take a step. Any that live can release. */
static void ask(bench *run, result *outcome, library_set libraries, step what, bool together)
{
    worker *asked[MAX_LIBRARIES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->options->library_count && !interrupted(); i++) {
        const bool able = what == STEP_RELEASE ? run->workers[i].process.id != 0
                                               : outcome->rows[i].status == ROW_OK;
        if ((libraries & only(i)) && able) {
            asked[count++] = &run->workers[i];
        }
    }
    const request message = {what, outcome->work, run->data->generation};
    pool_ask(asked, count, &message, together ? (size_t)run->host->cores : 1);
    for (size_t i = 0; i < count; i++) {
        record(&outcome->rows[asked[i] - run->workers], what, &asked[i]->answer);
    }
}

/* A search leaves compiled kernels in its process, so the cold plan after it needs a new one. */
static void search_if_wanted(bench *run, result *outcome, size_t index)
{
    worker *one = &run->workers[index];
    row *line = &outcome->rows[index];
    if (line->status != ROW_OK || !one->answer.wants_search) {
        return;
    }
    fprintf(stderr, "    %s is tuning for up to %g s\n", line->library->name,
            run->options->budget_seconds);
    ask(run, outcome, only(index), STEP_SEARCH, false);
    child_stop(&one->process);
    ask(run, outcome, only(index), STEP_LOAD, false);
    ask(run, outcome, only(index), STEP_PLAN_COLD, false);
    if (line->status == ROW_OK && one->answer.wants_search) {
        line->status = ROW_FAILED;
        snprintf(line->note, sizeof line->note,
                 "the tuning store did not keep the winner; TUNEFFT_LOG=1 says why");
    }
}

static void plan(bench *run, result *outcome, library_set libraries)
{
    library_set alone = 0;
    for (size_t i = 0; i < run->options->library_count; i++) {
        alone |= run->options->libraries[i]->plans_alone ? only(i) : 0;
    }
    ask(run, outcome, libraries & ~alone, STEP_PLAN_COLD, true);
    ask(run, outcome, libraries & alone, STEP_PLAN_COLD, false);
    for (size_t i = 0; i < run->options->library_count; i++) {
        if (libraries & only(i)) {
            search_if_wanted(run, outcome, i);
        }
    }
    ask(run, outcome, libraries, STEP_PLAN_WARM, false);
}

/* On a CPU, where a process's pages and threads happen to lie can make it a tenth slower for all
 * its life. Two builds can only be told apart if each has had several. */
static void renew_processes(bench *run, result *outcome, library_set libraries)
{
    for (size_t i = 0; i < run->options->library_count; i++) {
        row *line = &outcome->rows[i];
        const double plan_seconds = line->plan_warm_seconds;
        if ((libraries & only(i)) && line->library->is_ours) {
            child_stop(&run->workers[i].process);
            ask(run, outcome, only(i), STEP_LOAD, false);
            ask(run, outcome, only(i), STEP_PLAN_WARM, false);
            line->plan_warm_seconds = plan_seconds;
        }
    }
}

static void time_rounds(bench *run, result *outcome, library_set libraries)
{
    const size_t count = run->options->library_count;
    const size_t rounds = run->options->rounds;
    const bool renews = run->options->baseline_path && run->host->is_cpu;
    for (size_t round = 0; round < rounds; round++) {
        if (renews && round > 0 && round % ROUNDS_PER_PROCESS == 0) {
            renew_processes(run, outcome, libraries);
        }
        for (size_t turn = 0; turn < count; turn++) {
            /* Every other round goes backwards, so that nobody always follows the same library. */
            const size_t i = round % 2 ? count - 1 - turn : turn;
            ask(run, outcome, libraries & only(i), STEP_ROUND, false);
            if (libraries & only(i)) {
                outcome->rows[i].round_seconds[round] = run->workers[i].answer.value;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        row *line = &outcome->rows[i];
        if ((libraries & only(i)) && line->status == ROW_OK) {
            double sorted[MAX_ROUNDS];
            memcpy(sorted, line->round_seconds, sizeof sorted);
            line->median_seconds = median(sorted, rounds);
            line->min_seconds = sorted[0];
            line->max_seconds = sorted[rounds - 1];
        }
    }
}

static void compute_reference(system_handle channel)
{
    reference_order order;
    if (channel_receive(channel, &order, sizeof order) && data_map(&order.data)) {
        const bool done = reference_compute(&order.work, &order.data, order.threads);
        channel_send(channel, &done, sizeof done);
    }
}

const child_role reference_role = {"reference", compute_reference};

static bool start_reference(const bench *run, const job *work, child *process)
{
    const reference_order order = {*work, *run->data, run->host->cores};
    return child_start(process, &reference_role, NULL) &&
           channel_send(process->channel, &order, sizeof order);
}

static bool await_reference(const bench *run, child *process, bool is_started)
{
    /* Long double is some ten times slower than what the timeout is meant for. */
    const double seconds = 10 * run->options->timeout_seconds;
    bool done = false;
    const bool answered = is_started && wait_for_answer(process, seconds, &done, sizeof done);
    child_stop(process);
    return answered && done;
}

static void set_all_rows(const bench *run, result *outcome, row_status status, const char *cause)
{
    for (size_t i = 0; i < run->options->library_count; i++) {
        row *line = &outcome->rows[i];
        *line = (row){run->options->libraries[i], status, NAN, NAN, NAN, {0}, NAN, NAN, NAN};
        snprintf(line->note, sizeof line->note, "%s", cause);
    }
}

/* All, unless that would fill the device's memory or the host's. */
static size_t libraries_at_once(const bench *run, const job *work)
{
    const double memory_bytes =
        fmin((double)run->host->device.memory_bytes, (double)run->host->host_memory_bytes);
    const double library_bytes = BUFFERS_PER_LIBRARY * (double)largest_buffer_bytes(work);
    return (size_t)fmax(1, fmin(0.9 * memory_bytes / library_bytes, MAX_LIBRARIES));
}

static void stop_others(bench *run, library_set libraries)
{
    for (size_t i = 0; i < run->options->library_count; i++) {
        if (!(libraries & only(i))) {
            child_stop(&run->workers[i].process);
        }
    }
}

void measure(bench *run, result *outcome)
{
    const char *refusal = measure_fits(run->host, &outcome->work)
                              ? job_refusal(&outcome->work)
                              : "the device or the host has too little memory";
    if (refusal) {
        set_all_rows(run, outcome, ROW_UNSUPPORTED, refusal);
        return;
    }
    set_all_rows(run, outcome, ROW_OK, "");
    data_prepare(run->data, &outcome->work);
    child reference;
    const bool started = start_reference(run, &outcome->work, &reference);

    const size_t at_once = libraries_at_once(run, &outcome->work);
    for (size_t first = 0; first < run->options->library_count; first += at_once) {
        const library_set libraries = (only(at_once) - 1) << first;
        stop_others(run, libraries);
        ask(run, outcome, libraries, STEP_LOAD, true);
        if (first == 0 && !await_reference(run, &reference, started)) {
            set_all_rows(run, outcome, ROW_FAILED, "the reference could not be computed");
        }
        plan(run, outcome, libraries);
        ask(run, outcome, libraries, STEP_CHECK, true);
        time_rounds(run, outcome, libraries);
        ask(run, outcome, libraries, STEP_RELEASE, true);
    }
    /* Buffers never shrink, and these could crowd out the next job. */
    if (at_once < run->options->library_count) {
        stop_others(run, 0);
    }
}
