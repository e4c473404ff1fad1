/* The parent's waits. */
#include "waiting.h"

#include <signal.h>

enum { BRIEF_MILLISECONDS = 100 };

static volatile sig_atomic_t caught_signal;

static void remember_signal(int number)
{
    caught_signal = number;
}

void catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = remember_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        /* A signal that is ignored, as under nohup, stays so. */
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

bool interrupted(void)
{
    return caught_signal != 0;
}

void obey_interrupt(void)
{
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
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
