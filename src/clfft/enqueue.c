/* clfftEnqueueTransform(). */
#include "bake.h"
#include "checks.h"
#include "problem.h"
#include "registry.h"
#include "status.h"

typedef struct call {
    clfftDirection direction;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    const cl_mem *inputs;
    const cl_mem *outputs;
    cl_mem temp;
} call;

static clfftStatus bake_if_needed(plan *opened, cl_command_queue queue)
{
    const baked *made = &opened->made;
    cl_device_id device = NULL;
    TRY(device_of_queue(opened, queue, &device));
    return made->context && made->device != device && !made->device_is_a_guess
               ? CLFFT_DEVICE_MISMATCH
               : bake(opened, device);
}

/* clFFT does not check the size of a temp buffer, and a program may have sized it for clFFT. In
 * place of one that is too small, tunefft lends its own. */
static clfftStatus choose_scratch(cl_mem temp, const tunefft_plan *transform, way going,
                                  cl_mem *scratch)
{
    const size_t needed_bytes = temp ? scratch_bytes_of(transform, going) : 0;
    size_t bytes = 0;
    if (needed_bytes > 0) {
        TRY(clGetMemObjectInfo(temp, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
        *scratch = bytes >= needed_bytes ? temp : NULL;
    }
    return CLFFT_SUCCESS;
}

static clfftStatus enqueue(plan *opened, const call *asked)
{
    const settings *wanted = &opened->wanted;
    way going = way_of_layouts(wanted);
    TRY(is_real(wanted) ? CLFFT_SUCCESS : read_direction(asked->direction, &going));
    TRY(bake_if_needed(opened, asked->queue));

    const cl_mem *inputs = asked->inputs;
    const cl_mem *outputs = wanted->location == CLFFT_INPLACE ? inputs : asked->outputs;
    if (!inputs || !outputs || !inputs[0] || !outputs[0]) {
        return CLFFT_INVALID_MEM_OBJECT;
    }
    const bool in_place = inputs[0] == outputs[0];
    if (in_place && has_one_planar_side(wanted)) {
        return CLFFT_INVALID_ARG_VALUE;
    }
    tunefft_enqueue_options options = {
        .struct_size = sizeof options,
        .input_imag = is_planar(wanted->layouts[INPUT]) ? inputs[1] : NULL,
        .output_imag = is_planar(wanted->layouts[OUTPUT]) ? outputs[1] : NULL,
        .load_data = opened->callbacks[INPUT].data,
        .store_data = opened->callbacks[OUTPUT].data};
    tunefft_plan *transform = NULL;
    TRY(bake_transform(opened, in_place, going, &transform));
    TRY(choose_scratch(asked->temp, transform, going, &options.scratch));
    return translate_status(tunefft_enqueue(transform, direction_of(going), asked->queue, inputs[0],
                                            outputs[0], &options, asked->wait_count,
                                            asked->wait_list, asked->event),
                            CLFFT_INVALID_MEM_OBJECT);
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction,
                                  cl_uint queue_count, cl_command_queue *queues, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event, cl_mem *inputs,
                                  cl_mem *outputs, cl_mem temp)
{
    if (queue_count > 1) {
        return CLFFT_NOTIMPLEMENTED;
    }
    if (queue_count == 0 || !queues) {
        return CLFFT_INVALID_COMMAND_QUEUE;
    }
    if (wait_count > 0 && !wait_list) {
        return CLFFT_INVALID_EVENT_WAIT_LIST;
    }
    const call asked = {direction, queues[0], wait_count, wait_list, event, inputs, outputs, temp};
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    return registry_close(opened, enqueue(opened, &asked));
}
