/* The host's side of copy_boxes.cl. */
#include "copier.h"

#include "../base/embedded.h"

#include <stdio.h>
#include <stdlib.h>

extern const tf_embedded_file tfm_kernel_files[];

enum {
    GPU_WORK_GROUP_SIZE = 64,
    GROUPS_PER_COMPUTE_UNIT = 32,
    /* Below the limit of a GPU's second and third dimensions. */
    MAX_GROUPS = 1 << 15,
    /* A row is only divided into parts of at least this many elements. */
    MIN_ROW_PART = 1024
};

static tunefft_status build_failure(cl_program program, cl_device_id device)
{
    size_t bytes = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    }
    tf_set_message("the kernel that packs messages did not compile:\n%s", log ? log : "");
    free(log);
    return TUNEFFT_ERROR_BUILD;
}

static tunefft_status build_kernels(cl_program program, cl_device_id device, uint64_t element_bytes,
                                    const tunefft_context *context, cl_kernel *kernels)
{
    const char *needed = NULL;
    char options[256];
    TF_TRY(tfm_core(tunefft_context_get_build_options(context, &needed)));
    snprintf(options, sizeof options, "-Delement_t=uint%s %s",
             element_bytes == 4   ? ""
             : element_bytes == 8 ? "2"
                                  : "4",
             needed);
    cl_int error = clBuildProgram(program, 1, &device, options, NULL, NULL);
    TF_TRY(error == CL_BUILD_PROGRAM_FAILURE ? build_failure(program, device)
                                             : tfm_opencl(error, "clBuildProgram"));
    for (int i = 0; i < TFM_COPIER_KERNELS && error == CL_SUCCESS; i++) {
        kernels[i] = clCreateKernel(program, "copy_boxes", &error);
    }
    return tfm_opencl(error, "clCreateKernel");
}

tunefft_status tfm_copier_create(const tunefft_context *context, const tunefft_device_info *device,
                                 const tfm_request *request, tfm_side side, tfm_copier *copier)
{
    cl_context opencl = NULL;
    TF_TRY(tfm_core(tunefft_context_get_opencl(context, &opencl, NULL, NULL)));
    cl_int error = CL_SUCCESS;
    const char *source = tfm_kernel_files[0].text;
    cl_program program = clCreateProgramWithSource(opencl, 1, &source, NULL, &error);
    TF_TRY(tfm_opencl(error, "clCreateProgramWithSource"));
    const tunefft_status status = build_kernels(
        program, device->device, tfm_element_bytes(request, side), context, copier->kernels);
    clReleaseProgram(program);
    TF_TRY(status);

    size_t limit = 1;
    TF_TRY(TFM_CL(clGetKernelWorkGroupInfo, copier->kernels[0], device->device,
                  CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    const bool as_cpu =
        (device->type & CL_DEVICE_TYPE_CPU) && request->options.family != TUNEFFT_FAMILY_GPU;
    copier->work_group_size = as_cpu ? 1 : tfm_min(GPU_WORK_GROUP_SIZE, limit);
    copier->wanted_groups =
        tfm_min(tfm_max(device->compute_units, 1) * GROUPS_PER_COMPUTE_UNIT, MAX_GROUPS);
    return TUNEFFT_OK;
}

void tfm_copier_destroy(tfm_copier *copier)
{
    for (int i = 0; i < TFM_COPIER_KERNELS && copier->kernels[i]; i++) {
        clReleaseKernel(copier->kernels[i]);
    }
}

tunefft_status tfm_copier_enqueue(const tfm_copier *copier, cl_command_queue queue, tfm_place table,
                                  const tfm_pieces *pieces, tfm_place source, tfm_place target,
                                  cl_event after, cl_event *event)
{
    cl_kernel kernel = copier->kernels[source.is_pointer + 2 * target.is_pointer];
    table.offset = pieces->first;
    const tfm_place places[] = {source, target, table};
    for (cl_uint i = 0; i < 3; i++) {
        TF_TRY(tfm_set_argument(kernel, 2 * i, &places[i]));
        TF_TRY(TFM_CL(clSetKernelArg, kernel, 2 * i + 1, sizeof(cl_ulong), &places[i].offset));
    }
    const uint64_t groups_per_piece = tfm_divide_up(copier->wanted_groups, pieces->count);
    const uint64_t row_ranges = tfm_min(groups_per_piece, pieces->most_rows);
    const uint64_t row_parts =
        tfm_min(groups_per_piece / row_ranges, tfm_divide_up(pieces->longest_row, MIN_ROW_PART));
    const size_t local[] = {copier->work_group_size, 1, 1};
    const size_t global[] = {pieces->count * copier->work_group_size, row_ranges, row_parts};
    return TFM_CL(clEnqueueNDRangeKernel, queue, kernel, 3, NULL, global, local, after ? 1 : 0,
                  after ? &after : NULL, event);
}
