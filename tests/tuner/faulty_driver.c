/* A fault in the numbers or the build is written into the kernel's source. A hang is a launch that
 * waits for an event of ours, since a real endless loop would keep the device for good. */
#define _GNU_SOURCE
#include "faulty_driver.h"

#include "faults/interpose.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#define TRANSFORM_KERNEL "tunefft_pass"

enum { MAX_FAULTY_PROGRAMS = 64 };

static struct driver_state {
    fault kind;
    char *faulty_source;
    int program_count;
    cl_program programs[MAX_FAULTY_PROGRAMS]; /* Retained, so that no other gets their address. */
    cl_command_queue data_queue; /* Where a search has last filled or checked its buffers. */
    cl_command_queue hung_queue;
    cl_event gate;
    driver_counts counts;
} driver;

void driver_arm(fault kind)
{
    if (!driver.faulty_source) {
        driver.kind = kind;
    }
}

bool driver_has_faulty_kernel(void)
{
    return driver.faulty_source != NULL;
}

driver_counts driver_take_counts(void)
{
    const driver_counts counts = driver.counts;
    driver.counts = (driver_counts){0};
    return counts;
}

void driver_reset(void)
{
    if (driver.gate) {
        clSetUserEventStatus(driver.gate, CL_COMPLETE);
        clFinish(driver.hung_queue);
        clReleaseCommandQueue(driver.hung_queue);
        clReleaseEvent(driver.gate);
    }
    for (int i = 0; i < driver.program_count; i++) {
        clReleaseProgram(driver.programs[i]);
    }
    free(driver.faulty_source);
    driver = (struct driver_state){0};
}

static const char *first_statement(fault kind)
{
    switch (kind) {
    case FAULT_DOES_NOTHING:
        return "return;";
    case FAULT_SKIPS_A_GROUP:
        return "if (get_group_id(0) == 0) return;";
    case FAULT_BUILD:
        return "this is not OpenCL C;";
    default:
        return "";
    }
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    ck_assert_uint_eq(count, 1);
    driver.counts.programs++;
    const char *source = strings[0];
    const char *kernel = strstr(source, TRANSFORM_KERNEL "(");
    if (kernel && driver.kind != FAULT_NONE && !driver.faulty_source) {
        driver.faulty_source = strdup(source);
    }
    if (!kernel || !driver.faulty_source || strcmp(source, driver.faulty_source) != 0) {
        return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    }

    const char *body = strchr(kernel, '{') + 1;
    const char *pieces[] = {source, first_statement(driver.kind), body};
    const size_t piece_lengths[] = {(size_t)(body - source), 0, 0};
    cl_program program =
        REAL(clCreateProgramWithSource)(context, 3, pieces, piece_lengths, errcode_ret);
    ck_assert_int_lt(driver.program_count, MAX_FAULTY_PROGRAMS);
    ck_assert_int_eq(clRetainProgram(program), CL_SUCCESS);
    driver.programs[driver.program_count++] = program;
    return program;
}

static fault fault_of(cl_kernel kernel)
{
    cl_program program = NULL;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    for (int i = 0; i < driver.program_count; i++) {
        if (driver.programs[i] == program) {
            return driver.kind;
        }
    }
    return FAULT_NONE;
}

static bool is_transform(cl_kernel kernel)
{
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strcmp(name, TRANSFORM_KERNEL) == 0;
}

static void hang(cl_command_queue queue)
{
    ck_assert_msg(!driver.gate, "the kernel that hangs was launched again");
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    driver.gate = clCreateUserEvent(context, NULL);
    driver.hung_queue = queue;
    clRetainCommandQueue(queue);
    ck_assert_int_eq(clEnqueueBarrierWithWaitList(queue, 1, &driver.gate, NULL), CL_SUCCESS);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    driver.counts.launches++;
    const fault kind = fault_of(kernel);
    if (kind == FAULT_WORK_GROUP_SIZE || kind == FAULT_RESOURCES) {
        return kind == FAULT_RESOURCES ? CL_OUT_OF_RESOURCES : CL_INVALID_WORK_GROUP_SIZE;
    }
    if (!is_transform(kernel)) {
        driver.data_queue = command_queue;
    }
    /* A kernel is first launched without data, which an endless loop over data gets through. */
    if (kind == FAULT_HANG && command_queue == driver.data_queue) {
        hang(command_queue);
    }
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}
