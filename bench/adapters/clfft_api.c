/* Loads the real clFFT or our drop-in. Only the drop-in brings tunefft's functions with it. */
#include "clfft_api.h"

#include "loader.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SONAME "libclFFT.so.2"

static row_status find_all(void *library, clfft_api *api)
{
#define FIND(name) TRY(find_function(library, "clfft" #name, &api->name));
    CLFFT_FUNCTIONS(FIND)
    return ROW_OK;
}

static bool is_dropin(void *library)
{
    return dlsym(library, "tunefft_version") != NULL;
}

row_status clfft_load_real(clfft_api *api)
{
    void *library = dlopen(SONAME, RTLD_NOW);
    if (!library) {
        library = dlopen(CLFFT_PATH, RTLD_NOW);
    }
    if (!library) {
        return note(ROW_FAILED, "cannot load " SONAME ": %s", dlerror());
    }
    if (is_dropin(library)) {
        return note(ROW_FAILED, "the " SONAME " that was found is tunefft's drop-in: take it out "
                                "of LD_LIBRARY_PATH and LD_PRELOAD");
    }
    return find_all(library, api);
}

row_status clfft_load_dropin(clfft_api *api)
{
    char program[PATH_MAX] = "";
    char path[PATH_MAX + sizeof SONAME + 16];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        return note(ROW_FAILED, "cannot tell where this program is");
    }
    snprintf(path, sizeof path, "%s/../lib/clfft/" SONAME, dirname(program));
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        return note(ROW_FAILED, "cannot load the drop-in: %s", dlerror());
    }
    return is_dropin(library) ? find_all(library, api)
                              : note(ROW_FAILED, "%s is not tunefft's drop-in", path);
}
