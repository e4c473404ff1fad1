/* The message of each thread's latest failure. */
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Long enough for the first errors of a compiler's log. */
enum { MESSAGE_BYTES = 4096 };

static _Thread_local char message[MESSAGE_BYTES];
static _Thread_local cl_int opencl_error;

void tf_set_message(const char *format, ...)
{
    char draft[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    /* A message that quotes the present one is about the same failure. */
    opencl_error = strstr(draft, message) ? opencl_error : CL_SUCCESS;
    memcpy(message, draft, strlen(draft) + 1);
}

void tf_set_opencl_error(cl_int error)
{
    opencl_error = error;
}

cl_int tunefft_last_opencl_error(void)
{
    return opencl_error;
}

const char *tunefft_last_error(void)
{
    return message;
}
