/* Functions of a library that a worker loads for itself. */
#include "loader.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* ISO C has no cast from an object pointer to a function pointer. */
row_status find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address ? ROW_OK : note(ROW_FAILED, "%s", dlerror());
}

bool is_dropin(void *library)
{
    return dlsym(library, "tunefft_version") != NULL;
}

row_status load_dropin(const char *file, void **library)
{
    char program[PATH_MAX] = "";
    char path[2 * PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        return note(ROW_FAILED, "cannot tell where this program is");
    }
    snprintf(path, sizeof path, "%s/../lib/%s", dirname(program), file);
    *library = dlopen(path, RTLD_NOW);
    if (!*library) {
        return note(ROW_FAILED, "cannot load the drop-in: %s", dlerror());
    }
    return is_dropin(*library) ? ROW_OK : note(ROW_FAILED, "%s is not tunefft's drop-in", path);
}
