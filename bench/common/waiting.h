/* The parent's waits. Each has a time limit, and ends early when the user interrupts the run. */
#ifndef TF_BENCH_WAITING_H
#define TF_BENCH_WAITING_H

#include "child.h"

#include <poll.h>

/* From now on the signals of signals.h only set a flag, so that the run can clean up. */
void catch_interrupts(void);
bool interrupted(void);

/* If one of those signals came, ends the process by it. */
void obey_interrupt(void);

/* Waits a moment for any of the channels. Callers loop, and check their deadlines in between. */
void wait_briefly(struct pollfd *channels, size_t count);

/* False if the child died or took longer than that, or the run was interrupted. */
bool wait_for_answer(const child *process, double seconds, void *answer, size_t bytes);

#endif
