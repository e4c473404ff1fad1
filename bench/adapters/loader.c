/* Functions of a library that a worker loads for itself. */
#include "loader.h"

#include <dlfcn.h>
#include <string.h>

/* ISO C has no cast from an object pointer to a function pointer. */
row_status find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address ? ROW_OK : note(ROW_FAILED, "%s", dlerror());
}
