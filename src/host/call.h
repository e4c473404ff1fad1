/* A transform of the user's arrays, and the two ways to get it done. */
#ifndef TF_HOST_CALL_H
#define TF_HOST_CALL_H

#include "host/workspace.h"
#include "runtime/executable.h"

typedef struct tf_host_call {
    tf_problem problem; /* Of one array, in the user's layout. */
    bool inverse;
    tf_scales scales;
    uint64_t array_count; /* 0 if the call is only to be planned. */
    /* By tf_end: where each array's element 0 is, and the imaginary plane of the only array. The
     * input is not written through these. */
    void *const *arrays[2];
    void *imag[2];
    /* The user's filters or factor, and then what the kernels read of them on the device. */
    tf_taps taps;
    const void *filter;
    tf_memory filter_spectrum;
} tf_host_call;

static inline char *tf_host_plane(const tf_host_call *call, uint64_t array, tf_end end, int plane)
{
    return plane ? call->imag[end] : call->arrays[end][array];
}

/* The same with the batch moved on by `first` entries. */
static inline char *tf_host_entry(const tf_host_call *call, uint64_t array, uint64_t first,
                                  tf_end end, int plane)
{
    const tf_problem *problem = &call->problem;
    const int64_t distance = problem->axes[problem->axis_count - 1].strides[end];
    return tf_host_plane(call, array, end, plane) +
           (int64_t)first * distance * (int64_t)tf_problem_element_bytes(problem, end);
}

/* A run of this many entries, which still lacks its sides. */
static inline tf_call tf_host_run(const tf_host_call *call, uint64_t batch)
{
    return (tf_call){.filter = call->filter_spectrum,
                     .batch = batch,
                     .inverse = call->inverse,
                     .scales = call->scales};
}

/* ---- direct.c: a CPU works on the user's memory ---- */

/* Whether the arrays are aligned for the kernels, and apart unless the problem is in place. */
bool tf_direct_suits_arrays(const tf_host_call *call);
bool tf_host_sides_overlap(const tf_host_call *call);

/* Whether the first array's output reaches over any of these bytes. */
bool tf_host_output_spans(const tf_host_call *call, const void *start, uint64_t bytes);

/* The problem to plan for, which has a smaller batch if the whole is more than a buffer can span.
 * False if even that does not help. */
bool tf_direct_get_problem(const tf_host_call *call, const tf_facts *facts, tf_problem *problem);

tunefft_status tf_direct_run(const tf_host_call *call, tf_executable *executable, tf_queue *queue);

/* ---- slices.c and stream.c: the data is copied to the device and back ---- */

/* A slice holds either a part of one array's batch, or several whole arrays. */
typedef struct tf_slicing {
    tf_problem packed; /* One full slice on the device: out of place, and without gaps. */
    uint64_t entries;  /* Of each array's batch. */
    uint64_t arrays;
} tf_slicing;

/* `slice_bytes` is the wanted size of a slice's larger side. */
tf_slicing tf_slice_call(const tf_host_call *call, uint64_t slice_bytes);

/* Whether one side of the user's entries lies in memory just as it does in a slice. */
bool tf_slicing_matches(const tf_host_call *call, const tf_slicing *slicing, tf_end end);

/* Copies a share of `entries` entries of one plane between the user's layout and a slice's: to the
 * slice on the input side, and from it on the output side. */
void tf_slicing_copy(const tf_host_call *call, const tf_slicing *slicing, tf_end end,
                     uint64_t entries, tf_share share, char *user, char *slice);

tunefft_status tf_stream_run(const tf_host_call *call, const tf_slicing *slicing,
                             tf_executable *executable, tf_allocator *allocator,
                             tf_workspace *workspace);

#endif
