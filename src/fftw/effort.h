/* From FFTW's planner flags and time limit to an effort and a budget. */
#ifndef TFW_EFFORT_H
#define TFW_EFFORT_H

#include "device.h"
#include "request.h"

/* 0 for FFTW_ESTIMATE, then FFTW_MEASURE, FFTW_PATIENT and FFTW_EXHAUSTIVE. */
enum { TFW_RIGOR_COUNT = 4 };
int tfw_rigor(unsigned flags);

/* Negative for none. */
void tfw_set_time_limit(tunefft_precision precision, double seconds);

tfw_job tfw_planning_job(const tfw_request *request, unsigned flags);

void tfw_set_thread_count(tunefft_precision precision, int count);
int tfw_thread_count(tunefft_precision precision);

/* Whether the trip to the device would take longer than FFTW itself, and the user lets that count.
 */
bool tfw_is_better_in_fftw(const tfw_request *request);

#endif
