/* Loads the real clFFT or our drop-in. */
#include "clfft_api.h"

#include "loader.h"

static row_status find_all(void *library, clfft_api *api)
{
#define FIND(name) TRY(find_function(library, "clfft" #name, &api->name));
    CLFFT_FUNCTIONS(FIND)
    return ROW_OK;
}

row_status clfft_load_real(clfft_api *api)
{
    void *library = library_load(CLFFT_FILE);
    if (!library) {
        library = library_load(CLFFT_PATH);
    }
    if (!library) {
        return note(ROW_FAILED, "cannot load " CLFFT_FILE ": %s", library_error());
    }
    if (is_dropin(library)) {
        return note(ROW_FAILED,
                    "the " CLFFT_FILE " that was found is tunefft's drop-in: take it out "
                    "of LD_LIBRARY_PATH and LD_PRELOAD");
    }
    return find_all(library, api);
}

row_status clfft_load_dropin(clfft_api *api)
{
    void *library = NULL;
    TRY(load_dropin("clfft/" CLFFT_FILE, &library));
    return find_all(library, api);
}
