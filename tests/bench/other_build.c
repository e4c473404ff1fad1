/* Passes for another build of tunefft: it has a version of its own, and links the real library. */
#include "tunefft.h"

const char *tunefft_version(void)
{
    return "another";
}
