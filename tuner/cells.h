/* Lines of delimited cells, as spreadsheets read and write them. */
#ifndef TF_TUNER_CELLS_H
#define TF_TUNER_CELLS_H

#include "base/text.h"

/* Appends outside text, which holds no control characters, so that a spreadsheet takes it for text
 * and tf_cell_take() gives it back. */
void tf_cell_write(tf_text *text, const char *cell);

/* Decodes the cell at `*cursor` in place, and moves past it and its delimiter. At the end of the
 * line every further cell is "". */
tunefft_status tf_cell_take(char **cursor, char delimiter, const char **cell);

#endif
