/* Turns Ctrl-C and the like into a request, so that a program can finish in good order. */
#ifndef TF_TOOLS_INTERRUPT_H
#define TF_TOOLS_INTERRUPT_H

#include <stdbool.h>

/* The signals are those of signals_catch(), or of signals_catch_stop(). */
void interrupt_catch(bool only_stops);

bool interrupted(void);

/* If one of those signals came, ends the process by it. */
void interrupt_obey(void);

#endif
