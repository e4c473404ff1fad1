/* A launcher: one way to load programs on a device and to start them. Only the launchers call a
 * driver. A function that releases something accepts zeros, and leaves zeros behind. */
#ifndef TF_RUNTIME_LAUNCHER_H
#define TF_RUNTIME_LAUNCHER_H

#include "codegen/codegen.h"

typedef struct tf_runtime tf_runtime;

/* A launcher may set TF_POINTER to the next, once it has asked its driver. */
typedef enum tf_memory_kind { TF_HANDLE, TF_POINTER, TF_INTEL_POINTER } tf_memory_kind;

/* A place on the device. */
typedef struct tf_memory {
    void *base;      /* The launcher's handle of a buffer, the caller's pointer, or NULL. */
    uint64_t offset; /* In the elements of the side that it holds. */
    tf_memory_kind kind;
    size_t bytes; /* Known only if the library has made the buffer. */
} tf_memory;

/* What the driver knows of the caller's memory. */
typedef struct tf_extent {
    const void *root; /* The allocation that it lies in, */
    uint64_t origin;  /* and where it starts there. */
    uint64_t bytes;   /* From there on. */
    uint64_t before;  /* The bytes below a pointer that may be used too. */
    bool is_read_only, is_write_only;
} tf_extent;

/* That of a pointer into an allocation. All pointers have one root. */
static inline tf_extent tf_extent_in(const void *pointer, uintptr_t start, uint64_t bytes)
{
    const uintptr_t before = (uintptr_t)pointer - start;
    return (tf_extent){NULL, (uintptr_t)pointer, bytes - before, before};
}

/* Host memory that the device can reach by itself. */
typedef struct tf_pinned {
    char *data;
    size_t bytes;
    void *handles[2]; /* The launcher's own. */
} tf_pinned;

/* Commands, each of which follows the one before. */
typedef struct tf_queue {
    const tf_runtime *runtime;
    void *handle;
    bool is_unordered;   /* The driver does not keep that order by itself. */
    uint32_t wait_count; /* The caller's events, which the next command waits for. */
    const void *wait_list;
    bool keeps_event; /* Each launch or fill leaves its event in `last`. */
    void *last;
    bool keeps_copy_event; /* So does each copy. */
} tf_queue;

typedef struct tf_argument {
    const void *value;
    size_t bytes; /* 0 if the value is a tf_memory, of which the kernel gets the base. */
} tf_argument;

typedef tunefft_status (*tf_borrower)(tf_queue *queue, tf_memory scratch, const void *job);

typedef struct tf_launcher {
    void (*close)(tf_runtime *runtime);
    /* Every call gives a kernel of its own, so that callers never share arguments. */
    tunefft_status (*load)(const tf_runtime *runtime, const tf_program *program, void **kernel);
    void (*unload)(const tf_runtime *runtime, void **kernel);
    /* Whether loading the program would find it in a cache, and not have to compile it. */
    bool (*has)(const tf_runtime *runtime, const tf_program *program);

    /* `contents` may be NULL. Commands that still use released memory finish undisturbed. */
    tunefft_status (*allocate)(const tf_runtime *runtime, size_t bytes, const void *contents,
                               tf_memory *memory);
    void (*release)(const tf_runtime *runtime, tf_memory *memory);
    tunefft_status (*pin)(const tf_runtime *runtime, size_t bytes, tf_pinned *pinned);
    void (*unpin)(const tf_runtime *runtime, tf_pinned *pinned);
    /* For CPUs, or NULL: makes the host's memory a buffer, and shows the host what was written. */
    tunefft_status (*wrap)(const tf_runtime *runtime, void *start, size_t bytes, bool is_written,
                           tf_memory *memory);
    tunefft_status (*publish)(tf_queue *queue, const tf_memory *memory);

    /* Lends scratch that nothing else uses until the borrower's commands have finished. */
    tunefft_status (*lend)(tf_queue *queue, size_t bytes, tf_borrower borrower, const void *job);
    /* A plan that borrowed this many bytes is gone. */
    void (*forget)(const tf_runtime *runtime, size_t bytes);

    /* Each piece of the library's own work opens a queue. Nothing of the user's can hold it up
     * there, and some drivers hang when threads share one. */
    tunefft_status (*open_queue)(const tf_runtime *runtime, tf_queue *queue);
    void (*close_queue)(tf_queue *queue);
    /* A number above 0 that no other queue gets while this one is held, or 0 if its commands need
     * not run in their order, or not only once. The second is NULL if names are never reused. */
    uint64_t (*name_queue)(const tf_queue *queue);
    bool (*hold_queue)(void *handle, bool holds);
    /* These two refuse what the caller has passed if it is not of this runtime. */
    tunefft_status (*check_queue)(tf_queue *queue);
    tunefft_status (*locate)(const tf_queue *queue, tf_memory *memory, const char *name,
                             tf_extent *extent);

    /* The commands, which do not block. Their offsets count bytes. */
    tunefft_status (*launch)(tf_queue *queue, void *kernel, size_t groups, size_t work_items,
                             const tf_argument *arguments, int count);
    tunefft_status (*fill)(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           uint32_t word);
    tunefft_status (*copy)(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           void *host, bool to_host);
    /* Starts them. Unless `is_done` is NULL, it tells whether the last launch has finished. */
    tunefft_status (*flush)(tf_queue *queue, bool *is_done);
    tunefft_status (*finish)(tf_queue *queue);
    /* Later commands wait for all that another queue holds now, or with `blocks` the host does.
     * It refuses a queue of another context. */
    tunefft_status (*follow)(tf_queue *queue, void *other, bool blocks);
} tf_launcher;

#endif
