/* The table from handles to plans. */
#ifndef TF_CLFFT_REGISTRY_H
#define TF_CLFFT_REGISTRY_H

#include "plan.h"

clfftStatus registry_add(cl_context context, const settings *wanted, clfftPlanHandle *handle);

/* A plan that another thread has open is freed when that thread closes it. */
clfftStatus registry_remove(clfftPlanHandle handle);
void registry_remove_all(void);

/* Gives the plan to this thread alone, until it is closed. */
clfftStatus registry_open(clfftPlanHandle handle, plan **opened);

/* Returns `status`, so that a function can end with it. */
clfftStatus registry_close(plan *opened, clfftStatus status);

/* Opens, copies and closes. */
clfftStatus registry_read(clfftPlanHandle handle, settings *wanted);

#endif
