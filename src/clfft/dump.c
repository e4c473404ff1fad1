/* Writes the kernels of a plan into the current folder, for whoever debugs a callback. */
#include "dump.h"

#include "problem.h"

#include <stdio.h>

static atomic_bool is_enabled;

void dump_enable(bool enabled)
{
    is_enabled = enabled;
}

static clfftStatus write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    if (!file) {
        return CLFFT_FILE_CREATE_FAILURE;
    }
    const bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written ? CLFFT_SUCCESS : CLFFT_FILE_CREATE_FAILURE;
}

clfftStatus dump_kernels(clfftPlanHandle handle, const tunefft_plan *transform, way going)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    if (!is_enabled || tunefft_plan_get_info(transform, direction_of(going), &info)) {
        return CLFFT_SUCCESS;
    }
    for (unsigned index = 0; index < info.pass_count; index++) {
        tunefft_pass_info pass = {.struct_size = sizeof pass};
        char name[80];
        snprintf(name, sizeof name, "clfft.kernel.%zu.%s.%u.cl", handle,
                 going == FORWARD ? "forward" : "backward", index);
        TRY(tunefft_plan_get_pass_info(transform, direction_of(going), index, &pass)
                ? CLFFT_BUGCHECK
                : write_file(name, pass.source));
    }
    return CLFFT_SUCCESS;
}
