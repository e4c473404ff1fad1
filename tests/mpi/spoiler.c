/* A library to preload into the benchmark. It spoils one number of each chunk that rank 1 sends. */
#include <mpi.h>

int MPI_Ialltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    if (rank == 1 && sendcounts[0] > 0) {
        *(float *)sendbuf += 0.125F;
    }
    return PMPI_Ialltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                           recvtype, comm, request);
}
