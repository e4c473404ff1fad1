/* The public functions that manage the tuning store. */
#include "tunefft_tuning.h"

#include "base/paths.h"
#include "tuner/store/transfer.h"

#include <stdlib.h>

tunefft_status tunefft_store_export(char **table)
{
    TF_REQUIRE(table);
    *table = NULL;
    char *path = NULL;
    TF_TRY(tf_tuning_path(&path));
    const tunefft_status status = tf_transfer_export(path, table);
    free(path);
    return status;
}

tunefft_status tunefft_store_import(const char *table, size_t table_bytes, uint64_t *row_count)
{
    uint64_t unwanted_count = 0;
    row_count = row_count ? row_count : &unwanted_count;
    *row_count = 0;
    TF_REQUIRE(table);
    if (table_bytes > TUNEFFT_MAX_IMPORT_BYTES) {
        return TF_REFUSE("the table is larger than the limit of %u MiB",
                         TUNEFFT_MAX_IMPORT_BYTES >> 20U);
    }
    char *path = NULL;
    TF_TRY(tf_tuning_path(&path));
    const tunefft_status status = tf_transfer_import(path, table, table_bytes, row_count);
    free(path);
    return status;
}

tunefft_status tunefft_store_clear(void)
{
    char *path = NULL;
    TF_TRY(tf_tuning_path(&path));
    const tunefft_status status = tf_transfer_clear(path);
    free(path);
    return status;
}
