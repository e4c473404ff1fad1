/* Lines of delimited cells, as spreadsheets read and write them. */
#ifndef TF_BASE_CELLS_H
#define TF_BASE_CELLS_H

#include "tunefft.h"

#include <stdbool.h>
#include <string.h>

struct tf_text;

/* Gives `put` one cell, quoted where RFC 4180 or a spreadsheet's other delimiters ask for it. It is
 * inline because the programs' CSV files use it too, and the library does not export it. */
static inline void tf_cell_escape(const char *cell, bool with_apostrophe,
                                  void (*put)(void *target, const char *bytes, size_t count),
                                  void *target)
{
    const size_t quotes = strpbrk(cell, ",;\t\"\r\n") ? 1 : 0;
    put(target, "\"", quotes);
    put(target, "'", with_apostrophe ? 1 : 0);
    for (; *cell; cell++) {
        put(target, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    }
    put(target, "\"", quotes);
}

/* Appends outside text, which holds no control characters, so that a spreadsheet takes it for text
 * and tf_cell_take() gives it back. */
void tf_cell_write(struct tf_text *text, const char *cell);

/* Decodes the cell at `*cursor` in place, and moves past it and its delimiter. At the end of the
 * line every further cell is "". */
tunefft_status tf_cell_take(char **cursor, char delimiter, const char **cell);

#endif
