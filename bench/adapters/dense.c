/* Compiles the kernels of dense.cl for a job, and runs them between a library's transforms. */
#include "dense.h"

#include <stdio.h>
#include <stdlib.h>

extern const char *const tf_dense_source_text;

enum { MAX_COMMANDS = 8, PER_ITEM = 4, SOURCE_BYTES = 1024 };

typedef struct command {
    dense_transform transform; /* Or else a kernel. */
    int number;
    void *kernel;
    size_t groups;
    void *buffers[DENSE_BUFFERS];
} command;

static struct {
    const dense_device *device;
    job work;
    int command_count;
    command commands[MAX_COMMANDS];
    int buffer_count;
    void *buffers[MAX_COMMANDS];
} list;

row_status dense_begin(const dense_device *device, const adapter_state *state)
{
    list.device = device;
    list.work = state->work;
    return opencl.context ? ROW_OK : opencl_memory.open(state->host);
}

row_status dense_allocate(size_t bytes, void **buffer)
{
    TRY(list.device->memory->allocate(align_bytes(bytes), buffer));
    list.buffers[list.buffer_count++] = *buffer;
    return ROW_OK;
}

/* `largest` is the elements of its largest array. */
static row_status add_kernel(const char *definitions, size_t count, size_t largest, command kernel)
{
    if (largest > INT32_MAX) {
        return note(ROW_UNSUPPORTED, "the kernels around it have 32-bit indices");
    }
    const char *type = list.work.f64 ? "double" : "float";
    char header[SOURCE_BYTES];
    snprintf(header, sizeof header,
             "typedef %s scalar_t;\ntypedef %s2 pair_t;\n#define COUNT %zuU\n#define ON_CUDA %d\n",
             type, type, count, list.device->is_cuda);
    const char *sources[] = {header, definitions, tf_dense_source_text};
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(opencl.context, 3, sources, NULL, &code);
    TRY(opencl_status(code, "clCreateProgramWithSource"));
    row_status status = opencl_status(clBuildProgram(program, 1, &opencl.device, "-w", NULL, NULL),
                                      "clBuildProgram");
    status = status == ROW_OK ? list.device->load(program, &kernel.kernel) : status;
    clReleaseProgram(program);
    kernel.groups = (count - 1) / ((size_t)DENSE_GROUP * PER_ITEM) + 1;
    list.commands[list.command_count++] = kernel;
    return status;
}

static row_status make_map(const box *side, void **buffer)
{
    const size_t count = side->held[0] * side->held[1] * side->held[2];
    TRY(dense_allocate(count * sizeof(int32_t), buffer));
    int32_t *map = resize_array(NULL, count, sizeof *map);
    size_t *places = box_places(&list.work, side, true);
    for (size_t i = 0; i < count; i++) {
        map[i] = -1;
    }
    for (size_t i = 0; i < side->elements; i++) {
        map[places[i]] = (int32_t)i;
    }
    const row_status status = list.device->memory->write(*buffer, map, count * sizeof *map);
    free(places);
    free(map);
    return status;
}

row_status dense_add_move(const box *side, dense_array from, dense_array to, bool fills)
{
    command kernel = {.buffers = {to.buffer, from.buffer, from.buffer}};
    TRY(side->is_sphere ? make_map(side, &kernel.buffers[2]) : ROW_OK);
    char text[SOURCE_BYTES];
    int used =
        snprintf(text, sizeof text, "#define MAPPED %d\n#define PACKED %zu\n#define AXES(AXIS)",
                 side->is_sphere ? 1 + !to.lengths : 0, side->elements);
    size_t count = list.work.problem.batch;
    size_t largest = count;
    for (int i = BOX_RANK - 1; i >= 0; i--) {
        const size_t unit = i == BOX_RANK - 1 ? 2 / side->width : 1;
        const size_t to_length = (to.lengths ? to.lengths : side->held)[i] / unit;
        const size_t from_length = (from.lengths ? from.lengths : side->held)[i] / unit;
        const size_t visited = fills ? to_length : side->held[i] / unit;
        used += snprintf(text + used, sizeof text - (size_t)used,
                         " AXIS(%zu, %zu, %zu, %zu, %zu)%s", visited, side->start[i] / unit,
                         side->held[i] / unit, to_length, from_length, i == 0 ? "\n" : "");
        count *= visited;
        largest *= to_length > from_length ? to_length : from_length;
    }
    return add_kernel(text, count, largest, kernel);
}

row_status dense_add_product(const box *side, dense_array data, void *factor)
{
    const bool convolves = list.work.pipeline == PIPELINE_CONVOLUTION;
    const size_t unit = 2 / side->width;
    const size_t row = side->whole[BOX_RANK - 1] / unit;
    const size_t pitch = data.lengths[BOX_RANK - 1] / unit;
    const size_t count = list.work.problem.batch * side->elements / unit;
    char text[SOURCE_BYTES];
    snprintf(text, sizeof text,
             "#define FACTOR %d\n#define ROW %zu\n#define PITCH %zu\n#define PERIOD %zu\n"
             "#define SCALE (1 / (scalar_t)%zu)\n",
             convolves ? 2 : side->width == 1, row, pitch, side->elements / unit,
             convolves ? list.work.points : 1);
    return add_kernel(text, count, count / row * pitch,
                      (command){.buffers = {data.buffer, factor, factor}});
}

void dense_add_transform(dense_transform transform, int number, void *from, void *to)
{
    list.commands[list.command_count++] = (command){transform, number, .buffers = {from, to}};
}

row_status dense_launch(void)
{
    for (command *next = list.commands; next < list.commands + list.command_count; next++) {
        TRY(next->transform ? next->transform(next->number, next->buffers[0], next->buffers[1])
                            : list.device->launch(next->kernel, next->groups, next->buffers));
    }
    return ROW_OK;
}

void dense_release(void)
{
    for (; list.command_count > 0; list.command_count--) {
        if (list.commands[list.command_count - 1].kernel) {
            list.device->unload(list.commands[list.command_count - 1].kernel);
        }
    }
    for (; list.buffer_count > 0; list.buffer_count--) {
        list.device->memory->release(list.buffers[list.buffer_count - 1]);
    }
}

static row_status load(cl_program program, void **kernel)
{
    cl_int code = CL_SUCCESS;
    *kernel = clCreateKernel(program, "run", &code);
    return opencl_status(code, "clCreateKernel");
}

static row_status launch(void *kernel, size_t groups, void **buffers)
{
    const size_t group_size = DENSE_GROUP;
    const size_t global_size = groups * group_size;
    for (cl_uint i = 0; i < DENSE_BUFFERS; i++) {
        TRY(opencl_status(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]),
                          "clSetKernelArg"));
    }
    return opencl_status(clEnqueueNDRangeKernel(opencl.queue, kernel, 1, NULL, &global_size,
                                                &group_size, 0, NULL, NULL),
                         "clEnqueueNDRangeKernel");
}

static void unload(void *kernel)
{
    clReleaseKernel(kernel);
}

const dense_device dense_on_opencl = {&opencl_memory, false, load, launch, unload};
