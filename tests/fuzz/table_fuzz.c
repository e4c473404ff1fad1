/* The import of a tuning table into the store under TUNEFFT_HOME, which it clears. A refusal names
 * a line, and what was imported comes out as a table that imports to the same store again. */
#include "fuzz.h"
#include "tunefft_tuning.h"

/* Gives the store as a table, and leaves it empty. */
static char *take_rows(void)
{
    char *table = NULL;
    REQUIRE(tunefft_store_export(&table) == TUNEFFT_OK && tunefft_store_clear() == TUNEFFT_OK);
    return table;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    REQUIRE(getenv("TUNEFFT_HOME"));
    uint64_t row_count = 0;
    const tunefft_status status = tunefft_store_import((const char *)bytes, count, &row_count);
    if (status != TUNEFFT_OK) {
        REQUIRE(status == TUNEFFT_ERROR_ARGUMENT && row_count == 0);
        REQUIRE(strncmp(tunefft_last_error(), "line ", strlen("line ")) == 0);
    } else if (row_count > 0) {
        char *first = take_rows();
        uint64_t distinct_count = 0;
        REQUIRE(tunefft_store_import(first, strlen(first), &distinct_count) == TUNEFFT_OK);
        REQUIRE(distinct_count >= 1 && distinct_count <= row_count);
        char *second = take_rows();
        REQUIRE(strcmp(first, second) == 0);
        free(second);
        free(first);
    }
    return 0;
}
