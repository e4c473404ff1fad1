/* Turns Ctrl-C and SIGTERM into a request. The handler also writes to a pipe, so that a signal
 * that comes just before poll() still ends the wait. */
#include "interrupt.h"

#include "child.h"
#include "report.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_WAIT_MS = 3600 * 1000 };

static volatile sig_atomic_t requested;
static int wake_pipe[2] = {-1, -1};

static void on_signal(int number)
{
    (void)number;
    const int saved_errno = errno;
    if (!requested) {
        requested = 1;
        const ssize_t written = write(wake_pipe[1], "", 1);
        (void)written;
    }
    errno = saved_errno;
}

bool interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    if (pipe(wake_pipe) != 0 || sigaction(SIGINT, &action, NULL) != 0 ||
        sigaction(SIGTERM, &action, NULL) != 0) {
        return FAIL("cannot catch Ctrl-C: %s", strerror(errno));
    }
    return true;
}

bool interrupt_requested(void)
{
    return requested;
}

void interrupt_poll(struct pollfd *channels, size_t count, double deadline)
{
    channels[count].fd = wake_pipe[0];
    for (size_t i = 0; i <= count; i++) {
        channels[i].events = POLLIN;
        channels[i].revents = 0;
    }
    const double wait_ms = fmin(ceil(1e3 * (deadline - clock_seconds())), LONGEST_WAIT_MS);
    poll(channels, (nfds_t)count + 1, (int)fmax(wait_ms, 0));
    if (channels[count].revents) {
        char byte = 0;
        const ssize_t taken = read(wake_pipe[0], &byte, 1);
        (void)taken;
    }
}
