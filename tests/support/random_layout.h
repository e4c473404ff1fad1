/* The part of the random generator that decides where a case's elements lie. */
#ifndef TESTS_SUPPORT_RANDOM_LAYOUT_H
#define TESTS_SUPPORT_RANDOM_LAYOUT_H

#include "support/case.h"
#include "support/random.h"

/* The numbers below `count`, shuffled or not. */
void draw_order(random_stream *stream, uint32_t count, bool shuffled, uint32_t *order);

/* The strides, distances and formats of a case that has its kind, shape and placement. */
void draw_layouts(random_stream *stream, transform_case *test);

#endif
