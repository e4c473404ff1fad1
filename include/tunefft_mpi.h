/* tunefft: 2D and 3D transforms of an array that is spread over the ranks of an MPI communicator,
 * with one device per rank. Link with libtunefft_mpi. The rules at the top of tunefft.h hold here
 * too, with these changes.
 *
 * Ranks:   A collective function is called by all ranks of the communicator, in the same order.
 * Errors:  If a collective function fails on one rank, it gives every rank that status, and
 *          tunefft_mpi_last_error() gives each the same message. That includes wrong arguments,
 *          except for the communicator or plan that names the other ranks: without it, the call
 *          fails on its own rank alone. A failure inside MPI ends the job.
 * Threads: A plan runs one transform at a time. Only the calling thread calls MPI.
 */
#ifndef TUNEFFT_MPI_H
#define TUNEFFT_MPI_H

#include "tunefft.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The message of the calling thread's latest failure in a function of this header, valid until its
 * next call of one. That of a collective function starts with the lowest rank that failed. */
TUNEFFT_API const char *tunefft_mpi_last_error(void);

/* Collective. As tunefft_context_create(), but the ranks of a node take turns among the devices
 * that are like the one which it would choose. If there are too few, ranks share them. A rank that
 * names a device, by its handle or its index, gets that one. End with tunefft_context_destroy(). */
TUNEFFT_API tunefft_status tunefft_mpi_context_create(MPI_Comm communicator,
                                                      const tunefft_context_options *options,
                                                      tunefft_context **context);

/* ---- Plans ----------------------------------------------------------------------------------- */

/* A rank's share of the signal or the spectrum. The element with the indices i of the whole array
 * lies at SUM (i[a] - start[a]) * strides[a], counted in that side's elements, and each further
 * field of the batch lies `distance` elements after the one before.
 *
 * The plan's own shares are packed in row-major order, with two exceptions. A real signal in place
 * has its rows padded to 2 (n/2 + 1), and a transposed spectrum may have its axes in another order.
 * In a box of yours, the strides are positive, or all zero for row-major order with no gaps. The
 * distance is by default the longest of length times stride, and `bytes` is not looked at. */
typedef struct tunefft_mpi_box {
    size_t struct_size;
    uint64_t start[TUNEFFT_MAX_RANK];
    uint64_t shape[TUNEFFT_MAX_RANK];
    int64_t strides[TUNEFFT_MAX_RANK];
    /* Of all fields, or 0 if the share is empty. In place, the buffer needs the larger side's. */
    uint64_t bytes;
    int64_t distance;
} tunefft_mpi_box;

/* What the arrays of a plan's transforms are. */
typedef enum tunefft_mpi_memory {
    TUNEFFT_MPI_BUFFERS = 0,
    TUNEFFT_MPI_SVM = 1, /* Pointers from clSVMAlloc(). */
    /* Ordinary arrays, which a device other than a CPU has to copy. They take no callbacks. */
    TUNEFFT_MPI_HOST = 2,
    /* Pointers of CUDA or HIP. A context of theirs needs this, and no other context takes it. */
    TUNEFFT_MPI_NATIVE = 3
} tunefft_mpi_memory;

/* How messages get from the device to MPI, and back. */
typedef enum tunefft_mpi_route {
    /* Direct on a CPU whose shared virtual memory is fine-grained, and otherwise staged. */
    TUNEFFT_MPI_ANY_ROUTE = 0,
    TUNEFFT_MPI_STAGED = 1, /* Through pinned memory on the host. */
    /* MPI gets the device's pointers: those of CUDA or HIP, or else to shared virtual memory. You
     * vouch that it can read and write them. */
    TUNEFFT_MPI_DIRECT = 2
} tunefft_mpi_route;

typedef enum tunefft_mpi_decomposition {
    /* As `grid` says. Else slabs, unless they would leave ranks of a 3D problem without a share. */
    TUNEFFT_MPI_AUTOMATIC = 0,
    TUNEFFT_MPI_SLABS = 1,  /* The signal's axis 0 is divided among all ranks. */
    TUNEFFT_MPI_PENCILS = 2 /* Its axes 0 and 1 are divided among a grid of ranks. Only in 3D. */
} tunefft_mpi_decomposition;

typedef struct tunefft_mpi_plan_options {
    size_t struct_size;
    tunefft_mpi_decomposition decomposition;
    /* Into how many parts axes 0 and 1 are divided. The product is the number of ranks, and rank r
     * has the parts r / grid[1] and r % grid[1]. A zero is chosen to fit. */
    uint32_t grid[2];
    /* If not 0, the spectrum stays where the last local transform leaves it, with axis 0 whole and
     * the later axes divided, and the inverse takes it from there. That saves an exchange. */
    uint32_t transposed;
    /* Shares travel in chunks of about this size, but of at least one slice of an axis, and in at
     * most 4096. Small fields share a chunk. Default: an eighth of a rank's data, within 4 to 64
     * MiB, or more among many ranks. */
    uint64_t chunk_bytes;
    /* As in tunefft_plan_options, but not TUNEFFT_ADAPTIVE. For each local transform, one rank of
     * each kind of device searches or looks in its store, and the others take its recipe. */
    tunefft_effort effort;
    tunefft_family family;
    double budget_seconds;
    /* This rank's own shares, given on all ranks or on none. Between them the ranks must hold each
     * element exactly once, and a box may be empty. The fields above then say only how the array is
     * divided on the way, and `transposed` applies only if `spectrum` is NULL. */
    const tunefft_mpi_box *signal;
    const tunefft_mpi_box *spectrum;
    /* As in tunefft_plan_options. An index is that of the rank's own buffer. */
    const tunefft_callback *load;
    const tunefft_callback *store;
    tunefft_mpi_memory memory;
    tunefft_mpi_route route;
} tunefft_mpi_plan_options;

typedef struct tunefft_mpi_plan tunefft_mpi_plan;

/* Collective. Plans the transform of the whole array, which `problem` describes: of any kind, with
 * 2 or 3 axes, and in the default strides, formats and storage. Its batch is the number of fields,
 * which are all divided alike. `problem` and `options` must be the same on all ranks, apart from
 * the boxes, the memory and the route.
 *
 * The boxes of a pruned side are parts of the array that it holds. A factor, columns, and callbacks
 * that take a tunefft_element are refused. TUNEFFT_OVERWRITE_INPUT counts as out of place.
 *
 * The plan has its own copy of the communicator, which is not an intercommunicator, and its own
 * queues and work buffers. It may outlive both `communicator` and `context`. */
TUNEFFT_API tunefft_status tunefft_mpi_plan_create(MPI_Comm communicator, tunefft_context *context,
                                                   const tunefft_problem *problem,
                                                   const tunefft_mpi_plan_options *options,
                                                   tunefft_mpi_plan **plan);

/* The two functions that take a communicator, for one of Fortran. */
TUNEFFT_API tunefft_status tunefft_mpi_context_create_fortran(
    MPI_Fint communicator, const tunefft_context_options *options, tunefft_context **context);
TUNEFFT_API tunefft_status tunefft_mpi_plan_create_fortran(MPI_Fint communicator,
                                                           tunefft_context *context,
                                                           const tunefft_problem *problem,
                                                           const tunefft_mpi_plan_options *options,
                                                           tunefft_mpi_plan **plan);

/* Collective, unless MPI is finalized. Waits for a transform that has been started, and frees the
 * plan. NULL is accepted. */
TUNEFFT_API tunefft_status tunefft_mpi_plan_destroy(tunefft_mpi_plan *plan);

/* Gives the shares of any rank of the communicator. Either result may be NULL. Of an axis of length
 * n in p parts, the first n % p parts have n / p + 1 indices, and the others n / p. */
TUNEFFT_API tunefft_status tunefft_mpi_plan_get_boxes(const tunefft_mpi_plan *plan, int rank,
                                                      tunefft_mpi_box *signal,
                                                      tunefft_mpi_box *spectrum);

typedef struct tunefft_mpi_plan_info {
    size_t struct_size;
    uint32_t grid[2];
    uint32_t step_count;
    /* What the plan holds on this rank for both directions, without its local plans' scratch. */
    uint64_t device_bytes;
    uint64_t pinned_bytes;
} tunefft_mpi_plan_info;

/* Describes one direction of the plan. */
TUNEFFT_API tunefft_status tunefft_mpi_plan_get_info(const tunefft_mpi_plan *plan,
                                                     tunefft_direction direction,
                                                     tunefft_mpi_plan_info *info);

typedef struct tunefft_mpi_step_info {
    size_t struct_size;
    /* For tunefft_plan_get_info(), in the same direction. It lives as long as the plan, and is NULL
     * if this rank has nothing to transform. */
    const tunefft_plan *local_plan;
    int recipe_rank;     /* The rank that chose its recipe. */
    uint32_t group_size; /* The ranks of each all-to-all exchange, or 1 if the step has none. */
    uint64_t chunk_count;
    uint64_t sent_bytes; /* By this rank, to others. */
    uint64_t received_bytes;
} tunefft_mpi_step_info;

/* Describes this rank's part in one step: a local transform, an exchange, or one after the other.
 */
TUNEFFT_API tunefft_status tunefft_mpi_plan_get_step_info(const tunefft_mpi_plan *plan,
                                                          tunefft_direction direction,
                                                          uint32_t index,
                                                          tunefft_mpi_step_info *info);

/* ---- Transforms ------------------------------------------------------------------------------ */

/* Each phase is timed until the slowest rank has finished it. */
typedef struct tunefft_mpi_times {
    size_t struct_size;
    double transform_seconds; /* The local transforms. */
    double pack_seconds;      /* Staging on the device: into messages and out of them. */
    double copy_seconds;      /* Staging over the bus: to pinned memory and back. */
    double exchange_seconds;  /* MPI's collectives. */
} tunefft_mpi_times;

typedef struct tunefft_mpi_transform_options {
    size_t struct_size;
    /* Where this rank's shares start in its buffers, as in tunefft_enqueue_options. */
    uint64_t input_offset;
    uint64_t output_offset;
    /* If not NULL, which it must then be on no rank, receives the time of each phase. Such a
     * transform is slower, because its phases take turns where they would overlap. */
    tunefft_mpi_times *times;
    /* For the plan's callbacks: a cl_mem or a pointer, as the plan's memory is. */
    void *load_data;
    void *store_data;
} tunefft_mpi_transform_options;

/* Collective. Waits for all that `queue` holds, transforms, and returns when every rank's output is
 * complete. `queue` may be NULL if nothing is pending on the buffers.
 *
 * The buffer of an empty share may be NULL. In place, `output` is `input` or NULL. A wrong argument
 * is refused before any rank's data is touched. After another failure the output is undefined, and
 * the plan can be used again if the device can. */
TUNEFFT_API tunefft_status tunefft_mpi_transform(tunefft_mpi_plan *plan,
                                                 tunefft_direction direction,
                                                 cl_command_queue queue, cl_mem input,
                                                 cl_mem output,
                                                 const tunefft_mpi_transform_options *options);

/* The same for shared virtual memory and host arrays. Each pointer is aligned to an element. */
TUNEFFT_API tunefft_status tunefft_mpi_transform_pointers(
    tunefft_mpi_plan *plan, tunefft_direction direction, cl_command_queue queue, const void *input,
    void *output, const tunefft_mpi_transform_options *options);

/* The same for TUNEFFT_MPI_NATIVE. `stream` is a cudaStream_t or a hipStream_t that is not
 * capturing a graph, and NULL is the default stream. */
TUNEFFT_API tunefft_status tunefft_mpi_transform_stream(
    tunefft_mpi_plan *plan, tunefft_direction direction, void *stream, const void *input,
    void *output, const tunefft_mpi_transform_options *options);

/* Collective, but it waits neither for other ranks nor for the device. Starts a transform after all
 * that `queue` holds. Until tunefft_mpi_wait(), leave alone all that the two shares span.
 *
 * The ranks compare nothing beforehand. So all must name the same direction, and a wrong array or
 * option of one is reported by tunefft_mpi_wait(), with every rank's output undefined. The call
 * itself fails, on its own rank alone, only if the plan is NULL or busy or lacks the direction. It
 * takes no `times`. */
TUNEFFT_API tunefft_status tunefft_mpi_start(tunefft_mpi_plan *plan, tunefft_direction direction,
                                             cl_command_queue queue, cl_mem input, cl_mem output,
                                             const tunefft_mpi_transform_options *options);
TUNEFFT_API tunefft_status tunefft_mpi_start_pointers(tunefft_mpi_plan *plan,
                                                      tunefft_direction direction,
                                                      cl_command_queue queue, const void *input,
                                                      void *output,
                                                      const tunefft_mpi_transform_options *options);
TUNEFFT_API tunefft_status tunefft_mpi_start_stream(tunefft_mpi_plan *plan,
                                                    tunefft_direction direction, void *stream,
                                                    const void *input, void *output,
                                                    const tunefft_mpi_transform_options *options);

/* Moves a started transform on as far as it can go without waiting. No thread does that for you, so
 * call this now and then during your own work. `is_done` may be NULL. It gets 1 if this rank has
 * nothing left to do but to call tunefft_mpi_wait(), and otherwise 0. */
TUNEFFT_API tunefft_status tunefft_mpi_progress(tunefft_mpi_plan *plan, int *is_done);

/* Collective. Returns when every rank's output is complete. If several plans have been started, all
 * ranks must wait for them in the same order. */
TUNEFFT_API tunefft_status tunefft_mpi_wait(tunefft_mpi_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
