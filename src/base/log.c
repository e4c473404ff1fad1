/* Formats log lines and hands them to the caller's function or to standard error. */
#include "base/log.h"

#include "base/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_to_stderr(const char *line, void *user_data)
{
    (void)user_data;
    fprintf(stderr, "tunefft: %s\n", line);
}

tf_log tf_log_open(tunefft_log_function write, void *user_data)
{
    const char *setting = tf_environment("TUNEFFT_LOG");
    if (!write && setting && strcmp(setting, "0") != 0) {
        write = write_to_stderr;
    }
    return (tf_log){write, user_data};
}

void tf_log_line(const tf_log *log, const char *format, ...)
{
    if (!log->write) {
        return;
    }
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    log->write(line, log->user_data);
}
