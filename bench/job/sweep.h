/* The problems of --sweep: a problem's text with a range in place of its length. */
#ifndef TF_BENCH_SWEEP_H
#define TF_BENCH_SWEEP_H

#include "suite.h"

enum { MAX_SWEEP_LENGTHS = 4096 };

/* `text` is [KIND-PRECISION-]FROM:TO[:STEP][-bBATCH][-inplace], where STEP is added to each length,
 * or multiplies it if it starts with 'x'. The suite is named like "sweep-c2c-f32-2-64". A failure
 * is reported, and leaves nothing to release. */
exit_status sweep_load(const char *text, suite *problems);

#endif
