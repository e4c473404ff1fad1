/* The parent's wait for one answer. */
#ifndef TF_BENCH_WAITING_H
#define TF_BENCH_WAITING_H

#include "child.h"
#include "interrupt.h"

/* False if the child died or took longer than that, or the run was interrupted. */
bool wait_for_answer(const child *process, double seconds, void *answer, size_t bytes);

#endif
