/* Functions of a library that a worker loads for itself. */
#include "loader.h"

#include "system.h"

#include <stdio.h>

row_status find_function(void *library, const char *name, void *function)
{
    return tf_find_function(library, name, function) ? ROW_OK
                                                     : note(ROW_FAILED, "%s", library_error());
}

bool is_dropin(void *library)
{
    void (*version)(void) = NULL;
    return tf_find_function(library, "tunefft_version", &version);
}

row_status load_dropin(const char *file, void **library)
{
    char program[PATH_BYTES] = "";
    char path[2 * PATH_BYTES];
    if (!program_path(program)) {
        return note(ROW_FAILED, "cannot tell where this program is");
    }
    snprintf(path, sizeof path, "%.*s../lib/%s", (int)path_folder_length(program), program, file);
    *library = library_load(path);
    if (!*library) {
        return note(ROW_FAILED, "cannot load the drop-in: %s", library_error());
    }
    return is_dropin(*library) ? ROW_OK : note(ROW_FAILED, "%s is not tunefft's drop-in", path);
}
