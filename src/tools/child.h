/* Child processes, for work that a driver may crash or hang, and the channel to each.
 *
 * A child is a fork without exec, so the parent must not have initialised OpenCL. In return it
 * shares the parent's data, and structs can cross the channel as they are. */
#ifndef TF_TOOLS_CHILD_H
#define TF_TOOLS_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* How long a child may take to open a device. A GPU creates contexts one after another, however
 * many processes ask. */
enum { CHILD_START_SECONDS = 120 };

typedef struct child {
    pid_t pid;   /* 0 if there is no process. */
    int channel; /* A socket, which poll() accepts. It reads as closed once the child has died. */
} child;

typedef void (*child_function)(int channel, const void *argument);

/* Runs the function in a new process, which `ps` shows under `name` (up to 15 characters). The
 * child ends with its parent and does not get the terminal's Ctrl-C. Reports a failure. */
bool child_start(child *process, const char *name, child_function function, const void *argument);

/* Kills the child, with any linker that its driver started, and does not wait. A driver takes a
 * while to let go of a process, so kill many children first and then stop them. */
void child_kill(const child *process);

/* Kills the child, waits for its end and gives the status of waitpid(). A process that is stuck in
 * a driver can outlast SIGKILL: after `seconds` it is reported, left behind and counted as killed.
 */
int child_stop_within(child *process, double seconds);

/* The same, with ample time for a driver that works. */
int child_stop(child *process);

/* Move exactly this many bytes. False means that the other side has gone, or, in the parent, that
 * the child stalled for seconds: wait with poll() before receiving. */
bool channel_send(int channel, const void *data, size_t bytes);
bool channel_receive(int channel, void *data, size_t bytes);

/* Seconds on a clock that never goes back and is the same in all processes, for deadlines. */
double clock_seconds(void);

#endif
