/* The way of a failure to the other ranks. */
#include "status.h"

#include <stdbool.h>

const char *tunefft_mpi_last_error(void)
{
    return tf_last_failure.message;
}

tunefft_status tfm_core(tunefft_status status)
{
    return status == TUNEFFT_OK ? status : TF_FAIL(status, "%s", tunefft_last_error());
}

tunefft_status tfm_opencl(cl_int error, const char *function)
{
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
        error == CL_INVALID_BUFFER_SIZE) {
        return TF_FAIL(TUNEFFT_ERROR_MEMORY, "%s found too little memory (OpenCL error %d)",
                       function, error);
    }
    return error == CL_SUCCESS
               ? TUNEFFT_OK
               : TF_FAIL(TUNEFFT_ERROR_OPENCL, "%s failed with OpenCL error %d", function, error);
}

tunefft_status tfm_duplicate(MPI_Comm communicator, MPI_Comm *copy)
{
    int initialized = 0;
    int finalized = 0;
    int is_inter = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized) {
        return TF_REFUSE("communicator is only valid between MPI_Init() and MPI_Finalize()");
    }
    if (communicator == MPI_COMM_NULL) {
        return TF_REFUSE("communicator is MPI_COMM_NULL");
    }
    if (MPI_Comm_test_inter(communicator, &is_inter) != MPI_SUCCESS || is_inter) {
        return TF_REFUSE("communicator is not an intracommunicator");
    }
    if (MPI_Comm_dup(communicator, copy) != MPI_SUCCESS) {
        MPI_Abort(communicator, 1);
    }
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_ARE_FATAL);
    return TUNEFFT_OK;
}

tunefft_status tfm_agree(MPI_Comm communicator, tunefft_status status)
{
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &size);
    const int own[2] = {status == TUNEFFT_OK ? size : rank, (int)status};
    int first[2] = {0};
    MPI_Allreduce(own, first, 1, MPI_2INT, MPI_MINLOC, communicator);
    if (first[0] == size) {
        return status;
    }
    MPI_Bcast(tf_last_failure.message, sizeof tf_last_failure.message, MPI_CHAR, first[0],
              communicator);
    return TF_FAIL_IN(first[1], "rank %d", first[0]);
}

tunefft_status tfm_agree_on(MPI_Comm communicator, tunefft_status status,
                            const tfm_setting *settings, int count)
{
    /* One collective shows that all is well: each value is then both the greatest and the least. */
    double first[TFM_MAX_SETTINGS] = {0};
    double greatest[1 + 2 * TFM_MAX_SETTINGS] = {status != TUNEFFT_OK};
    for (int i = 0; i < count; i++) {
        first[i] = settings[i].value;
        greatest[1 + 2 * i] = first[i];
        greatest[2 + 2 * i] = -first[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, greatest, 1 + 2 * count, MPI_DOUBLE, MPI_MAX, communicator);
    bool is_well = greatest[0] == 0;
    for (int i = 0; i < count; i++) {
        is_well &= greatest[1 + 2 * i] == -greatest[2 + 2 * i];
    }
    if (is_well) {
        return status;
    }
    MPI_Bcast(first, TFM_MAX_SETTINGS, MPI_DOUBLE, 0, communicator);
    for (int i = 0; i < count && status == TUNEFFT_OK; i++) {
        if (settings[i].value != first[i]) {
            status = TF_REFUSE("%s is %.17g, but %.17g on rank 0; it must be the same on all ranks",
                               settings[i].name, settings[i].value, first[i]);
        }
    }
    return tfm_agree(communicator, status);
}
