/* Functions of a library that a worker loads for itself. */
#include "loader.h"

#include <dlfcn.h>
#include <string.h>

row_status find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address ? ROW_OK : note(ROW_FAILED, "%s", dlerror());
}
