/* The message of each thread's latest failure. */
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Long enough for the first errors of a compiler's log. */
enum { MESSAGE_BYTES = 4096 };

static _Thread_local char message[MESSAGE_BYTES];

void tf_set_message(const char *format, ...)
{
    char draft[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
}

const char *tunefft_last_error(void)
{
    return message;
}
