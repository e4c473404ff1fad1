/* The log: trouble that does not fail a call, and where each plan came from. */
#ifndef TF_BASE_LOG_H
#define TF_BASE_LOG_H

#include "base/status.h"
#include "tunefft.h"

typedef struct tf_log {
    tunefft_log_function write; /* NULL if logging is off. */
    void *user_data;
} tf_log;

/* The caller's function if there is one, else what TUNEFFT_LOG asks for. */
tf_log tf_log_open(tunefft_log_function write, void *user_data);

void tf_log_line(const tf_log *log, const char *format, ...) TF_PRINTF(2);

#endif
