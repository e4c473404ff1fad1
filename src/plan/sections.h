/* Passes can share a launch if their work falls into the same independent sections, such as whole
 * transforms or the planes of a volume. A section is a stretch of each pass's slots. */
#ifndef TF_PLAN_SECTIONS_H
#define TF_PLAN_SECTIONS_H

#include "plan/pass.h"

enum { TF_MAX_CHAIN = 3 };

typedef struct tf_sections {
    uint64_t count;                  /* In one entry of the batch. 0 if there are none. */
    uint64_t bytes;                  /* Of one, between the first two passes. */
    int loops[TF_MAX_CHAIN];         /* Of each pass, the one that goes through the sections. */
    uint64_t steps[TF_MAX_CHAIN][2]; /* By pass and tf_end: the scalars to the next, or 0. */
} tf_sections;

/* Finds the smallest sections. It may change the order in which a pass takes its transforms. */
tf_sections tf_find_sections(tf_pass *passes, int count);

/* The slots of pass `index` in this many sections, if each slot has `width` transforms. */
uint64_t tf_section_slots(const tf_pass *passes, const tf_sections *sections, int index,
                          uint64_t width, uint64_t count);

/* The lowest number of sections whose multiples leave no slot with lanes on both sides of the end.
 */
uint64_t tf_section_multiple(const tf_pass *passes, const tf_sections *sections, int count);

#endif
