/* Wisdom, as libtunefft_fftw imports it, with the store under TUNEFFT_HOME, which it clears. Text
 * that is refused changes nothing, and an export brings back exactly itself. */
#include "fuzz.h"
#include "tunefft_tuning.h"

#include <fftw3.h>

static char *export_wisdom(void)
{
    char *text = fftw_export_wisdom_to_string();
    REQUIRE(text);
    return text;
}

static void require_export(const char *expected)
{
    char *text = export_wisdom();
    REQUIRE(strcmp(text, expected) == 0);
    free(text);
}

static const char *table_of(const char *wisdom)
{
    const char *table = strstr(wisdom, "# tunefft tuning table");
    REQUIRE(table);
    return table;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    REQUIRE(getenv("TUNEFFT_HOME"));
    char *text = text_of(bytes, count);
    char *before = export_wisdom();
    if (fftw_import_wisdom_from_string(text)) {
        char *after = export_wisdom();
        fftw_forget_wisdom();
        REQUIRE(fftw_import_wisdom_from_string(after));
        require_export(after);
        fftw_forget_wisdom();
        /* Clearing waits for the disk, so it is kept for the inputs that add a row. */
        REQUIRE(strcmp(table_of(after), table_of(before)) == 0 || !tunefft_store_clear());
        free(after);
    } else {
        require_export(before);
    }
    free(before);
    free(text);
    return 0;
}
