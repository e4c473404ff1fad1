/* CLFFT_DUMP_PROGRAMS. */
#ifndef TF_CLFFT_DUMP_H
#define TF_CLFFT_DUMP_H

#include "plan.h"

void dump_enable(bool enabled);

/* If enabled, writes each pass's source to clfft.kernel.HANDLE.WAY.PASS.cl. */
clfftStatus dump_kernels(clfftPlanHandle handle, const tunefft_plan *transform, way going);

#endif
