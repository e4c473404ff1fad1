/* The values of command-line options. */
#include "options.h"

#include "report.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool option_count(const char *option, const char *text, uint64_t limit, uint64_t *count)
{
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *count < 1 || *count > limit) {
        return FAIL("%s needs a whole number from 1 to %" PRIu64 ", not '%s'", option, limit, text);
    }
    return true;
}

bool option_seconds(const char *option, const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    if (*end || !isfinite(*seconds) || *seconds <= 0) {
        return FAIL("%s needs a number of seconds above 0, such as 2.5, not '%s'", option, text);
    }
    return true;
}

bool option_choice(const char *option, const char *text, const char *const *names, int *index)
{
    char choices[256] = "";
    for (int i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            *index = i;
            return true;
        }
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", i > 0 ? ", " : "", names[i]);
    }
    return FAIL("%s needs one of %s, not '%s'", option, choices, text);
}

bool option_family(const char *option, const char *text, tunefft_family *family)
{
    static const char *const names[] = {"gpu", "cpu", "staged", "general", NULL};
    static const tunefft_family families[] = {TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_CPU,
                                              TUNEFFT_FAMILY_STAGED, TUNEFFT_FAMILY_GENERAL};
    int index = 0;
    if (!option_choice(option, text, names, &index)) {
        return false;
    }
    *family = families[index];
    return true;
}
