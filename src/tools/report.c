/* Exit statuses and error messages of the programs. */
#include "report.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    const uint64_t bytes = tf_multiply(count, item_bytes);
    void *resized = bytes < SIZE_MAX ? realloc(items, bytes > 0 ? (size_t)bytes : 1) : NULL;
    if (!resized) {
        report_error("the host is out of memory");
        exit(STATUS_FAILED);
    }
    return resized;
}

char *join_texts(const char *start, const char *end)
{
    const size_t bytes = strlen(start) + strlen(end) + 1;
    char *joined = resize_array(NULL, bytes, 1);
    snprintf(joined, bytes, "%s%s", start, end);
    return joined;
}
