/* The cost model: how long a pass should take. It only has to rank candidates, so its constants are
 * fitted to the tuner's traces and not exact for any one device. */
#ifndef TF_PLAN_COST_H
#define TF_PLAN_COST_H

#include "plan/model/constants.h"
#include "plan/planner.h"

/* Microseconds for a launch whose passes tf_pass_fit() has accepted, with all its repeats. */
double tf_launch_cost_us(const tf_launch *launch, const tf_facts *facts);

/* The same on the whole batch, for the launch that starts with this pass, or for TF_ALL_PASSES. */
double tf_pass_cost_us(const tf_request *request, const tf_schedule *schedule, int pass);

/* The rest is for the families. This one takes the cycles of one unit for its share of a launch. */
double tf_cost_us(double cycles, bool suits_device, const tf_facts *facts);
double tf_cpu_cost_us(const tf_launch *launch, const tf_facts *facts);
const char *tf_cpu_limit(const tf_launch *launch, const tf_facts *facts);

double tf_tiles_per_unit(const tf_pass *pass, const tf_facts *facts);

/* Whether one side of a pass meets another pass of its chain in the cache. */
bool tf_side_is_cached(const tf_pass *pass, tf_end end);

/* What one butterfly of a stage does besides reading and writing its points. */
typedef struct tf_work {
    double arithmetic;
    double table_loads;
} tf_work;

tf_work tf_stage_work(const tf_stage *stage, const tf_kernel *kernel);

/* The bytes of one element on one side, and of one transform. */
double tf_element_bytes(const tf_shape *shape, tf_end end);
double tf_transform_bytes(const tf_shape *shape, tf_end end);

/* How many bytes in a row a tile touches on one side. */
double tf_tile_run_bytes(const tf_pass *pass, tf_end end);

/* How many bytes of one transform the neighbouring butterflies of the first or last stage touch. */
double tf_stage_run_bytes(const tf_pass *pass, tf_end end);

#endif
