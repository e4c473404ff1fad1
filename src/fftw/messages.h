/* Lines on standard error. FFTW's interface has no other way to say what went wrong. */
#ifndef TFW_MESSAGES_H
#define TFW_MESSAGES_H

#include "base/compiler.h"

#include <stdbool.h>

void tfw_say(const char *format, ...) TF_PRINTF(1);

/* Says it and calls abort(), where going on would give wrong numbers. */
_Noreturn void tfw_die(const char *format, ...) TF_PRINTF(1);

/* Whether TUNEFFT_LOG is on. */
bool tfw_is_logging(void);
bool tfw_is_switched_on(const char *variable);

#endif
