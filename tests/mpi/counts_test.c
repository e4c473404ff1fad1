/* This program has its own build of the library, whose limit for MPI's counts is TFM_MAX_COUNT in
 * place of 2^31 - 1, and watches the exchanges through MPI's profiling interface. */
#include "against_fftw.h"

static int largest_unit_bytes;
static int64_t largest_message_bytes;

int MPI_Ialltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    int peers = 0;
    int unit_bytes = 0;
    MPI_Comm_size(comm, &peers);
    MPI_Type_size(sendtype, &unit_bytes);
    EXPECT(comm != MPI_COMM_WORLD);
    for (int i = 0; i < peers; i++) {
        EXPECT(sdispls[i] + sendcounts[i] <= TFM_MAX_COUNT);
        EXPECT(rdispls[i] + recvcounts[i] <= TFM_MAX_COUNT);
        const int64_t bytes = (int64_t)sendcounts[i] * unit_bytes;
        largest_message_bytes = bytes > largest_message_bytes ? bytes : largest_message_bytes;
    }
    largest_unit_bytes = unit_bytes > largest_unit_bytes ? unit_bytes : largest_unit_bytes;
    return PMPI_Ialltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                           recvtype, comm, request);
}

int main(void)
{
    enum { COMPLEX_BYTES = 8 };
    world_open();
    const tunefft_problem problem = problem_of("c2c-f32-7x7x7");
    for (uint32_t variant = 0; variant < 4; variant++) {
        const tunefft_mpi_plan_options options = {
            .struct_size = sizeof options, .transposed = variant % 2, .chunk_bytes = variant / 2};
        describe("variant %u", variant);
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(
            tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){.with_offsets = true});
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    }
    EXPECT(largest_unit_bytes > COMPLEX_BYTES);
    EXPECT(largest_message_bytes > TFM_MAX_COUNT * COMPLEX_BYTES);
    world_close();
    return 0;
}
