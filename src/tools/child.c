/* Child processes, as far as they are the same on every system. */
#include "child.h"

#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STOP_SECONDS = 30 };

static const double moment_seconds = 0.1;
static const char child_option[] = "--as-child";

void child_serve(int argc, char **argv, const child_role *const *roles)
{
    if (argc != 4 || strcmp(argv[1], child_option) != 0) {
        return;
    }
    for (; *roles; roles++) {
        if (strcmp(argv[2], (*roles)->name) == 0) {
            const system_handle channel = (system_handle)strtoll(argv[3], NULL, 10);
            const char *title = channel_receive_text(channel);
            process_become_child(channel, title);
            free((void *)title);
            (*roles)->run(channel);
            _Exit(STATUS_OK);
        }
    }
}

bool child_start(child *process, const child_role *role, const char *title)
{
    *process = (child){0};
    if (!process_spawn(process, child_option, role->name)) {
        return FAIL("cannot start a process: %s", strerror(errno));
    }
    /* If the child has died already, its first answer shows that. */
    channel_send_text(process->channel, title ? title : role->name);
    return true;
}

child_end child_stop_within(child *process, double seconds)
{
    child_end end = {0};
    if (!process->id) {
        return end;
    }
    child_kill(process);
    const double deadline = tf_seconds() + seconds;
    while (!process_reap(process, &end)) {
        if (tf_seconds() >= deadline) {
            report_error("process %" PRIdPTR
                         " was killed but has not ended, and may still hold the device",
                         process->id);
            end = (child_end){.crash = "Killed"};
            break;
        }
        tf_sleep(1e-3);
    }
    process_release(process);
    *process = (child){0};
    return end;
}

child_end child_stop(child *process)
{
    return child_stop_within(process, STOP_SECONDS);
}

void child_await(const child *const *processes, bool *is_ready, size_t count, double deadline)
{
    process_poll(processes, is_ready, count,
                 fmax(0, fmin(deadline - tf_seconds(), moment_seconds)));
}

bool channel_send_text(system_handle channel, const char *text)
{
    const size_t bytes = text ? strlen(text) + 1 : 0;
    return channel_send(channel, &bytes, sizeof bytes) && channel_send(channel, text, bytes);
}

const char *channel_receive_text(system_handle channel)
{
    size_t bytes = 0;
    const bool has_length = channel_receive(channel, &bytes, sizeof bytes);
    char *text = has_length && bytes > 0 ? resize_array(NULL, bytes, 1) : NULL;
    if (!has_length || !channel_receive(channel, text, bytes)) {
        _Exit(STATUS_FAILED);
    }
    return text;
}
