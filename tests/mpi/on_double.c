/* What an MPI program needs to run on the double of CUDA's and HIP's drivers. */
#include "on_double.h"

#include "known_faults/disguise.h"

#include <stdio.h>
#include <stdlib.h>

void double_fail(const char *text)
{
    fprintf(stderr, "the double needs %s, after: %s\n", text, driver.log);
    _Exit(EXIT_FAILURE);
}

bool double_take_over(bool is_hip)
{
    if (!double_can_run()) {
        return false;
    }
    double_reset();
    disguise_put_on(
        &(disguise){.platform = is_hip ? "AMD Accelerated Parallel Processing" : "NVIDIA CUDA"});
    return true;
}
