/* A plan: a request, its arrays, and who does the work. The kernels are in the context's cache. */
#ifndef TFW_PLAN_H
#define TFW_PLAN_H

#include "request.h"

typedef struct tfw_plan tfw_plan;

/* Finishes the request. NULL if it cannot be planned. */
tfw_plan *tfw_plan_create(tfw_request *request, tfw_arrays arrays, unsigned flags);

/* NULL if the handle is NULL or a plan of FFTW itself, as its MPI planners make. */
tfw_plan *tfw_plan_recognise(void *handle);

const tfw_request *tfw_plan_request(const tfw_plan *plan);

/* "tunefft", or "FFTW" if that stands in. */
const char *tfw_plan_worker(const tfw_plan *plan);

/* `arrays` is NULL for the planner's. A failure ends the process. */
void tfw_plan_execute(tfw_plan *plan, const tfw_arrays *arrays);

void tfw_plan_retain(tfw_plan *plan);
void tfw_plan_release(tfw_plan *plan);

#endif
