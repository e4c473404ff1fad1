/* The note that a step leaves, kept until the worker puts it in its reply. */
#include "adapter.h"

#include <stdarg.h>
#include <stdio.h>

static char latest[NOTE_BYTES];

row_status note(row_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest, sizeof latest, format, arguments);
    va_end(arguments);
    return status;
}

void note_take(char text[NOTE_BYTES])
{
    snprintf(text, NOTE_BYTES, "%s", latest);
    *latest = '\0';
}
