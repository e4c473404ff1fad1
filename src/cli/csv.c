/* Text fields of CSV files. */
#include "csv.h"

#include <stdbool.h>
#include <string.h>

static bool looks_like_formula(const char *text)
{
    const char first = text[strspn(text, " ")];
    return first != '\0' && strchr("=+-@\t\r\n", first);
}

void csv_write_text(FILE *file, const char *text)
{
    /* Semicolons and tabs separate fields in some spreadsheets. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, looks_like_formula(text) ? "'" : "");
    for (const char *next = text; *next; next++) {
        if (*next == '"') {
            fputc('"', file);
        }
        fputc(*next, file);
    }
    fputs(quote, file);
}
