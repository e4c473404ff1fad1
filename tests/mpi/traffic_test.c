/* What a transform asks of MPI, as its profiling interface sees it. It takes 4 ranks. */
#include "against_fftw.h"
#include "test_array.h"

enum { N = 4, FIELDS = 6, SHARE_BYTES = N * N * N / 4 * 8 * FIELDS };

static int exchanges;
static int others;
static int sent_bytes;

int MPI_Ialltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    int peers = 0;
    int unit_bytes = 0;
    MPI_Comm_size(comm, &peers);
    MPI_Type_size(sendtype, &unit_bytes);
    for (int i = 0; i < peers; i++) {
        sent_bytes += sendcounts[i] * unit_bytes;
    }
    exchanges++;
    return PMPI_Ialltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                           recvtype, comm, request);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    others++;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    others++;
    return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Barrier(MPI_Comm comm)
{
    others++;
    return PMPI_Barrier(comm);
}

/* The cube is cut into as many parts along each axis as the digit says. Ranks count backwards, so
 * that no layout is the plan's own. */
static tunefft_mpi_box box_of(const char *parts)
{
    tunefft_mpi_box box = {.struct_size = sizeof box};
    int rest = world.size - 1 - world.rank;
    for (int axis = 0; axis < 3; axis++) {
        const int count = parts[axis] - '0';
        box.shape[axis] = (uint64_t)(N / count);
        box.start[axis] = (uint64_t)(rest % count) * box.shape[axis];
        rest /= count;
    }
    return box;
}

static const struct {
    const char *signal;
    const char *spectrum;
    uint32_t axes;
    uint64_t chunk_bytes;
    int exchanges;
} cases[] = {
    {"411", "141", 0, 0, 1},                          /* Slabs to other slabs. */
    {"411", "411", 0, 0, 2}, {"411", "411", 6, 0, 0}, /* The divided axis is not transformed. */
    {"221", "122", 0, 0, 2},                          /* Pencils. */
    {"221", "212", 6, 0, 1}, {"411", "141", 0, SHARE_BYTES / FIELDS, FIELDS}};

static void count_calls(size_t index)
{
    static const char zeros[SHARE_BYTES];
    const tunefft_mpi_box boxes[] = {box_of(cases[index].signal), box_of(cases[index].spectrum)};
    const tunefft_mpi_plan_options options = {.struct_size = sizeof options,
                                              .chunk_bytes = cases[index].chunk_bytes,
                                              .effort = TUNEFFT_INSTANT,
                                              .signal = &boxes[0],
                                              .spectrum = &boxes[1]};
    const tunefft_problem problem = {.struct_size = sizeof problem,
                                     .rank = 3,
                                     .axes = cases[index].axes,
                                     .shape = {N, N, N},
                                     .batch = FIELDS};
    tunefft_mpi_plan *plan = NULL;
    describe("case %zu", index);
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
    cl_mem input = array_create(TUNEFFT_MPI_BUFFERS, zeros, SHARE_BYTES);
    cl_mem output = new_buffer(CL_MEM_READ_WRITE, SHARE_BYTES);
    for (tunefft_direction way = TUNEFFT_FORWARD; way <= TUNEFFT_INVERSE; way++) {
        exchanges = others = 0;
        EXPECT_OK(tunefft_mpi_start(plan, way, world.queue, input, output, NULL));
        EXPECT(exchanges == 0 && others == 0);
        EXPECT_OK(tunefft_mpi_wait(plan));
        EXPECT(exchanges == cases[index].exchanges && others == 1);
        EXPECT_OK(tunefft_mpi_transform(plan, way, world.queue, input, output, NULL));
        EXPECT(exchanges == 2 * cases[index].exchanges && others == 3);
    }
    expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){.started = true});
    free_buffer(input);
    free_buffer(output);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
}

/* Slabs of 12^3 reals, of whose spectrum 8 x 8 x 4 modes are kept. In either direction the exchange
 * is of 12 x 8 x 4 complex numbers, and a rank sends three quarters of its quarter. */
static void test_pruned_modes_do_not_travel(void)
{
    const tunefft_problem problem = {.struct_size = sizeof problem,
                                     .kind = TUNEFFT_REAL,
                                     .rank = 3,
                                     .shape = {12, 12, 12},
                                     .spectrum_lengths = {8, 8, 4}};
    const tunefft_mpi_plan_options options = {
        .struct_size = sizeof options, .transposed = 1, .effort = TUNEFFT_INSTANT};
    tunefft_mpi_plan *plan = NULL;
    describe("pruned");
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
    exchanges = sent_bytes = 0;
    expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
    EXPECT(exchanges == 2 && sent_bytes == 2 * (12 * 8 * 4 * 8) * 3 / 16);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
}

static void test_routes(void)
{
    const tunefft_problem problem = problem_of("c2c-f32-4x4x4");
    tunefft_device_info device = {.struct_size = sizeof device};
    EXPECT_OK(tunefft_context_get_device_info(world.context, &device));
    const bool is_readable = has_shared_memory() && (device.type & CL_DEVICE_TYPE_CPU);
    for (tunefft_mpi_route route = TUNEFFT_MPI_STAGED;
         route <= (is_readable ? TUNEFFT_MPI_DIRECT : TUNEFFT_MPI_STAGED); route++) {
        const tunefft_mpi_plan_options options = {
            .struct_size = sizeof options, .effort = TUNEFFT_INSTANT, .route = route};
        tunefft_mpi_plan_info info = {.struct_size = sizeof info};
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(
            tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
        EXPECT_OK(tunefft_mpi_plan_get_info(plan, TUNEFFT_FORWARD, &info));
        EXPECT((info.pinned_bytes == 0) == (route == TUNEFFT_MPI_DIRECT));
        expect_agreement(MPI_COMM_WORLD, plan, &problem, (call_style){0});
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    }
}

int main(void)
{
    world_open();
    EXPECT(world.size == 4);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        count_calls(i);
    }
    test_pruned_modes_do_not_travel();
    test_routes();
    world_close();
    return 0;
}
