/* Finds the functions of FFTW itself. Nothing is remembered, since it may be unloaded again. */
#include "original.h"

#include "base/os.h"
#include "messages.h"

#include <stdio.h>
#include <string.h>

tfw_function tfw_find_original(tunefft_precision precision, const char *name)
{
    static const char *const libraries[2][4] = {
        {"libfftw3.so.3", "libfftw3_threads.so.3", "libfftw3_omp.so.3"},
        {"libfftw3f.so.3", "libfftw3f_threads.so.3", "libfftw3f_omp.so.3"}};
    const bool is_single = precision == TUNEFFT_F32;
    char symbol[64];
    snprintf(symbol, sizeof symbol, "fftw%s_%s", is_single ? "f" : "", name);
    void *found = tf_find_displaced(symbol, libraries[is_single]);
    tfw_function function = NULL;
    memcpy(&function, &found, sizeof function);
    return function;
}

tfw_function tfw_need_original(tunefft_precision precision, const char *name)
{
    const tfw_function function = tfw_find_original(precision, name);
    if (!function) {
        tfw_die("%s: this is not a plan, or it has been destroyed", name);
    }
    return function;
}
