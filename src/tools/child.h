/* Child processes, for work that a driver may crash or hang.
 *
 * A child is the same program, started again in a role. It shares none of its parent's data, but
 * structs cross the channel as they are, apart from their pointers. */
#ifndef TF_TOOLS_CHILD_H
#define TF_TOOLS_CHILD_H

#include "system.h"

/* How long a child may take to open a device. A GPU creates contexts one after another, however
 * many processes ask. */
enum { CHILD_START_SECONDS = 120 };

typedef struct child_role {
    const char *name;
    void (*run)(system_handle channel);
} child_role;

/* A program calls this before it reads its arguments. If it was started as a child, this plays one
 * of the roles, which end with NULL, and ends the process. */
void child_serve(int argc, char **argv, const child_role *const *roles);

/* `ps` shows the child under the title, or with NULL under its role. Reports a failure. */
bool child_start(child *process, const child_role *role, const char *title);

/* Kills the child and waits for its end. A process that is stuck in a driver can outlast that:
 * after `seconds` it is reported, left behind and counted as killed. */
child_end child_stop_within(child *process, double seconds);

/* The same, with ample time for a driver that works. */
child_end child_stop(child *process);

/* Waits until some of the children have a message or have died, and says which. Entries may be
 * NULL. It returns by the deadline of tf_seconds() and within a moment anyway, so that callers
 * notice an interrupt. */
void child_await(const child *const *processes, bool *is_ready, size_t count, double deadline);

/* The text may be NULL. */
bool channel_send_text(system_handle channel, const char *text);

/* For a child, which may free the text or keep it for good. It ends if its parent has gone. */
const char *channel_receive_text(system_handle channel);

#endif
