/* Work on the whole of a tuning.db, for all devices. Unlike those of store.h, these calls fail when
 * the file cannot be used. tunefft_tuning.h describes them. */
#ifndef TF_TUNER_TRANSFER_H
#define TF_TUNER_TRANSFER_H

#include "base/status.h"

tunefft_status tf_transfer_export(const char *path, char **table);
tunefft_status tf_transfer_import(const char *path, const char *table, size_t table_bytes,
                                  uint64_t *row_count);
tunefft_status tf_transfer_clear(const char *path);

#endif
