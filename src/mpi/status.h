/* Failures on one rank, and how all ranks come to share them. */
#ifndef TFM_STATUS_H
#define TFM_STATUS_H

#include "base/status.h"
#include "tunefft_mpi.h"

/* Between a TF_TRY() and the next tfm_agree() there must be no collective call. */

/* Passes on the status of a call into libtunefft, and takes over its message. */
tunefft_status tfm_core(tunefft_status status);

tunefft_status tfm_opencl(cl_int error, const char *function);
#define TFM_CL(function, ...) tfm_opencl(function(__VA_ARGS__), #function)

/* Collective, if the user's communicator is one at all. MPI's failures on the copy are fatal, since
 * a rank that MPI has failed cannot tell the others, who would wait for ever. */
tunefft_status tfm_duplicate(MPI_Comm communicator, MPI_Comm *copy);

/* Collective. Gives all ranks the status and the message of the lowest rank that has failed. */
tunefft_status tfm_agree(MPI_Comm communicator, tunefft_status status);

enum { TFM_MAX_SETTINGS = 48 };

typedef struct tfm_setting {
    const char *name;
    double value;
} tfm_setting;

/* The same, where a rank also fails if one of its settings is not rank 0's. */
tunefft_status tfm_agree_on(MPI_Comm communicator, tunefft_status status,
                            const tfm_setting *settings, int count);

#endif
