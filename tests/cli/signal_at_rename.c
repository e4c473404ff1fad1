/* Preloaded, this raises the signal in TUNEFFT_TEST_SIGNAL just before a finished file would get a
 * name that starts with "out.". */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int rename(const char *from, const char *to)
{
    const char *number = getenv("TUNEFFT_TEST_SIGNAL");
    const char *slash = strrchr(to, '/');
    if (number && strncmp(slash ? slash + 1 : to, "out.", strlen("out.")) == 0) {
        raise((int)strtol(number, NULL, 10));
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
