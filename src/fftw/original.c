/* Finds the functions of FFTW itself. Nothing is remembered, since it may be unloaded again. */
#define _GNU_SOURCE /* For RTLD_NEXT and RTLD_NOLOAD. */
#define _DARWIN_C_SOURCE
#include "original.h"

#include "messages.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* RTLD_NEXT does not see what came with a plug-in, such as a module of Python. */
static void *find_in_plugins(const char *letter, const char *symbol)
{
    static const char *const parts[] = {"", "_threads", "_omp"};
    void *found = NULL;
    for (size_t i = 0; !found && i < sizeof parts / sizeof *parts; i++) {
        char file[64];
        snprintf(file, sizeof file, "libfftw3%s%s.so.3", letter, parts[i]);
        void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            found = dlsym(library, symbol);
            dlclose(library);
        }
    }
    return found;
}

tfw_function tfw_find_original(tunefft_precision precision, const char *name)
{
    const char *letter = precision == TUNEFFT_F32 ? "f" : "";
    char symbol[64];
    snprintf(symbol, sizeof symbol, "fftw%s_%s", letter, name);
    void *found = dlsym(RTLD_NEXT, symbol);
    if (!found) {
        found = find_in_plugins(letter, symbol);
        dlerror(); /* The program must not take our misses for its own. */
    }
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
