/* Does a job on host arrays whose arguments have been checked. */
#ifndef TF_API_HOST_JOBS_H
#define TF_API_HOST_JOBS_H

#include "api/handles.h"
#include "host/job.h"

tunefft_status tf_do_host_job(tunefft_context *context, const tf_host_job *job,
                              const tunefft_host_options *settings);

#endif
