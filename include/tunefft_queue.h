/* tunefft: a queue that is the same on OpenCL, CUDA and HIP, for code that moves data between
 * transforms and has to work on any context. libtunefft_mpi is such code. The rules at the top of
 * tunefft.h hold here too, except that a queue and its kernels serve one thread at a time. */
#ifndef TUNEFFT_QUEUE_H
#define TUNEFFT_QUEUE_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its commands run in their order. It may outlive its context. */
typedef struct tunefft_queue tunefft_queue;
typedef struct tunefft_kernel tunefft_kernel;

/* A place in the device's memory. */
typedef struct tunefft_place {
    void *base;
    uint64_t is_pointer; /* If 0, the base is a cl_mem. CUDA and HIP have only pointers. */
    uint64_t offset;     /* In the array's elements. */
} tunefft_place;

/* Unless `handle` is NULL, it gets the cl_command_queue or the stream, which stays the queue's. */
TUNEFFT_API tunefft_status tunefft_queue_create(tunefft_context *context, tunefft_queue **queue,
                                                void **handle);

/* Waits for the queue, and frees it with all that it owns, even if the wait fails. NULL is
 * accepted. */
TUNEFFT_API tunefft_status tunefft_queue_destroy(tunefft_queue *queue);

/* ---- What a queue owns. The context's other queues may use it too. --------------------------- */

/* Gives a buffer on OpenCL, and else a pointer. `contents` may be NULL. For 0 bytes, the base is
 * NULL. */
TUNEFFT_API tunefft_status tunefft_queue_allocate(tunefft_queue *queue, uint64_t bytes,
                                                  const void *contents, tunefft_place *place);

/* Gives memory on the host that the device copies by itself, of at least one byte. */
TUNEFFT_API tunefft_status tunefft_queue_pin(tunefft_queue *queue, uint64_t bytes, void **memory);

/* Compiles OpenCL C 1.2 that has one kernel, or takes it from the cache. */
TUNEFFT_API tunefft_status tunefft_queue_load(tunefft_queue *queue, const char *source,
                                              const char *name, tunefft_kernel **kernel);

/* Refuses a place that the device cannot reach. Otherwise gives the bytes from its base to the end
 * of its allocation, or of all memory if the driver does not know that. */
TUNEFFT_API tunefft_status tunefft_queue_measure(tunefft_queue *queue, const tunefft_place *place,
                                                 uint64_t *bytes);

/* ---- Commands, which do not wait ------------------------------------------------------------- */

/* As tunefft_enqueue(). A batch of 0 is the plan's. Each callback's data may be NULL, and is a
 * pointer if its side is one. */
TUNEFFT_API tunefft_status tunefft_queue_transform(tunefft_queue *queue, const tunefft_plan *plan,
                                                   tunefft_direction direction, uint64_t batch,
                                                   const tunefft_place *input,
                                                   const tunefft_place *output, void *load_data,
                                                   void *store_data);

/* Launches in one dimension. The kernel's parameters, at most 32, must be a global pointer for each
 * place, and then a ulong for each number. The places' offsets are not passed. */
TUNEFFT_API tunefft_status tunefft_queue_launch(tunefft_queue *queue, tunefft_kernel *kernel,
                                                uint64_t groups, uint32_t work_items,
                                                const tunefft_place *places, uint32_t place_count,
                                                const uint64_t *numbers, uint32_t number_count);

/* Copies from the host, or with `to_host` to it. Here the offset counts bytes, and on OpenCL the
 * place must be a buffer. */
TUNEFFT_API tunefft_status tunefft_queue_copy(tunefft_queue *queue, const tunefft_place *place,
                                              void *host, uint64_t bytes, int to_host);

/* Later commands start after all that `handle` holds now: a cl_command_queue, or a stream that is
 * not capturing a graph. With `blocks`, the call itself waits for that. */
TUNEFFT_API tunefft_status tunefft_queue_follow(tunefft_queue *queue, void *handle, int blocks);

/* ---- Waiting --------------------------------------------------------------------------------- */

/* Hands the commands to the device. Unless `is_done` is NULL, it gets 1 if they have all ended.
 * What you have enqueued on the handle yourself need not have. */
TUNEFFT_API tunefft_status tunefft_queue_flush(tunefft_queue *queue, int *is_done);

/* Waits for all that the handle holds. Fails also if the last command has. */
TUNEFFT_API tunefft_status tunefft_queue_wait(tunefft_queue *queue);

#ifdef __cplusplus
}
#endif

#endif
