/* The one context of the process, and the only calls that reach it. */
#ifndef TFW_DEVICE_H
#define TFW_DEVICE_H

#include "tunefft_host.h"

#include <stdbool.h>

typedef enum tfw_action {
    TFW_PREPARE,
    TFW_RUN,
    TFW_ASK_STORE /* Fails unless the store has a recipe. */
} tfw_action;

typedef struct tfw_job {
    tfw_action action;
    tunefft_effort effort;
    double budget_seconds;
    const char *trouble; /* After a failure, its cause. It lasts until the thread's next job. */
} tfw_job;

/* The arguments of tunefft_transform(). The problem names one direction. */
typedef struct tfw_call {
    tunefft_problem problem;
    void *input;
    void *input_imag;
    void *output;
    void *output_imag;
} tfw_call;

/* The first call opens the device. */
tunefft_status tfw_device_call(const tfw_call *call, tfw_job *job);

static inline tunefft_status tfw_fail(tfw_job *job, tunefft_status status, const char *trouble)
{
    job->trouble = trouble;
    return status;
}

#endif
