/* Signals, child processes and shared memory on POSIX. */
#define _GNU_SOURCE /* For memfd_create() and environ. */
#include "tools/report.h"
#include "tools/system.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#else
extern char **environ;
#endif

static void set_handler(int number, void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

void signals_catch(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            set_handler(numbers[i], handler);
        }
    }
}

void signals_catch_stop(void (*handler)(int))
{
    set_handler(SIGINT, handler);
    set_handler(SIGTERM, handler);
}

void signals_obey(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* Gives an error number. The child leads a process group, which the terminal's signals miss. */
static int spawn(pid_t *pid, const char *first, const char *second, int channel)
{
    char path[PATH_BYTES];
    if (!program_path(path)) {
        return errno;
    }
#ifdef __linux__
    /* This is the running program even if its file has been replaced since. */
    const char *file = "/proc/self/exe";
#else
    const char *file = path;
#endif
    char number[16];
    snprintf(number, sizeof number, "%d", channel);
    char *const arguments[] = {path, (char *)first, (char *)second, number, NULL};
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(pid, file, NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

bool process_spawn(child *process, const char *first, const char *second)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    pid_t pid = 0;
    const int error = spawn(&pid, first, second, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return false;
    }
    const struct timeval stall = {.tv_sec = STALL_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &stall, sizeof stall);
    *process = (child){.id = pid, .group = pid, .channel = ends[0]};
    return true;
}

void process_become_child(system_handle channel, const char *name)
{
    fcntl((int)channel, F_SETFD, FD_CLOEXEC);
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

void process_divert_output(void)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void child_kill(const child *process)
{
    if (process->id) {
        kill(-(pid_t)process->group, SIGKILL);
    }
}

bool process_reap(const child *process, child_end *end)
{
    int status = 0;
    if (waitpid((pid_t)process->id, &status, WNOHANG) == 0) {
        return false;
    }
    if (WIFSIGNALED(status)) {
        snprintf(end->crash, sizeof end->crash, "%s", strsignal(WTERMSIG(status)));
    } else {
        end->status = WEXITSTATUS(status);
    }
    return true;
}

void process_release(const child *process)
{
    close((int)process->channel);
}

void process_poll(const child *const *processes, bool *is_ready, size_t count, double seconds)
{
    struct pollfd *channels = resize_array(NULL, count, sizeof *channels);
    for (size_t i = 0; i < count; i++) {
        const bool is_there = processes[i] && processes[i]->id;
        channels[i] = (struct pollfd){is_there ? (int)processes[i]->channel : -1, POLLIN, 0};
    }
    poll(channels, (nfds_t)count, (int)ceil(1e3 * seconds));
    for (size_t i = 0; i < count; i++) {
        is_ready[i] = channels[i].revents != 0;
    }
    free(channels);
}

bool channel_send(system_handle channel, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t sent =
            send((int)channel, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool channel_receive(system_handle channel, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t received = recv((int)channel, (char *)data + done, bytes - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR)) {
            return false;
        }
        done += received > 0 ? (size_t)received : 0;
    }
    return true;
}

/* Linux's shm_open() has only the room of /dev/shm, which is tiny in containers. */
static int open_memory(void)
{
#ifdef __linux__
    return memfd_create("tunefft", 0);
#else
    char name[32];
    snprintf(name, sizeof name, "/tunefft-%ld", (long)getpid());
    const int descriptor = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (descriptor >= 0) {
        shm_unlink(name);
        fcntl(descriptor, F_SETFD, 0);
    }
    return descriptor;
#endif
}

bool shared_memory_create(shared_memory *memory, size_t bytes)
{
    const int descriptor = open_memory();
    if (descriptor < 0) {
        return false;
    }
    if (ftruncate(descriptor, (off_t)bytes) != 0) {
        close(descriptor);
        return false;
    }
    *memory = (shared_memory){descriptor, bytes};
    return true;
}

void *shared_memory_map(const shared_memory *memory)
{
    void *address =
        mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, (int)memory->handle, 0);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): POSIX defines it so. */
    return address == MAP_FAILED ? NULL : address;
}

void shared_memory_release(const shared_memory *memory, void *address)
{
    if (address) {
        munmap(address, memory->bytes);
    }
    close((int)memory->handle);
}
