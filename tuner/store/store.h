/* tuning.db: what searches have found out, kept between processes.
 *
 * Trouble with the file is logged and then looks like an empty store, so it never fails a
 * transform. The file is read at the first look-up, and created by the first write. A write that
 * fails says so, and the handle still knows the row. All functions are safe from any thread. */
#ifndef TF_TUNER_STORE_H
#define TF_TUNER_STORE_H

#include "base/log.h"
#include "tunefft_tuning.h"

#include <stdbool.h>

typedef struct tf_store tf_store;

/* Whose rows to read and write. The strings hold no control characters. */
typedef struct tf_store_device {
    const char *vendor;
    const char *name;
    const char *driver;
    const char *family; /* Its shipped table is tuner/tables/FAMILY.tsv, if there is one. */
    /* If neither NULL nor "", rows are written under "NAME (PRODUCT)". Those under the name alone,
     * as release 1.0 wrote them, still serve where there is no other. */
    const char *product;
    /* "CUDA" or "HIP", or NULL for OpenCL. Each has rows of its own, since launches differ in cost.
     * Until it has tuned a problem, it takes OpenCL's winner. */
    const char *interface;
} tf_store_device;

/* Copies its arguments and touches no file. Fails only for lack of memory. */
tunefft_status tf_store_create(const tf_store_device *device, const tf_log *log, tf_store **store);
void tf_store_destroy(tf_store *store);

/* Has the next look-up read the file again, if that has changed. */
void tf_store_refresh(tf_store *store);

/* How far the search behind a winner got. The numbers are part of the file's format. */
typedef enum tf_search_depth {
    TF_SEARCH_INTERRUPTED = 0,
    TF_SEARCH_MEASURED = 1, /* TUNEFFT_MEASURE ran to the end of its candidates or its budget. */
    TF_SEARCH_EXHAUSTED = 2
} tf_search_depth;

enum { TF_RECIPE_TEXT_BYTES = 2048, TF_MAX_BATCH_CLASS = 63 };

/* The best recipe for a canonical problem (its text, without the batch) in one batch class. */
typedef struct tf_winner {
    char recipe[TF_RECIPE_TEXT_BYTES];
    uint64_t time_ns;
    tf_search_depth depth;
    bool is_borrowed; /* It was timed through OpenCL, and is for another interface. */
} tf_winner;

bool tf_store_find_winner(tf_store *store, const char *problem, int batch_class, tf_winner *winner);
bool tf_store_save_winner(tf_store *store, const char *problem, int batch_class,
                          const tf_winner *winner);

/* The same look-up in the shipped table of the device's family. */
bool tf_shipped_find_winner(tf_store *store, const char *problem, int batch_class,
                            tf_winner *winner);

/* A limit of the device that was found by trying it. The only name so far is "local_bytes". */
bool tf_store_find_limit(tf_store *store, const char *name, uint64_t *value);
bool tf_store_save_limit(tf_store *store, const char *name, uint64_t value);

/* Unless `driver` is NULL, the limit must have been found with the same major version. */
bool tf_shipped_find_limit(tf_store *store, const char *name, const char *driver, uint64_t *value);

/* What became of one candidate for a subject, which is a pass or a whole problem. Trials let a
 * search resume, share passes between problems and avoid what failed. They are not exported. */
typedef struct tf_trial_record {
    tunefft_trial_outcome outcome;
    uint64_t time_ns;
    uint32_t fingerprint; /* Of the sources that were compiled: see tuner/records.h. */
} tf_trial_record;

bool tf_store_find_trial(tf_store *store, const char *subject, const char *candidate,
                         tf_trial_record *record);
bool tf_store_save_trial(tf_store *store, const char *subject, const char *candidate,
                         const tf_trial_record *record);

#endif
