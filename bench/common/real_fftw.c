/* FFTW is known by its planner, which it exports for its library of threads and no imitation has.
 * A version string would not do, since programs parse it and so imitations copy it. */
#include "real_fftw.h"

#include "report.h"
#include "system.h"

#include <fftw3.h>
#include <stdlib.h>
#include <string.h>

static const char *const precisions[] = {"", "f", "l"};

/* The file in which a lookup finds the function, or "". */
static const char *file_of(void *scope, const char *precision, const char *function)
{
    char name[64];
    snprintf(name, sizeof name, "fftw%s_%s", precision, function);
    return library_file_of(scope, name);
}

/* NULL, or the file that takes FFTW's place. */
static const char *find_imitation(void *scope, const char *precision)
{
    const char *file = file_of(scope, precision, "execute");
    return strcmp(file, file_of(scope, precision, "the_planner")) == 0 ? NULL : file;
}

static const char *find_linked_imitation(void)
{
    for (size_t i = 0; i < sizeof precisions / sizeof *precisions; i++) {
        const char *file = find_imitation(NULL, precisions[i]);
        if (file) {
            return file;
        }
    }
    /* A library that is linked statically has no file, and only this to go by. */
    return strncmp(fftw_version, "fftw-", strlen("fftw-")) == 0 ? NULL : fftw_version;
}

const char *real_fftw_refusal(void)
{
    static bool is_known;
    static char message[PATH_BYTES];
    const char *imitation = is_known ? NULL : find_linked_imitation();
    is_known = true;
    if (imitation) {
        snprintf(message, sizeof message,
                 "%s has taken FFTW's place: take it out of LD_PRELOAD, or link without it",
                 imitation);
    }
    return *message ? message : NULL;
}

fftw_function real_fftw_find(const char *name, fftw_function linked)
{
    if (!real_fftw_refusal()) {
        return linked;
    }
    const char letter = name[strlen("fftw")];
    const char precision[] = {(char)(letter == '_' ? '\0' : letter), '\0'};
    char file[32];
    snprintf(file, sizeof file, "libfftw3%s_threads.so.3", precision);
    /* A lookup through this handle sees only that library and FFTW, which it needs. */
    void *library = library_load(file);
    fftw_function found = NULL;
    if (!library || find_imitation(library, precision) ||
        !tf_find_function(library, name, &found)) {
        report_error("the reference needs FFTW's own %s, and %s", file, real_fftw_refusal());
        exit(STATUS_FAILED);
    }
    return found;
}
