/* The parent's side of the workers: starting them, giving them steps, and burying them. */
#ifndef TF_BENCH_CREW_H
#define TF_BENCH_CREW_H

#include "child.h"
#include "worker/worker.h"

typedef struct member {
    worker_setup setup;
    child process; /* Started when first needed, and again after a failure. */
    reply answer;  /* To the latest request. A crash or a hang gives ROW_FAILED. */
} member;

/* Has each member take the step, `at_once` of them at a time. One whose answer is ROW_WRONG or
 * ROW_FAILED is stopped, since its process can no longer be trusted. */
void crew_ask(member *const *members, size_t count, const request *asked, size_t at_once);

#endif
