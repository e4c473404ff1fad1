/* clFFT's interface, as tunefft's libclFFT provides it.
 *
 * Lengths and strides list the fastest axis first. Strides and distances count that side's
 * elements: reals on a real side, else complex numbers. Any function may be called from any thread.
 * A handle that names no plan gives CLFFT_INVALID_PLAN. */
#ifndef CLFFT_H
#define CLFFT_H

#include "clFFT.version.h"

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef _WIN32
#define CLFFTAPI
#else
#define CLFFTAPI __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clfftStatus_ {
    CLFFT_SUCCESS = CL_SUCCESS,

    /* OpenCL's codes pass through, also those that have no name here. */
    CLFFT_DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
    CLFFT_DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
    CLFFT_COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
    CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
    CLFFT_OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
    CLFFT_OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
    CLFFT_PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
    CLFFT_MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
    CLFFT_IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
    CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
    CLFFT_BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
    CLFFT_MAP_FAILURE = CL_MAP_FAILURE,
    CLFFT_INVALID_VALUE = CL_INVALID_VALUE,
    CLFFT_INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
    CLFFT_INVALID_PLATFORM = CL_INVALID_PLATFORM,
    CLFFT_INVALID_DEVICE = CL_INVALID_DEVICE,
    CLFFT_INVALID_CONTEXT = CL_INVALID_CONTEXT,
    CLFFT_INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
    CLFFT_INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
    CLFFT_INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
    CLFFT_INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
    CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
    CLFFT_INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
    CLFFT_INVALID_SAMPLER = CL_INVALID_SAMPLER,
    CLFFT_INVALID_BINARY = CL_INVALID_BINARY,
    CLFFT_INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
    CLFFT_INVALID_PROGRAM = CL_INVALID_PROGRAM,
    CLFFT_INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
    CLFFT_INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
    CLFFT_INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
    CLFFT_INVALID_KERNEL = CL_INVALID_KERNEL,
    CLFFT_INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
    CLFFT_INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
    CLFFT_INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
    CLFFT_INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
    CLFFT_INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
    CLFFT_INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
    CLFFT_INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
    CLFFT_INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
    CLFFT_INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
    CLFFT_INVALID_EVENT = CL_INVALID_EVENT,
    CLFFT_INVALID_OPERATION = CL_INVALID_OPERATION,
    CLFFT_INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
    CLFFT_INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
    CLFFT_INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
    CLFFT_INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,

    CLFFT_BUGCHECK = 4096,
    CLFFT_NOTIMPLEMENTED = 4097,
    CLFFT_TRANSPOSED_NOTIMPLEMENTED = 4098,
    CLFFT_FILE_NOT_FOUND = 4099,
    CLFFT_FILE_CREATE_FAILURE = 4100,
    CLFFT_VERSION_MISMATCH = 4101,
    CLFFT_INVALID_PLAN = 4102,
    CLFFT_DEVICE_NO_DOUBLE = 4103,
    CLFFT_DEVICE_MISMATCH = 4104,
    CLFFT_ENDSTATUS = 4105
} clfftStatus;

typedef enum clfftDim_ { CLFFT_1D = 1, CLFFT_2D = 2, CLFFT_3D = 3, ENDDIMENSION = 4 } clfftDim;

/* A planar side is two buffers, the real parts first. A Hermitian side has X/2 + 1 values along
 * the first axis, where X is the real length. */
typedef enum clfftLayout_ {
    CLFFT_COMPLEX_INTERLEAVED = 1,
    CLFFT_COMPLEX_PLANAR = 2,
    CLFFT_HERMITIAN_INTERLEAVED = 3,
    CLFFT_HERMITIAN_PLANAR = 4,
    CLFFT_REAL = 5,
    ENDLAYOUT = 6
} clfftLayout;

typedef enum clfftPrecision_ {
    CLFFT_SINGLE = 1,
    CLFFT_DOUBLE = 2,
    CLFFT_SINGLE_FAST = 3, /* These two give CLFFT_NOTIMPLEMENTED. */
    CLFFT_DOUBLE_FAST = 4,
    ENDPRECISION = 5
} clfftPrecision;

/* The sign of the exponent. */
typedef enum clfftDirection_ {
    CLFFT_FORWARD = -1,
    CLFFT_MINUS = -1,
    CLFFT_BACKWARD = 1,
    CLFFT_PLUS = 1,
    ENDDIRECTION = 2
} clfftDirection;

typedef enum clfftResultLocation_ {
    CLFFT_INPLACE = 1,
    CLFFT_OUTOFPLACE = 2, /* The input is never changed, unless it is also the output. */
    ENDPLACE = 3
} clfftResultLocation;

typedef enum clfftResultTransposed_ {
    CLFFT_NOTRANSPOSE = 1,
    CLFFT_TRANSPOSED = 2, /* For packed 2D complex data: the output has rows of length Y. */
    ENDTRANSPOSED = 3
} clfftResultTransposed;

typedef enum clfftCallbackType_ { PRECALLBACK = 0, POSTCALLBACK = 1 } clfftCallbackType;

/* A debug flag: baking writes its kernels to clfft.kernel.*.cl in the current folder. */
#define CLFFT_DUMP_PROGRAMS 0x1

typedef struct clfftSetupData_ {
    cl_uint major;
    cl_uint minor;
    cl_uint patch;
    cl_ulong debugFlags;
} clfftSetupData;

/* Handles count up from 1, and none is given out twice. */
typedef size_t clfftPlanHandle;

/* ---- The library ----------------------------------------------------------------------------- */

/* Fills in the version, and no flags. */
CLFFTAPI clfftStatus clfftInitSetupData(clfftSetupData *setup);

/* Optional, and may be repeated. Only the flags are read, and `setup` may be NULL. */
CLFFTAPI clfftStatus clfftSetup(const clfftSetupData *setup);

/* Destroys every plan, however often clfftSetup() was called. New plans may follow. */
CLFFTAPI clfftStatus clfftTeardown(void);

CLFFTAPI clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch);

/* ---- Plans ----------------------------------------------------------------------------------- */

/* One packed transform of interleaved complex floats, in place, scaled by 1/N backward. Strides,
 * distances and scales do not follow later changes of length or layout. Retains the context. */
CLFFTAPI clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context,
                                            clfftDim dim, const size_t *lengths);

/* The copy has all settings but the callbacks, and is not baked. */
CLFFTAPI clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context,
                                   clfftPlanHandle handle);

/* Compiles for the device of the one queue, or with no queue for the context's first device. A
 * complex plan loses its axes of length 1. `notify` and `user_data` must be NULL. */
CLFFTAPI clfftStatus
clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
              void(CL_CALLBACK *notify)(clfftPlanHandle handle, void *user_data), void *user_data);

/* Sets the handle to 0. Transforms that are already enqueued still finish. */
CLFFTAPI clfftStatus clfftDestroyPlan(clfftPlanHandle *handle);

/* Bakes if need be, and enqueues on the one queue without flushing it. A real plan takes its
 * direction from its layouts. In place, `outputs` is not read. `event` may be NULL, and is yours to
 * release. `temp` may be NULL. */
CLFFTAPI clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction,
                                           cl_uint queue_count, cl_command_queue *queues,
                                           cl_uint wait_count, const cl_event *wait_list,
                                           cl_event *event, cl_mem *inputs, cl_mem *outputs,
                                           cl_mem temp);

/* The size that `temp` needs, which may be 0. The plan must be baked. */
CLFFTAPI clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes);

/* ---- Settings. A change takes effect at the next bake or enqueue. ---------------------------- */

/* The context is borrowed. */
CLFFTAPI clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context);

CLFFTAPI clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision);
CLFFTAPI clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision);

/* The float nearest to 1/N stands for the exact value. */
CLFFTAPI clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction,
                                       cl_float *scale);
CLFFTAPI clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction,
                                       cl_float scale);

CLFFTAPI clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch);
CLFFTAPI clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch);

/* `axis_count` may be NULL. */
CLFFTAPI clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *axis_count);
CLFFTAPI clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim);

/* These arrays have `dim` entries. Setting the lengths also sets the dimension. */
CLFFTAPI clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths);
CLFFTAPI clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim,
                                        const size_t *lengths);
CLFFTAPI clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);

/* The strides of the batch. A batch of 1 ignores them. */
CLFFTAPI clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *input, size_t *output);
CLFFTAPI clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t input, size_t output);

/* Either both sides are complex, or one is real and the other Hermitian. */
CLFFTAPI clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *input,
                                    clfftLayout *output);
CLFFTAPI clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout input, clfftLayout output);

CLFFTAPI clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location);
CLFFTAPI clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location);

CLFFTAPI clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle,
                                                 clfftResultTransposed *transposed);
CLFFTAPI clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle,
                                                 clfftResultTransposed transposed);

/* Has the OpenCL C function `name` of `source` load or store each element, exactly once. With T the
 * element's type, such as float or double2, it is one of
 *
 *     T    pre (__global void *input, uint offset, __global void *data);
 *     void post(__global void *output, uint offset, __global void *data, T scaled_value);
 *
 * A planar side passes two pointers, and `post` then gets the value as two reals. If `local_bytes`
 * is above 0, a last parameter `__local void *` follows. `data` is at most one buffer, which is
 * retained. The strings are copied. A second callback of a type replaces the first. */
CLFFTAPI clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name,
                                          const char *source, int local_bytes,
                                          clfftCallbackType type, cl_mem *data, int data_count);

#ifdef __cplusplus
}
#endif

#endif
