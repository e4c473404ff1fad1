/* Text fields of CSV files. */
#include "csv.h"

#include "../base/cells.h"

/* An apostrophe gets one too, since readers take the first away. */
static bool needs_apostrophe(const char *text)
{
    const char first = text[strspn(text, " ")];
    return first != '\0' && strchr("=+-@'\t\r\n", first);
}

static void put_in_file(void *file, const char *bytes, size_t count)
{
    fwrite(bytes, 1, count, file);
}

void csv_write_text(FILE *file, const char *text)
{
    tf_cell_escape(text, needs_apostrophe(text), put_in_file, file);
}

void csv_write_number(FILE *file, double value, bool is_known)
{
    fputc(',', file);
    if (is_known) {
        fprintf(file, "%.7g", value);
    }
}
