/* Baking: from a plan's settings to tunefft plans. The caller has the plan open. */
#ifndef TF_CLFFT_BAKE_H
#define TF_CLFFT_BAKE_H

#include "plan.h"

/* The queue must be one of the plan's context. */
clfftStatus device_of_queue(const plan *owner, cl_command_queue queue, cl_device_id *device);

/* Does nothing if the plan is baked for that device. After a failure it is not baked. */
clfftStatus bake(plan *owner, cl_device_id device);
void unbake(plan *owner);

/* A baked plan's transform. One for the placement that the plan does not name is made now. */
clfftStatus bake_transform(plan *owner, bool in_place, way going, tunefft_plan **transform);

size_t scratch_bytes_of(const tunefft_plan *transform, way going);

#endif
