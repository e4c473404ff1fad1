/* FFTW, and copies of it that each misbehave in one way. */
#include "faulty_libraries.h"

#include "job/data.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool strikes(const adapter_state *state)
{
    return state->work.points == FAULTY_LENGTH;
}

static row_status plan_and_crash(adapter_state *state)
{
    if (strikes(state)) {
        raise(SIGKILL);
    }
    return fftw_adapter.plan(state);
}

static row_status refuse(adapter_state *state)
{
    return strikes(state) ? note(ROW_UNSUPPORTED, "not this length") : fftw_adapter.plan(state);
}

/* Leaves the right answer in the output, so that only poison can expose launch_nothing(). */
static row_status plan_and_launch(adapter_state *state)
{
    TRY(fftw_adapter.plan(state));
    return fftw_adapter.launch(state);
}

static row_status launch_nothing(adapter_state *state)
{
    return strikes(state) ? ROW_OK : fftw_adapter.launch(state);
}

/* The first launch is the check, so this hangs in a timed round. */
static row_status launch_and_hang(adapter_state *state)
{
    static int launches;
    if (strikes(state) && ++launches > 1) {
        pause();
    }
    return fftw_adapter.launch(state);
}

static row_status launch_and_interrupt(adapter_state *state)
{
    if (strikes(state)) {
        kill(getppid(), SIGINT);
        pause();
    }
    return fftw_adapter.launch(state);
}

static row_status spoil_last_value(adapter_state *state)
{
    TRY(fftw_adapter.launch(state));
    if (strikes(state)) {
        ((float *)state->output)[state->work.output.bytes / sizeof(float) - 1] += 1;
    }
    return ROW_OK;
}

static row_status watch_for_overflow(adapter_state *state)
{
    TRY(fftw_adapter.launch(state));
    for (size_t i = 0; i < state->work.output.row_reals; i++) {
        if (!isfinite(real_at(&state->work, state->output, i))) {
            return note(ROW_FAILED, "the data overflowed");
        }
    }
    return ROW_OK;
}

static row_status open_noisily(adapter_state *state)
{
    puts("chatter of a library");
    snprintf(state->version, sizeof state->version, "=1+1");
    return ROW_OK;
}

const adapter *const *faulty_libraries(void)
{
    static const adapter faults[] = {
        {.name = "crashes", .plan = plan_and_crash},
        {.name = "hangs", .launch = launch_and_hang},
        {.name = "errs", .launch = spoil_last_value},
        {.name = "idles", .plan = plan_and_launch, .launch = launch_nothing},
        {.name = "refuses", .plan = refuse},
        {.name = "ours-errs", .launch = spoil_last_value, .is_ours = true},
        {.name = "interrupts", .launch = launch_and_interrupt},
        {.name = "watches", .launch = watch_for_overflow},
        {.name = "chatters", .open = open_noisily},
    };
    enum { COUNT = sizeof faults / sizeof *faults };
    static adapter libraries[COUNT];
    static const adapter *table[COUNT + 2] = {&fftw_adapter};
    for (size_t i = 0; i < COUNT; i++) {
        adapter *library = &libraries[i];
        *library = fftw_adapter;
        library->name = faults[i].name;
        library->is_ours = faults[i].is_ours;
        library->open = faults[i].open ? faults[i].open : library->open;
        library->plan = faults[i].plan ? faults[i].plan : library->plan;
        library->launch = faults[i].launch ? faults[i].launch : library->launch;
        table[i + 1] = library;
    }
    return table;
}
