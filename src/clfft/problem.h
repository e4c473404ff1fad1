/* From clFFT's settings to tunefft's problems. */
#ifndef TF_CLFFT_PROBLEM_H
#define TF_CLFFT_PROBLEM_H

#include "plan.h"

/* Drops a complex plan's axes of length 1, and refuses settings that do not go together. */
clfftStatus problem_settle(settings *wanted);

/* Whether one tunefft plan can go both ways. */
bool problem_is_symmetric(const settings *wanted);

tunefft_problem problem_describe(const settings *wanted, bool in_place, way going);

static inline tunefft_direction direction_of(way going)
{
    return going == FORWARD ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
}

#endif
