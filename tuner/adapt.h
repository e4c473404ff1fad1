/* Plans that start on the general kernels, and move to compiled ones once that pays. */
#ifndef TF_TUNER_ADAPT_H
#define TF_TUNER_ADAPT_H

#include "tuner/tuner.h"

typedef struct tf_adaptation tf_adaptation;

/* Like tf_tuner_choose(). `*adaptation` stays NULL if there is nothing left to compile. */
tunefft_status tf_adaptation_begin(tf_tuner *tuner, const tf_request *request,
                                   tf_executable **executable, tunefft_origin *origin,
                                   tf_adaptation **adaptation);

/* Compiles, if the executable has lost enough time by now, and may then give it a successor.
 * Failure only means that it keeps its kernels. `sample` is that of tf_have_same_bits(). */
void tf_adapt(tf_adaptation *adaptation, tf_executable *executable, bool is_due,
              const tf_sample *sample);

void tf_adaptation_destroy(tf_adaptation *adaptation);

#endif
