/* From FFTW's planner flags and time limit to an effort and a budget.
 *
 * FFTW_MEASURE is the value 0, so programs pass it without thought, often for hundreds of small
 * plans that FFTW makes in a millisecond each. A search compiles its candidates and takes seconds
 * whatever the size. So there is one only where FFTW would take about as long.
 * FFTW_ESTIMATE asks for a quick plan above all, and so compiles only once that pays. */
#include "effort.h"

#include "fftw3.h"
#include "messages.h"

#include <stdatomic.h>

static const struct {
    tunefft_effort effort;
    double from_bytes;
    double budget_seconds; /* 0 is no limit. */
} searches[TFW_RIGOR_COUNT] = {
    {TUNEFFT_ADAPTIVE, 0, 0},
    {TUNEFFT_MEASURE, 16 << 20, 2},
    {TUNEFFT_MEASURE, 1 << 20, 10},
    {TUNEFFT_EXHAUSTIVE, 0, 0},
};

/* A search always tries one candidate, which takes about this long. */
static const double shortest_search_seconds = 1;

static _Atomic double time_limits[2] = {FFTW_NO_TIMELIMIT, FFTW_NO_TIMELIMIT};

/* Up to this size for each of its threads, FFTW was the faster, or nearly, both beside an H100 and
 * on PoCL: see results/README.md. */
static const double fftw_bytes_per_thread = 1 << 20;

static atomic_int thread_counts[2] = {1, 1};

void tfw_set_thread_count(tunefft_precision precision, int count)
{
    thread_counts[precision] = count > 1 ? count : 1;
}

int tfw_thread_count(tunefft_precision precision)
{
    return thread_counts[precision];
}

bool tfw_is_better_in_fftw(const tfw_request *request)
{
    return !tfw_is_switched_on("TUNEFFT_FFTW_ALWAYS") &&
           tfw_signal_bytes(request) <= fftw_bytes_per_thread * thread_counts[request->precision];
}

int tfw_rigor(unsigned flags)
{
    if (flags & FFTW_ESTIMATE) {
        return 0;
    }
    if (flags & FFTW_EXHAUSTIVE) {
        return 3;
    }
    return flags & FFTW_PATIENT ? 2 : 1;
}

void tfw_set_time_limit(tunefft_precision precision, double seconds)
{
    time_limits[precision] = seconds;
}

tfw_job tfw_planning_job(const tfw_request *request, unsigned flags)
{
    const int rigor = tfw_rigor(flags);
    const double limit = time_limits[request->precision];
    const bool is_limited = limit >= 0 && limit < 1e9;
    tfw_job job = {.action = TFW_PREPARE};
    if ((flags & FFTW_WISDOM_ONLY) || tfw_signal_bytes(request) < searches[rigor].from_bytes ||
        (rigor > 0 && is_limited && limit < shortest_search_seconds)) {
        return job;
    }
    job.effort = searches[rigor].effort;
    job.budget_seconds = searches[rigor].budget_seconds;
    if (is_limited && (job.budget_seconds == 0 || limit < job.budget_seconds)) {
        job.budget_seconds = limit;
    }
    return job;
}
