/* Text fields of CSV files. */
#include "csv.h"

#include <stdbool.h>
#include <string.h>

/* An apostrophe gets one too, since readers take the first away. */
static bool needs_apostrophe(const char *text)
{
    const char first = text[strspn(text, " ")];
    return first != '\0' && strchr("=+-@'\t\r\n", first);
}

void csv_write_text(FILE *file, const char *text)
{
    /* Semicolons and tabs separate fields in some spreadsheets. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, needs_apostrophe(text) ? "'" : "");
    for (const char *next = text; *next; next++) {
        if (*next == '"') {
            fputc('"', file);
        }
        fputc(*next, file);
    }
    fputs(quote, file);
}
