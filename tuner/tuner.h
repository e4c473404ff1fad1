/* The tuner decides which recipe a plan gets: by look-up, by the cost model, or by a search. */
#ifndef TF_TUNER_TUNER_H
#define TF_TUNER_TUNER_H

#include "runtime/executable.h"
#include "tuner/store/store.h"

#include <stdatomic.h>

typedef struct tf_tuner {
    tf_runtime *runtime;
    tf_store *store;
    atomic_uint probed_local_bytes; /* For when the store cannot be written. */
} tf_tuner;

tunefft_status tf_tuner_open(tf_runtime *runtime, tf_tuner *tuner);
void tf_tuner_close(tf_tuner *tuner);

/* The device's facts, with the limits that have been found by trying them. */
tf_facts tf_tuner_facts(tf_tuner *tuner);

/* Finds those limits, unless that has been done on this machine. */
void tf_tuner_probe(tf_tuner *tuner);
tunefft_status tf_try_local_bytes(const tf_runtime *runtime, uint32_t bytes);

/* Fails unless a small transform of two passes comes out right. */
tunefft_status tf_prove_runtime(const tf_runtime *runtime);

/* What a run needs that its problem does not tell. */
typedef struct tf_sample {
    uint64_t input_bytes; /* Behind a callback. */
    uint64_t filter_bytes;
    tf_memory callback_data;
} tf_sample;

/* Finds out by running them whether two executables of one problem round in the same way. */
tunefft_status tf_have_same_bits(tf_executable *a, tf_executable *b, const tf_sample *sample,
                                 bool *is_same);

/* Builds the best recipe that is known without timing anything, or a safer one if that fails. */
tunefft_status tf_tuner_choose(tf_tuner *tuner, const tf_request *request, bool model_only,
                               tf_executable **executable, tunefft_origin *origin);

/* Writes the line of the log that says what a plan has got. */
tunefft_status tf_log_choice(const tf_executable *executable, tunefft_origin origin);

/* See tunefft_tune(). The options have no zeros left that stand for a default. */
tunefft_status tf_tuner_search(tf_tuner *tuner, const tf_request *request,
                               const tunefft_tune_options *options, tunefft_tune_result *result);

/* The same for options that name their own recipes. */
tunefft_status tf_tuner_measure(tf_tuner *tuner, const tf_request *request,
                                const tunefft_tune_options *options, tunefft_tune_result *result);

/* The problem's key in the store, which the caller frees. */
tunefft_status tf_tuner_key(const tf_problem *problem, char **key);

/* The key of the request's winner. A search that was limited to a family or in scratch must not
 * displace the winner of a free one, so its key ends in "~" and its family, or in "~capped". */
tunefft_status tf_tuner_winner_key(const tf_request *request, char **key);

/* How far the searches for this request have got. */
tf_search_depth tf_tuner_depth(tf_tuner *tuner, const tf_request *request);

#endif
