/* A plan of FFTW itself, which does the work of one of ours where it is faster, or where no
 * device can. It stays inside our plan, and the program never sees it. */
#ifndef TFW_STAND_IN_H
#define TFW_STAND_IN_H

#include "request.h"

typedef struct tfw_stand_in tfw_stand_in;

/* NULL if the program has not loaded FFTW, or FFTW has no plan. The first of a process that has a
 * `why` says it on standard error. */
tfw_stand_in *tfw_stand_in_create(const tfw_request *request, const tfw_arrays *arrays,
                                  unsigned flags, const char *why);
void tfw_stand_in_execute(const tfw_stand_in *stand_in, const tfw_arrays *arrays);
void tfw_stand_in_destroy(tfw_stand_in *stand_in); /* NULL is accepted. */

/* FFTW's planner and wisdom allow one thread at a time, and we promise more. */
void tfw_lock_original(void);
void tfw_unlock_original(void);

#endif
