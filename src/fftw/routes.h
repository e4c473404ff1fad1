/* The two ways from a finished request to the device. Neither keeps anything: the placement and the
 * format follow from the arrays of each call, so new arrays may differ from the planner's. */
#ifndef TFW_ROUTES_H
#define TFW_ROUTES_H

#include "device.h"
#include "request.h"

/* One call on the caller's arrays. TUNEFFT_ERROR_ARGUMENT says that tunefft has no such layout, and
 * that nothing was written. */
tunefft_status tfw_go_direct(const tfw_request *request, const tfw_arrays *arrays, tfw_job *job);

/* Through a packed copy on the host. It serves any rank and any layout. */
tunefft_status tfw_go_packed(const tfw_request *request, const tfw_arrays *arrays, tfw_job *job);

#endif
