/* The parent's side of the workers: starts them, gives them steps, and stops those that fail. */
#ifndef TF_BENCH_POOL_H
#define TF_BENCH_POOL_H

#include "child.h"
#include "worker/worker.h"

typedef struct worker {
    worker_setup setup;
    child process; /* Started when first needed, and again after a failure. */
    reply answer;  /* To the latest request. A crash or a hang gives ROW_FAILED. */
} worker;

/* Has each worker take the step, `at_once` of them at a time. One whose answer is ROW_WRONG or
 * ROW_FAILED is stopped, since its process can no longer be trusted. */
void pool_ask(worker *const *workers, size_t count, const request *asked, size_t at_once);

#endif
