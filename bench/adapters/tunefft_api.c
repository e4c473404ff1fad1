/* Puts another build of tunefft in the place of the program's own. */
#include "tunefft_api.h"

#include "loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#define LINKED(name) .name = tunefft_##name,
tunefft_api tunefft = {TUNEFFT_FUNCTIONS(LINKED)};

row_status load_other_tunefft(const char *path)
{
    /* A name with no folder would be searched for, and could turn out to be our own library.
     * Without the deep binding, the other build's calls to itself would come to this one. */
    char full_path[PATH_MAX];
    if (!realpath(path, full_path)) {
        return note(ROW_FAILED, "cannot find %s", path);
    }
    void *library = dlopen(full_path, RTLD_NOW | RTLD_DEEPBIND);
    if (!library) {
        return note(ROW_FAILED, "%s", dlerror());
    }
#define FIND(name) TRY(find_function(library, "tunefft_" #name, &tunefft.name));
    TUNEFFT_FUNCTIONS(FIND)
    return ROW_OK;
}
