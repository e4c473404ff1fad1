/* The parent's waits. */
#include "waiting.h"

#include "signals.h"

#include <signal.h>

enum { BRIEF_MILLISECONDS = 100 };

static volatile sig_atomic_t caught_signal;

static void remember_signal(int number)
{
    caught_signal = number;
}

void catch_interrupts(void)
{
    signals_catch(remember_signal);
}

bool interrupted(void)
{
    return caught_signal != 0;
}

void obey_interrupt(void)
{
    if (caught_signal) {
        signals_obey(caught_signal);
    }
}

void wait_briefly(struct pollfd *channels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        channels[i].events = POLLIN;
        channels[i].revents = 0;
    }
    poll(channels, (nfds_t)count, BRIEF_MILLISECONDS);
}

bool wait_for_answer(const child *process, double seconds, void *answer, size_t bytes)
{
    const double deadline = clock_seconds() + seconds;
    struct pollfd channel = {.fd = process->channel};
    while (!channel.revents && !interrupted() && clock_seconds() < deadline) {
        wait_briefly(&channel, 1);
    }
    return channel.revents && channel_receive(process->channel, answer, bytes);
}
