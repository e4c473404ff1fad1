/* The same as old_program_test.c for tunefft_mpi.h, on two ranks. */
#include "mpi/harness.h"
#include "old_struct.h"

int main(void)
{
    world_open();
    tunefft_context *context = NULL;
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(tunefft_mpi_context_create(MPI_COMM_WORLD, BLANK(tunefft_context_options), &context));
    tunefft_context_destroy(context);
    EXPECT_OK(tunefft_mpi_plan_create(
        MPI_COMM_WORLD, world.context,
        OLD(tunefft_problem, .rank = 2, .shape = {2, 2}, .placement = TUNEFFT_IN_PLACE),
        BLANK(tunefft_mpi_plan_options), &plan));
    tunefft_mpi_box *box = BLANK(tunefft_mpi_box);
    tunefft_mpi_plan_info *info = BLANK(tunefft_mpi_plan_info);
    tunefft_mpi_step_info *step = BLANK(tunefft_mpi_step_info);
    EXPECT_OK(tunefft_mpi_plan_get_boxes(plan, world.rank, box, NULL));
    EXPECT_OK(tunefft_mpi_plan_get_info(plan, TUNEFFT_FORWARD, info));
    EXPECT_OK(tunefft_mpi_plan_get_step_info(plan, TUNEFFT_FORWARD, 0, step));
    EXPECT(box->start[0] == (uint64_t)world.rank && info->grid[0] == 2 && step->group_size == 2);

    float row[2][2] = {{world.rank == 0 ? 3 : 0, 0}};
    cl_mem data = new_buffer(CL_MEM_READ_WRITE, sizeof row);
    tunefft_mpi_times *times = BLANK(tunefft_mpi_times);
    EXPECT(!clEnqueueWriteBuffer(world.queue, data, CL_TRUE, 0, sizeof row, row, 0, NULL, NULL));
    EXPECT_OK(tunefft_mpi_transform(plan, TUNEFFT_FORWARD, world.queue, data, NULL,
                                    OLD(tunefft_mpi_transform_options, .times = times)));
    EXPECT(!clEnqueueReadBuffer(world.queue, data, CL_TRUE, 0, sizeof row, row, 0, NULL, NULL));
    EXPECT(row[0][0] == 3 && row[1][0] == 3 && times->exchange_seconds > 0);
    free_buffer(data);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    world_close();
    return 0;
}
