/* Turns Ctrl-C and SIGTERM into a request that the program can act on. */
#ifndef TF_CLI_INTERRUPT_H
#define TF_CLI_INTERRUPT_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

/* Reports a failure. */
bool interrupt_catch(void);

bool interrupt_requested(void);

/* Waits until one of the channels can be read, a request arrives, or clock_seconds() reaches the
 * deadline. The list has room for one more than `count`. Only the first request ends a wait. */
void interrupt_poll(struct pollfd *channels, size_t count, double deadline);

#endif
