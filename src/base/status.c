/* The message of each thread's latest failure. */
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local tf_failure tf_last_failure;

void tf_set_message(const char *format, ...)
{
    tf_failure draft = {.opencl_error = 0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft.message, sizeof draft.message, format, arguments);
    va_end(arguments);
    tf_last_failure = draft;
}

void tf_prefix_message(const char *format, ...)
{
    char words[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    const int32_t opencl_error = tf_last_failure.opencl_error;
    tf_set_message("%s: %s", words, tf_last_failure.message);
    tf_last_failure.opencl_error = opencl_error;
}
