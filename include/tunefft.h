/* tunefft: fast Fourier transforms on OpenCL devices.
 *
 * A context stands for one device. A problem (tunefft_problem.h) says what to transform. A plan is
 * a problem made ready for a context, and is enqueued like an OpenCL kernel.
 *
 * Errors:  Functions return a status. After a failure tunefft_last_error() names the argument and
 *          the cause, and a handle that the call was to create is NULL.
 * Structs: Each starts with `struct_size`, which the caller sets to the sizeof of the struct, also
 *          where the library fills the rest. A field that is zero means "default", and a pointer
 *          to options may be NULL. The library keeps no pointer to a struct or string of yours.
 * Threads: Any function may be called from any thread, on the same handles, except that a handle
 *          must not be used once its destruction has begun.
 * fork():  Drivers do not survive it. In a child of a process that has listed the devices or made a
 *          context, calls that need a device fail with TUNEFFT_ERROR_UNSUPPORTED, and those that
 *          destroy something do nothing.
 */
#ifndef TUNEFFT_H
#define TUNEFFT_H

#include "tunefft_problem.h"

/* cl.h is read only once, and a later header such as opencl.hpp may need any version of it. So
 * unless you chose one, it declares them all, with no warnings for the calls of OpenCL 1.2. */
#ifndef CL_TARGET_OPENCL_VERSION
#define TUNEFFT_CHOSE_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#endif
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#ifdef TUNEFFT_CHOSE_OPENCL_VERSION
#undef TUNEFFT_CHOSE_OPENCL_VERSION
#undef CL_TARGET_OPENCL_VERSION /* A later definition of yours then clashes with nothing. */
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define TUNEFFT_VERSION_MAJOR 1
#define TUNEFFT_VERSION_MINOR 1
#define TUNEFFT_VERSION_PATCH 0

/* ---- Status ---------------------------------------------------------------------------------- */

/* The driver's code, if the calling thread's latest failure was that of an OpenCL call, else 0. */
TUNEFFT_API cl_int tunefft_last_opencl_error(void);

/* The version of the loaded library, such as "1.1.0". The string is static. */
TUNEFFT_API const char *tunefft_version(void);

/* ---- Devices and contexts -------------------------------------------------------------------- */

typedef struct tunefft_device_info {
    size_t struct_size;
    cl_device_id device;
    cl_device_type type;
    char name[256];
    char vendor[256];
    char platform[256];
    char driver[256];
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_bytes; /* As the driver reports it. */
    uint32_t compute_units;
    uint32_t has_f64;
} tunefft_device_info;

/* Counts the devices of all platforms. Fails with TUNEFFT_ERROR_NO_DEVICE, and a message that says
 * what to install, if there is none. */
TUNEFFT_API tunefft_status tunefft_device_count(uint32_t *count);

/* Describes the device with that index, which is the one that `tunefft devices` prints. */
TUNEFFT_API tunefft_status tunefft_device_get_info(uint32_t index, tunefft_device_info *info);

/* How to choose among GPUs. Either way a GPU comes before a CPU. */
typedef enum tunefft_preference {
    TUNEFFT_PREFER_HIGH_PERFORMANCE = 0, /* Discrete before integrated, large before small. */
    TUNEFFT_PREFER_LOW_POWER = 1         /* The reverse. */
} tunefft_preference;

/* Receives one line of the log, without a line end, on whichever thread had something to say. */
typedef void (*tunefft_log_function)(const char *line, void *user_data);

typedef struct tunefft_context_options {
    size_t struct_size;
    /* Your OpenCL context, which is retained. `device` may be NULL if it has only one device. */
    cl_context opencl_context;
    /* Your device. Without `opencl_context`, a context is created for it. */
    cl_device_id device;
    /* Without either: an index or part of a device's name. Default: the variable TUNEFFT_DEVICE,
     * and if that is not set, the best device by `preference`. */
    const char *device_selector;
    tunefft_preference preference;
    /* Default: standard error if the variable TUNEFFT_LOG is set and not 0, else no log. */
    tunefft_log_function log;
    void *log_user_data;
    /* What the calls of tunefft_host.h may keep between them. Default: 64 plans and 1 GiB. */
    uint64_t max_cached_plans;
    uint64_t max_cached_bytes;
    /* Where compiled kernels are kept between processes. Default: as the environment says. */
    const char *kernel_cache_folder;
} tunefft_context_options;

typedef struct tunefft_context tunefft_context;

/* Creates a context, which owns the caches of programs and scratch buffers for one device. */
TUNEFFT_API tunefft_status tunefft_context_create(const tunefft_context_options *options,
                                                  tunefft_context **context);

/* Creates a context for a device that need not be there: "h100", "mi210", "rx6800", "intel-max" or
 * "intel-arc". Its plans are made and described as usual, but they are not compiled, and can be
 * neither tuned nor run. */
TUNEFFT_API tunefft_status tunefft_context_create_for_profile(const char *name,
                                                              tunefft_context **context);

/* Gives up the handle. Plans made from it stay usable, and the last one frees the context. NULL is
 * accepted. */
TUNEFFT_API tunefft_status tunefft_context_destroy(tunefft_context *context);

/* The context's OpenCL objects. Pass NULL for those that you do not need. `queue` is an in-order
 * queue for callers who have none of their own. All are borrowed: do not release them. */
TUNEFFT_API tunefft_status tunefft_context_get_opencl(const tunefft_context *context,
                                                      cl_context *opencl_context,
                                                      cl_device_id *device,
                                                      cl_command_queue *queue);

/* Describes the context's device. */
TUNEFFT_API tunefft_status tunefft_context_get_device_info(const tunefft_context *context,
                                                           tunefft_device_info *info);

/* The compiler options that any kernel on the context's device needs, yours too. Intel's GPUs need
 * one to address a buffer above 4 GiB; for other devices the string is empty. It is static. */
TUNEFFT_API tunefft_status tunefft_context_get_build_options(const tunefft_context *context,
                                                             const char **options);

/* ---- Plans ----------------------------------------------------------------------------------- */

typedef enum tunefft_effort {
    /* Times nothing: the user's store, else a shipped table, else the cost model. */
    TUNEFFT_ESTIMATE = 0,
    /* Searches within a time budget and stores the winner, unless a search has done so before. */
    TUNEFFT_MEASURE = 1,
    /* The same with many more candidates and, by default, no time limit. */
    TUNEFFT_EXHAUSTIVE = 2,
    /* The cost model alone, whatever is stored or shipped. */
    TUNEFFT_MODEL_ONLY = 3,
    /* Compiles nothing for the shape: it takes the general kernels, which are slower, but which
     * are compiled only once for each device. `family` must be left open, or be theirs. */
    TUNEFFT_INSTANT = 4,
    /* Starts on the general kernels, unless compiled ones are in the cache or pay at once, and
     * moves to compiled ones in tunefft_plan_adapt(). The results keep every bit. It takes no
     * family, recipe or callback. The variable TUNEFFT_COMPILE may be `always`, which makes it
     * TUNEFFT_ESTIMATE, or `never`, which makes it TUNEFFT_INSTANT. */
    TUNEFFT_ADAPTIVE = 5
} tunefft_effort;

/* The value of `max_scratch_bytes` that allows no scratch, since 0 means "default". */
#define TUNEFFT_NO_SCRATCH 1

/* Your OpenCL C, which loads each element of the input or stores each element of the output. It is
 * called exactly once per element, in no particular order. With T the element's type (float,
 * float2, double or double2), the function is one of
 *
 *     T    load (global const void *input, ulong index, global void *data);
 *     void store(global void *output, ulong index, global void *data, T value);
 *
 * The pointers may have any type. `index` is where the element would lie in the buffer, by the
 * strides and the offset. `data` comes from tunefft_enqueue_options, and `value` is already scaled.
 * On a planar side the imaginary plane follows as the second parameter, and both planes need the
 * same offset. Names that start with "tunefft_" are reserved.
 *
 * The factor of a spectral operator is called once for each element between the two transforms:
 *
 *     T    factor(global void *data, ulong index, T value, tunefft_element at);
 *
 * It returns the new value. The library defines this type before your source, where R is float or
 * double as in the plan:
 *
 *     typedef struct {
 *         long coordinates[8];    In the array, by axis.
 *         long wavenumbers[8];    The same, but negative in the upper half of a complex spectrum
 *                                 and at the far end of TUNEFFT_PART_ENDS.
 *         long entry;             Of the batch.
 *         R scalars[8];           From tunefft_enqueue_options.
 *     } tunefft_element; */
typedef struct tunefft_callback {
    size_t struct_size;
    const char *source; /* Two callbacks may have the same. */
    const char *name;   /* Of the function. Default: "load", "store" or "factor". */
    /* If the function touches only element `index` of the buffer, the size of that element (in one
     * plane). Without it the buffer's size is not checked, and working in place takes scratch. */
    uint32_t element_bytes;
    /* If not 0, the function has a last parameter `local void *memory` of this size, which the
     * work-group shares. It is not cleared, and a source with a barrier is refused. */
    uint32_t local_bytes;
    /* If not 0, a load or a store has a parameter `tunefft_element at` after all others. Each
     * stride of that side must then step over all that the shorter ones reach. */
    uint64_t takes_element;
} tunefft_callback;

#define TUNEFFT_SCALAR_COUNT 8

typedef struct tunefft_plan_options {
    size_t struct_size;
    tunefft_effort effort;
    tunefft_family family;
    double budget_seconds; /* For each search. Default: 10 with TUNEFFT_MEASURE. */
    /* A limit on scratch. A batch that would need more is worked in slices. */
    uint64_t max_scratch_bytes;
    /* Use exactly this recipe, in the form of tunefft_plan_info, or fail. */
    const char *recipe;
    /* They serve each direction of the plan, so a TUNEFFT_REAL problem must name one. If one does
     * not compile, the message has the compiler's log with the line numbers of its source. */
    const tunefft_callback *load;
    const tunefft_callback *store;
    const tunefft_callback *factor; /* For TUNEFFT_FACTOR_FUNCTION. It takes no local memory. */
} tunefft_plan_options;

typedef struct tunefft_plan tunefft_plan;

/* Chooses a recipe and compiles its kernels. Touches no buffer or queue of yours. A problem that
 * cannot be right, or cannot fit the device, is refused here. */
TUNEFFT_API tunefft_status tunefft_plan_create(tunefft_context *context,
                                               const tunefft_problem *problem,
                                               const tunefft_plan_options *options,
                                               tunefft_plan **plan);

/* Lets a plan with the effort TUNEFFT_ADAPTIVE compile, if it has by now lost as much time on the
 * general kernels as that will take. Otherwise it returns at once, so call it before each transform
 * that may wait. Other threads may enqueue meanwhile. Other plans are left as they are. If
 * compiling fails, the call still succeeds: the plan keeps the general kernels, and the log says
 * why. */
TUNEFFT_API tunefft_status tunefft_plan_adapt(tunefft_plan *plan);

/* The same, but it compiles now. Call it before you capture the plan in a graph. */
TUNEFFT_API tunefft_status tunefft_plan_compile(tunefft_plan *plan);

/* Frees the plan. Transforms that are already enqueued still finish. NULL is accepted. */
TUNEFFT_API tunefft_status tunefft_plan_destroy(tunefft_plan *plan);

typedef enum tunefft_origin {
    TUNEFFT_ORIGIN_MODEL = 0,
    TUNEFFT_ORIGIN_SHIPPED = 1,
    TUNEFFT_ORIGIN_STORE = 2, /* Tuned on this machine, now or earlier, or imported. */
    TUNEFFT_ORIGIN_CALLER = 3 /* Given in tunefft_plan_options. */
} tunefft_origin;

typedef struct tunefft_plan_info {
    size_t struct_size;
    tunefft_origin origin;
    uint32_t pass_count;
    uint64_t scratch_bytes;
    const char *problem; /* In canonical form, as the store knows it. */
    const char *recipe;
    uint64_t filter_spectrum_bytes; /* Of a convolution: see tunefft_convolution.h. */
} tunefft_plan_info;

/* Describes one direction of the plan. The strings live as long as the plan. */
TUNEFFT_API tunefft_status tunefft_plan_get_info(const tunefft_plan *plan,
                                                 tunefft_direction direction,
                                                 tunefft_plan_info *info);

typedef struct tunefft_pass_info {
    size_t struct_size;
    const char *summary; /* One line. */
    const char *source;  /* The OpenCL C that was compiled. */
} tunefft_pass_info;

/* Describes one pass, a trip through device memory. Chained and joined passes share a launch, and
 * so their source. The strings live as long as the plan. */
TUNEFFT_API tunefft_status tunefft_plan_get_pass_info(const tunefft_plan *plan,
                                                      tunefft_direction direction, uint32_t index,
                                                      tunefft_pass_info *info);

/* ---- Transforms ------------------------------------------------------------------------------ */

/* The value of `batch` that transforms nothing, since 0 means "default". The arrays may then be
 * NULL. An event that is asked for still comes, after those that were to be waited for. */
#define TUNEFFT_EMPTY_BATCH UINT64_MAX

typedef struct tunefft_enqueue_options {
    size_t struct_size;
    /* Where the element with all indices zero lies, in that side's elements. In place, both name
     * the same byte, and `output_offset` may be left 0. */
    uint64_t input_offset;
    uint64_t output_offset;
    /* The imaginary plane of a planar side, and its offset. It may share a buffer with the real
     * plane. In place, the output's may be left out. */
    cl_mem input_imag;
    cl_mem output_imag;
    uint64_t input_imag_offset;
    uint64_t output_imag_offset;
    /* Transform only this many of the plan's batch. Default: all. */
    uint64_t batch;
    /* At least `scratch_bytes`, and used by nothing else until the transform is done. Default: a
     * buffer that the context lends to this call alone. */
    cl_mem scratch;
    /* For the plan's callbacks, and only if it has them. They get a null pointer by default. */
    cl_mem load_data;
    cl_mem store_data;
    /* A spectral operator's array, which is only read, or else the `data` of its function. */
    cl_mem factor;
    double scalars[TUNEFFT_SCALAR_COUNT]; /* For callbacks that take a tunefft_element. */
} tunefft_enqueue_options;

/* The same for the functions of tunefft_cuda.h, tunefft_hip.h and tunefft_svm.h, which take
 * pointers. A pointer may lie anywhere in an allocation, and negative strides may reach below it.
 * So an offset does what adding to the pointer does, except that a callback's index includes it. */
typedef struct tunefft_pointer_options {
    size_t struct_size;
    uint64_t input_offset;
    uint64_t output_offset;
    const void *input_imag;
    void *output_imag;
    uint64_t input_imag_offset;
    uint64_t output_imag_offset;
    uint64_t batch;
    void *scratch; /* Aligned to a complex number. */
    void *load_data;
    void *store_data;
    const void *factor;
    double scalars[TUNEFFT_SCALAR_COUNT];
} tunefft_pointer_options;

/* Enqueues one transform. It neither blocks nor compiles, and does not flush the queue.
 *
 * The queue may be in or out of order, and must belong to the plan's context and device. In place,
 * `output` is `input` or NULL. The transform starts after the events of `wait_list`. If `event` is
 * not NULL it receives an event for the end of the transform, which you release. A buffer that is
 * too small, or that overlaps another, is refused before anything is enqueued. */
TUNEFFT_API tunefft_status tunefft_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                                           cl_command_queue queue, cl_mem input, cl_mem output,
                                           const tunefft_enqueue_options *options,
                                           cl_uint wait_count, const cl_event *wait_list,
                                           cl_event *event);

#ifdef __cplusplus
}
#endif

#endif
