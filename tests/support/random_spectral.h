/* Draws what lets a transform do less: pruning, columns, and a factor. */
#ifndef TESTS_SUPPORT_RANDOM_SPECTRAL_H
#define TESTS_SUPPORT_RANDOM_SPECTRAL_H

#include "support/case.h"
#include "support/random.h"

/* For a transform that has its shape, and no layout yet. The columns last until the thread's next
 * draw. */
void draw_spectral(random_stream *stream, transform_case *test);

/* Takes back what the layout and the storage that were drawn since then rule out. */
void settle_spectral(transform_case *test);

#endif
