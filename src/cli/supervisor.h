/* Tunes problems without touching OpenCL itself. One searching process times the candidates, and a
 * pool of builders compiles them; whichever crashes or hangs costs one candidate and is replaced.
 */
#ifndef TF_CLI_SUPERVISOR_H
#define TF_CLI_SUPERVISOR_H

#include "suite.h"
#include "tune_log.h"

/* Goes on after a problem that fails. False if one did or was not stored, or after Ctrl-C. No
 * process is left when it returns. */
bool supervisor_tune(const search_settings *settings, const suite *problems, tune_log *log);

#endif
