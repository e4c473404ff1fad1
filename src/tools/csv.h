/* Fields of CSV files. */
#ifndef TF_TOOLS_CSV_H
#define TF_TOOLS_CSV_H

#include <stdbool.h>
#include <stdio.h>

/* Writes one field, quoted where RFC 4180 asks for it. Text that a spreadsheet would run as a
 * formula, as a driver's name or message could be, gets an apostrophe in front. */
void csv_write_text(FILE *file, const char *text);

/* Writes a comma, and then the number if it is known. A 0 in its place would pass for a time. */
void csv_write_number(FILE *file, double value, bool is_known);

#endif
