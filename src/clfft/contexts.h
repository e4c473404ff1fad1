/* One tunefft context for each OpenCL context and device, shared by their plans. */
#ifndef TF_CLFFT_CONTEXTS_H
#define TF_CLFFT_CONTEXTS_H

#include "plan.h"

clfftStatus contexts_acquire(cl_context opencl, cl_device_id device, tunefft_context **context);
void contexts_release(tunefft_context *context);

/* Frees those that no plan uses. */
void contexts_drop_idle(void);

#endif
