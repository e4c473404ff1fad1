/* Fills in verdicts. */
#include "support/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool verdict_fail(verdict *result, const char *format, ...)
{
    if (result->ok) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(result->message, sizeof result->message, format, arguments);
        va_end(arguments);
    }
    result->ok = false;
    return false;
}

bool verdict_take_status(verdict *result, tunefft_status status)
{
    if (status == TUNEFFT_OK) {
        return true;
    }
    result->status = status;
    return verdict_fail(result, "status %d: %s", (int)status, tunefft_last_error());
}

bool verdict_take_error(verdict *result, double error, double bound, uint64_t transform)
{
    if (isnan(error)) {
        result->error_over_bound = INFINITY;
        return verdict_fail(result, "transform %" PRIu64 " holds a NaN: unwritten, or read a gap",
                            transform);
    }
    result->error_over_bound = fmax(result->error_over_bound, error / bound);
    return error <= bound ||
           verdict_fail(result, "transform %" PRIu64 " has the error %.3g, above the bound %.3g",
                        transform, error, bound);
}
