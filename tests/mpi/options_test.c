/* The kernel that packs messages is built with the options that its device needs. */
#include "against_fftw.h"
#include "known_faults/disguise.h"

int main(void)
{
    disguise_put_on(&(disguise){.platform = "Intel(R) OpenCL Graphics",
                                .type = CL_DEVICE_TYPE_GPU,
                                .vendor_id = 0x8086,
                                .memory_bytes = (cl_ulong)16 << 30U});
    world_open();
    const tunefft_problem problem = problem_of("c2c-f32-4x4x4");
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, NULL, &plan));
    const driver_record seen = disguise_get_record();
    EXPECT(seen.sources + seen.binaries_given > 0 && seen.builds_within_4_gib == 0);
    expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    world_close();
    return 0;
}
