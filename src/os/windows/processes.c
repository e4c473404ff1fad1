/* Ctrl-C, child processes and shared memory on Windows. A child lives in a job, which ends it when
 * the parent's handle closes. Its channel is a named pipe, the only kind that goes both ways. */
#include "errors.h"
#include "tools/system.h"

#include <inttypes.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>

/* Far more than a message and its answer, so that a parent never waits to send. */
enum { PIPE_BYTES = 1 << 20 };

/* The status of a child that was killed. Those of crashes have the same leading bits. */
#define KILLED STATUS_CONTROL_C_EXIT

static void (*_Atomic signal_handler)(int);
static bool is_child;

/* Windows ends the process when this returns from anything but Ctrl-C and Ctrl-Break, and after
 * some seconds if it does not. So the program gets those seconds to clean up. */
static BOOL WINAPI on_console_event(DWORD event)
{
    void (*handler)(int) = signal_handler;
    handler(SIGINT);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

void signals_catch(void (*handler)(int))
{
    const bool is_first = !signal_handler;
    signal_handler = handler;
    if (is_first) {
        SetConsoleCtrlHandler(on_console_event, TRUE);
    }
}

void signals_catch_stop(void (*handler)(int))
{
    signals_catch(handler);
}

void signals_obey(int number)
{
    (void)number;
    TerminateProcess(GetCurrentProcess(), KILLED);
}

static void close_all(HANDLE first, HANDLE second)
{
    if (first) {
        CloseHandle(first);
    }
    if (second) {
        CloseHandle(second);
    }
}

/* The pipe takes one client. If another program came first, opening fails. */
static bool open_pipe(HANDLE *own, HANDLE *childs)
{
    static unsigned count;
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\tunefft-%" PRIx64 "-%u", tf_unique_number(), count++);
    HANDLE server =
        CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (server == INVALID_HANDLE_VALUE) {
        return false;
    }
    *own = server;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE client =
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);
    *childs = client == INVALID_HANDLE_VALUE ? NULL : client;
    return *childs != NULL;
}

static bool open_job(HANDLE *job)
{
    /* Without the second, a crash would wait for somebody to close a dialog. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    *job = CreateJobObjectA(NULL, NULL);
    return *job &&
           SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* A new process group gets no Ctrl-C. The child starts nothing before its first message, and so
 * nothing outside the job. */
static bool start(PROCESS_INFORMATION *started, const char *first, const char *second,
                  HANDLE channel)
{
    char path[PATH_BYTES];
    char line[PATH_BYTES + 256];
    if (!program_path(path)) {
        return false;
    }
    snprintf(line, sizeof line, "\"%s\" %s %s %" PRIdPTR, path, first, second, (intptr_t)channel);
    STARTUPINFOA streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    return CreateProcessA(path, line, NULL, NULL, TRUE, CREATE_NEW_PROCESS_GROUP, NULL, NULL,
                          &streams, started);
}

bool process_spawn(child *process, const char *first, const char *second)
{
    HANDLE own = NULL;
    HANDLE childs = NULL;
    HANDLE job = NULL;
    PROCESS_INFORMATION started = {0};
    const bool ok = note_outcome(open_pipe(&own, &childs) && open_job(&job) &&
                                 start(&started, first, second, childs) &&
                                 AssignProcessToJobObject(job, started.hProcess));
    close_all(childs, started.hThread);
    if (!ok) {
        close_all(own, job);
        close_all(started.hProcess, NULL);
        return false;
    }
    *process = (child){.id = (system_handle)started.dwProcessId,
                       .handle = (system_handle)started.hProcess,
                       .group = (system_handle)job,
                       .channel = (system_handle)own};
    return true;
}

/* The C library would end the process with the status 3, which looks like an exit. */
static void end_as_aborted(int number)
{
    (void)number;
    _Exit((int)STATUS_STACK_BUFFER_OVERRUN);
}

void process_become_child(system_handle channel, const char *name)
{
    (void)name;
    is_child = true;
    SetHandleInformation((HANDLE)channel, HANDLE_FLAG_INHERIT, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    signal(SIGABRT, end_as_aborted);
}

void process_divert_output(void)
{
    _dup2(_fileno(stderr), _fileno(stdout));
}

void child_kill(const child *process)
{
    if (process->id) {
        TerminateJobObject((HANDLE)process->group, KILLED);
    }
}

bool process_reap(const child *process, child_end *end)
{
    if (WaitForSingleObject((HANDLE)process->handle, 0) == WAIT_TIMEOUT) {
        return false;
    }
    DWORD status = 0;
    GetExitCodeProcess((HANDLE)process->handle, &status);
    if (status == KILLED) {
        snprintf(end->crash, sizeof end->crash, "Killed");
    } else if (status > INT32_MAX) {
        snprintf(end->crash, sizeof end->crash, "Exception 0x%08lX", status);
    } else {
        end->status = (int)status;
    }
    return true;
}

void process_release(const child *process)
{
    close_all((HANDLE)process->handle, (HANDLE)process->group);
    CloseHandle((HANDLE)process->channel);
}

/* Also true if it is closed. */
static bool can_read(system_handle channel)
{
    DWORD waiting = 0;
    return !PeekNamedPipe((HANDLE)channel, NULL, 0, NULL, &waiting, NULL) || waiting > 0;
}

/* Windows waits for at most 64 things at once, and for a pipe only by reading it. */
void process_poll(const child *const *processes, bool *is_ready, size_t count, double seconds)
{
    for (const double deadline = tf_seconds() + seconds;; Sleep(1)) {
        bool any = false;
        for (size_t i = 0; i < count; i++) {
            is_ready[i] = processes[i] && processes[i]->id && can_read(processes[i]->channel);
            any |= is_ready[i];
        }
        if (any || tf_seconds() >= deadline) {
            return;
        }
    }
}

static DWORD at_most_a_pipe(size_t bytes)
{
    return (DWORD)(bytes < PIPE_BYTES ? bytes : PIPE_BYTES);
}

bool channel_send(system_handle channel, const void *data, size_t bytes)
{
    DWORD sent = 0;
    for (size_t done = 0; done < bytes; done += sent) {
        if (!WriteFile((HANDLE)channel, (const char *)data + done, at_most_a_pipe(bytes - done),
                       &sent, NULL)) {
            return false;
        }
    }
    return true;
}

static bool has_stalled(system_handle channel)
{
    const child process = {.id = 1, .channel = channel};
    bool is_ready = false;
    process_poll(&(const child *){&process}, &is_ready, 1, STALL_SECONDS);
    return !is_ready;
}

bool channel_receive(system_handle channel, void *data, size_t bytes)
{
    DWORD received = 0;
    for (size_t done = 0; done < bytes; done += received) {
        if ((!is_child && has_stalled(channel)) ||
            !ReadFile((HANDLE)channel, (char *)data + done, at_most_a_pipe(bytes - done), &received,
                      NULL)) {
            return false;
        }
    }
    return true;
}

bool shared_memory_create(shared_memory *memory, size_t bytes)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE handle = CreateFileMappingA(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE,
                                       (DWORD)((uint64_t)bytes >> 32U), (DWORD)bytes, NULL);
    if (!note_outcome(handle != NULL)) {
        return false;
    }
    *memory = (shared_memory){(system_handle)handle, bytes};
    return true;
}

void *shared_memory_map(const shared_memory *memory)
{
    void *address = MapViewOfFile((HANDLE)memory->handle, FILE_MAP_WRITE, 0, 0, memory->bytes);
    note_outcome(address != NULL);
    return address;
}

void shared_memory_release(const shared_memory *memory, void *address)
{
    if (address) {
        UnmapViewOfFile(address);
    }
    CloseHandle((HANDLE)memory->handle);
}
