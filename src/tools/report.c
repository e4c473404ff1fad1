/* Exit statuses and error messages of the programs. */
#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *program = "tunefft";

void report_set_program(const char *name)
{
    program = name;
}

void report_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

bool succeeded(tunefft_status status)
{
    if (status != TUNEFFT_OK) {
        report_error("%s", tunefft_last_error());
    }
    return status == TUNEFFT_OK;
}

void *resize_array(void *items, size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    void *resized = NULL;
    if (!__builtin_mul_overflow(count, item_bytes, &bytes)) {
        resized = realloc(items, bytes > 0 ? bytes : 1);
    }
    if (!resized) {
        report_error("the host is out of memory");
        exit(STATUS_FAILED);
    }
    return resized;
}
