/* What the benchmark needs of a library.
 *
 * Each library lives in a worker process of its own and has one plan at a time, so an adapter keeps
 * its state in static variables. After ROW_WRONG or ROW_FAILED the process is replaced. */
#ifndef TF_BENCH_ADAPTER_H
#define TF_BENCH_ADAPTER_H

#include "base/compiler.h"
#include "common/machine.h"
#include "job/job.h"
#include "settings.h"

typedef enum row_status { ROW_OK, ROW_UNSUPPORTED, ROW_WRONG, ROW_FAILED } row_status;

enum { VERSION_BYTES = 64, NOTE_BYTES = 400, RECIPE_BYTES = 2048 };

/* Leaves a line for the user, usually the cause of a status, and returns that status. */
row_status note(row_status status, const char *format, ...) TF_PRINTF(2);

/* Hands over the latest note, or "", and forgets it. */
void note_take(char text[NOTE_BYTES]);

/* Returns from the caller with any status but ROW_OK. What is left over is freed by the
 * adapter's `release`, or ends with the process. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const row_status tried = (call);                                                           \
        if (tried != ROW_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Where a library keeps its data. A buffer is a host pointer, a cl_mem or a CUDA pointer. */
typedef struct memory_kind {
    row_status (*open)(const machine *host);
    row_status (*allocate)(size_t bytes, void **buffer);
    void (*release)(void *buffer);
    /* These two wait for their result. */
    row_status (*write)(void *buffer, const void *from, size_t bytes);
    row_status (*read)(void *buffer, size_t offset_bytes, void *to, size_t bytes);
    /* These two, like launches, are complete only after `finish`. Poison is all ones, a NaN. */
    row_status (*copy)(void *to, void *from, size_t bytes);
    row_status (*poison)(void *buffer, size_t offset_bytes, size_t bytes);
    row_status (*finish)(void);
    /* Optional, for --graph: launches between the first two are recorded, and the third starts
     * them. */
    row_status (*begin_graph)(void);
    row_status (*end_graph)(void);
    row_status (*replay_graph)(void);
} memory_kind;

extern const memory_kind host_memory;
extern const memory_kind opencl_memory;

/* Every buffer's size is a multiple of this. */
enum { BUFFER_ALIGNMENT_BYTES = 64 };

static inline size_t align_bytes(size_t bytes)
{
    return (bytes + BUFFER_ALIGNMENT_BYTES - 1) / BUFFER_ALIGNMENT_BYTES * BUFFER_ALIGNMENT_BYTES;
}

/* All that an adapter is told. */
typedef struct adapter_state {
    const settings *options;
    const machine *host;
    job work;
    void *input;
    void *output;      /* The same as `input` in place. */
    void *table;       /* A filter, window or factor: see data.h. */
    bool cold;         /* Whether the plan is to make no use of earlier ones. */
    bool wants_search; /* Set by `plan` to have `search` called, and then to start afresh. */
    char version[VERSION_BYTES]; /* Set by `open`. */
    char recipe[RECIPE_BYTES];   /* Set by tunefft's `plan`. */
} adapter_state;

typedef struct adapter {
    const char *name;
    const memory_kind *memory;
    bool is_ours;      /* A wrong or failed row makes the whole run fail. */
    bool is_copy;      /* It returns its input, and has no plan to time. */
    bool plans_alone;  /* Its planner times things, and needs a quiet machine. */
    bool needs_nvidia; /* It is left out elsewhere, unless asked for by name. */
    bool only_by_name; /* It is left out everywhere, unless asked for. */
    bool keeps_caches; /* Its kernels serve all problems, so even a cold plan may find them. */

    /* Beyond complex and real transforms. An adapter never sees a job that it does not serve. */
    bool serves_half;
    bool serves_real_to_real;
    bool serves_convolution;
    bool serves_power;
    bool serves_steps; /* See job/steps.h. */

    row_status (*open)(adapter_state *state);    /* Once in each process. */
    row_status (*prepare)(adapter_state *state); /* Optional: fresh state before each plan. */
    row_status (*plan)(adapter_state *state);
    row_status (*search)(adapter_state *state); /* Optional: after `prepare`, replaces `plan`. */
    row_status (*launch)(adapter_state *state);
    void (*release)(void); /* Undoes `prepare` and `plan`, also where they failed. */
} adapter;

extern const adapter tunefft_adapter;
extern const adapter tunefft_model_adapter;
extern const adapter tunefft_staged_adapter;
extern const adapter tunefft_instant_adapter;
extern const adapter tunefft_cuda_adapter;
extern const adapter tunefft_baseline_adapter;
extern const adapter clfft_adapter;
extern const adapter clfft_dropin_adapter;
extern const adapter fftw_adapter;
extern const adapter mkl_adapter;
extern const adapter vkfft_adapter;
extern const adapter cufft_adapter;
extern const adapter cufft_dropin_adapter;
extern const adapter copy_adapter;

#endif
