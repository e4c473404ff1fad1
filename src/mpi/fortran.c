/* Fortran cannot turn its communicators into C's, so these two do. */
#include "tunefft_mpi.h"

/* Outside of its lifetime MPI would end the job, where our functions give an error. */
static MPI_Comm from_fortran(MPI_Fint communicator)
{
    int initialized = 0;
    int finalized = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    return initialized && !finalized ? MPI_Comm_f2c(communicator) : MPI_COMM_NULL;
}

tunefft_status tunefft_mpi_context_create_fortran(MPI_Fint communicator,
                                                  const tunefft_context_options *options,
                                                  tunefft_context **context)
{
    return tunefft_mpi_context_create(from_fortran(communicator), options, context);
}

tunefft_status tunefft_mpi_plan_create_fortran(MPI_Fint communicator, tunefft_context *context,
                                               const tunefft_problem *problem,
                                               const tunefft_mpi_plan_options *options,
                                               tunefft_mpi_plan **plan)
{
    return tunefft_mpi_plan_create(from_fortran(communicator), context, problem, options, plan);
}
