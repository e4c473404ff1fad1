/* Child processes and the channel to each. */
#include "child.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { STALL_SECONDS = 5, STOP_SECONDS = 30 };

static void become_child(const char *name)
{
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    /* Its own process group is in the background, where a log line could stop it. */
    signal(SIGTTOU, SIG_IGN);
#ifdef __linux__
    /* Elsewhere a child ends when it finds its channel closed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, name);
#else
    (void)name;
#endif
}

bool child_start(child *process, const char *name, child_function function, const void *argument)
{
    int ends[2];
    *process = (child){.channel = -1};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return FAIL("cannot start a process: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        become_child(name);
        function(ends[1], argument);
        _exit(0);
    }
    if (pid < 0) {
        report_error("cannot start a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    /* Both sides do this, so that the group exists whichever runs first. */
    setpgid(pid, pid);
    close(ends[1]);
    const struct timeval stall = {.tv_sec = STALL_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &stall, sizeof stall);
    *process = (child){.pid = pid, .channel = ends[0]};
    return true;
}

void child_kill(const child *process)
{
    if (process->pid > 0) {
        kill(-process->pid, SIGKILL);
    }
}

/* Polls, because waitpid() has no time limit. */
static int await_end(pid_t pid, double seconds)
{
    const struct timespec pause = {.tv_nsec = 1000000};
    const double deadline = clock_seconds() + seconds;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (clock_seconds() >= deadline) {
            report_error("process %ld was killed but has not ended, and may still hold the device",
                         (long)pid);
            return SIGKILL; /* The status of a process that this signal has ended. */
        }
        nanosleep(&pause, NULL);
    }
    return status;
}

int child_stop_within(child *process, double seconds)
{
    int status = 0;
    if (process->pid > 0) {
        child_kill(process);
        status = await_end(process->pid, seconds);
        close(process->channel);
    }
    *process = (child){.channel = -1};
    return status;
}

int child_stop(child *process)
{
    return child_stop_within(process, STOP_SECONDS);
}

bool channel_send(int channel, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t sent = send(channel, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool channel_receive(int channel, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t received = recv(channel, (char *)data + done, bytes - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR)) {
            return false;
        }
        done += received > 0 ? (size_t)received : 0;
    }
    return true;
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
