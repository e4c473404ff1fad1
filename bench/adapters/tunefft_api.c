/* Puts another build of tunefft in the place of the program's own. */
#include "tunefft_api.h"

#include "loader.h"
#include "system.h"

#define LINKED(name) .name = tunefft_##name,
tunefft_api tunefft = {TUNEFFT_FUNCTIONS(LINKED)};

row_status load_other_tunefft(const char *path)
{
    void *library = library_load_apart(path);
    if (!library) {
        return note(ROW_FAILED, "%s", library_error());
    }
#define FIND(name) TRY(find_function(library, "tunefft_" #name, &tunefft.name));
    TUNEFFT_FUNCTIONS(FIND)
    return ROW_OK;
}
