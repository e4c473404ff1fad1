/* tunefft run: transforms the array of a .npy file as numpy.fft does. */
#include "commands.h"
#include "device.h"
#include "npy_convert.h"
#include "numpy_call.h"
#include "options.h"

#include <errno.h>
#include <stdlib.h>

/* What one transform holds on the device. */
typedef struct device_work {
    tunefft_context *context;
    tunefft_plan *plan;
    cl_context opencl;
    cl_command_queue queue;
    cl_mem input;
    cl_mem output;
} device_work;

typedef struct run_settings {
    numpy_call call;
    const char *device;
    const char *recipe;
} run_settings;

static bool opencl_succeeded(cl_int error, const char *action)
{
    const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                        error == CL_INVALID_BUFFER_SIZE || error == CL_OUT_OF_HOST_MEMORY;
    return error == CL_SUCCESS ||
           FAIL("cannot %s: %sOpenCL error %d", action, memory ? "too little memory, " : "", error);
}

static bool create_buffer(const device_work *work, uint64_t bytes, cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    *buffer = clCreateBuffer(work->opencl, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return opencl_succeeded(error, "create a buffer on the device");
}

/* The plan comes first, since it refuses a problem that is too large with the best message. */
static bool prepare(device_work *work, const run_settings *settings,
                    const array_transform *transform)
{
    tunefft_device_info device;
    const tunefft_plan_options options = {.struct_size = sizeof options,
                                          .recipe = settings->recipe};
    return succeeded(device_open(settings->device, &work->context, &device)) &&
           succeeded(
               tunefft_plan_create(work->context, &transform->problem, &options, &work->plan)) &&
           succeeded(
               tunefft_context_get_opencl(work->context, &work->opencl, NULL, &work->queue)) &&
           create_buffer(work, transform->input.bytes, &work->input) &&
           create_buffer(work, transform->output.bytes, &work->output);
}

static bool upload(const device_work *work, const npy_array *array, const device_array *input)
{
    static const char action[] = "copy the array to the device";
    cl_int error = CL_SUCCESS;
    void *values =
        clEnqueueMapBuffer(work->queue, work->input, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                           input->bytes, 0, NULL, NULL, &error);
    if (!opencl_succeeded(error, action)) {
        return false;
    }
    npy_convert(array, input->type, &input->shape, values);
    return opencl_succeeded(
        clEnqueueUnmapMemObject(work->queue, work->input, values, 0, NULL, NULL), action);
}

static bool download(const device_work *work, const device_array *output, const char *path)
{
    cl_int error = CL_SUCCESS;
    void *values = clEnqueueMapBuffer(work->queue, work->output, CL_TRUE, CL_MAP_READ, 0,
                                      output->bytes, 0, NULL, NULL, &error);
    if (!opencl_succeeded(error, "get the result from the device")) {
        return false;
    }
    const bool ok = npy_write(path, output->type, &output->shape, values, output->bytes);
    clEnqueueUnmapMemObject(work->queue, work->output, values, 0, NULL, NULL);
    return ok;
}

static void release(device_work *work)
{
    if (work->queue) {
        clFinish(work->queue);
    }
    if (work->input) {
        clReleaseMemObject(work->input);
    }
    if (work->output) {
        clReleaseMemObject(work->output);
    }
    tunefft_plan_destroy(work->plan);
    tunefft_context_destroy(work->context);
}

/* The output may replace the input, which Windows allows only once that is closed. */
static bool transform_array(npy_reader *input, const array_transform *transform,
                            const run_settings *settings, const char *output_path)
{
    const device_array *output = &transform->output;
    if (output->bytes == 0) {
        npy_close(input);
        return npy_write(output_path, output->type, &output->shape, NULL, 0);
    }
    device_work work = {0};
    const bool is_uploaded = prepare(&work, settings, transform) && npy_read_values(input) &&
                             upload(&work, &input->array, &transform->input);
    npy_close(input);
    const bool ok = is_uploaded &&
                    succeeded(tunefft_enqueue(work.plan, transform->problem.directions, work.queue,
                                              work.input, work.output, NULL, 0, NULL, NULL)) &&
                    download(&work, output, output_path);
    release(&work);
    return ok;
}

static bool transform_file(npy_reader *input, const run_settings *settings, const char *output_path)
{
    const npy_header *header = &input->array.header;
    if (npy_part_bytes(header->type) > sizeof(double)) {
        report_error("%s: long double is rounded to f64, the widest that devices have",
                     input->path);
    }
    array_transform transform;
    return numpy_call_translate(&settings->call, header, input->path, &transform) &&
           transform_array(input, &transform, settings, output_path);
}

static exit_status run(const command_line *line, const void *data)
{
    run_settings settings = *(const run_settings *)data;
    numpy_call *call = &settings.call;
    settings.device = line->device;
    if (line->argument_count != 2) {
        return WRONG_CALL("run needs an input file and an output file");
    }
    if (call->length > 0 && !(call->inverse && call->real)) {
        return WRONG_CALL("--length needs both --inverse and --real");
    }
    if (call->axis_count == 0) {
        call->axes[call->axis_count++] = -1;
    }
    npy_reader input;
    const bool ok = npy_open(line->arguments[0], &input) &&
                    transform_file(&input, &settings, line->arguments[1]);
    npy_close(&input);
    return ok ? STATUS_OK : STATUS_FAILED;
}

static bool parse_axes(const char *text, numpy_call *call)
{
    call->axis_count = 0;
    for (const char *next = text; call->axis_count < NPY_MAX_RANK;) {
        char *end = NULL;
        errno = 0;
        call->axes[call->axis_count++] = strtol(next, &end, 10);
        if (end == next || errno != 0 || (*end != ',' && *end != '\0')) {
            break;
        }
        if (*end == '\0') {
            return true;
        }
        next = end + 1;
    }
    return FAIL("--axes needs axis numbers between commas, such as 0,2 or -2,-1, not '%s'", text);
}

static bool parse_norm(const char *text, tunefft_norm *norm)
{
    static const char *const names[] = {[TUNEFFT_NORM_BACKWARD] = "backward",
                                        [TUNEFFT_NORM_FORWARD] = "forward",
                                        [TUNEFFT_NORM_ORTHO] = "ortho",
                                        NULL};
    int index = 0;
    const bool ok = option_choice("--norm", text, names, &index);
    *norm = (tunefft_norm)index;
    return ok;
}

static bool take_option(int option, const char *value, void *data)
{
    run_settings *settings = data;
    numpy_call *call = &settings->call;
    switch (option) {
    case 'e':
        settings->recipe = value;
        return true;
    case 'a':
        return parse_axes(value, call);
    case 'l':
        return option_count("--length", value, INT64_MAX, &call->length);
    case 'n':
        return parse_norm(value, &call->norm);
    case 'i':
        call->inverse = true;
        return true;
    default:
        call->real = true;
        return true;
    }
}

static const struct option options[] = {COMMON_OPTIONS,
                                        {"axes", required_argument, NULL, 'a'},
                                        {"inverse", no_argument, NULL, 'i'},
                                        {"length", required_argument, NULL, 'l'},
                                        {"norm", required_argument, NULL, 'n'},
                                        {"real", no_argument, NULL, 'r'},
                                        {"recipe", required_argument, NULL, 'e'},
                                        {0}};

const command run_command = {
    .name = "run",
    .summary = "transform the array of a .npy file",
    .usage = "[OPTION...] IN.npy OUT.npy",
    .help =
        "Writes what numpy.fft.fftn, ifftn, rfftn or irfftn gives. Arrays of f16 and f32 are\n"
        "transformed in f32, and all others in f64.\n\n"
        "  --inverse         the inverse transform\n"
        "  --real            from real numbers to half a spectrum, or back with --inverse\n"
        "  --axes 0,2        the axes to transform (default: -1); --real halves the last named\n"
        "  --length N        that axis's length after --inverse --real (default: 2 (bins - 1))\n"
        "  --norm NORM       backward (the default), forward or ortho\n"
        "  --recipe TEXT     use exactly this recipe\n",
    .options = options,
    .take_option = take_option,
    .settings_bytes = sizeof(run_settings),
    .run = run};
