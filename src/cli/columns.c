/* Prints tab-separated text with its columns aligned. */
#include "columns.h"

#include "report.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 16 }; /* Any further ones share the width of the last. */

typedef struct cell {
    const char *text;
    int length;
    size_t column;
    bool ends_row;
} cell;

/* Steps to the cell after `current`, which starts as {text, .length = -1, .ends_row = true}. */
static bool next_cell(cell *current)
{
    if (current->length >= 0) {
        current->text += current->length;
        current->text += *current->text != '\0';
    }
    if (current->ends_row) {
        current->column = 0;
    } else if (current->column + 1 < MAX_COLUMNS) {
        current->column++;
    }
    current->length = (int)strcspn(current->text, "\t\n");
    current->ends_row = current->text[current->length] != '\t';
    return *current->text != '\0';
}

static bool is_whole_line(const cell *current)
{
    return current->column == 0 && current->ends_row;
}

void columns_print(const char *text, const char *alignment)
{
    const cell start = {.text = text, .length = -1, .ends_row = true};
    int widths[MAX_COLUMNS] = {0};
    for (cell next = start; next_cell(&next);) {
        if (!is_whole_line(&next) && next.length > widths[next.column]) {
            widths[next.column] = next.length;
        }
    }
    for (cell next = start; next_cell(&next);) {
        int width = next.ends_row ? 0 : -widths[next.column];
        if (next.column < strlen(alignment) && alignment[next.column] == 'r' &&
            !is_whole_line(&next)) {
            width = widths[next.column];
        }
        printf("%*.*s%s", width, next.length, next.text, next.ends_row ? "\n" : "  ");
    }
}

void columns_print_from(void (*write)(tf_text *rows, const void *data), const void *data,
                        const char *alignment)
{
    tf_text rows = {0};
    write(&rows, data);
    char *text = NULL;
    if (tf_text_finish(&rows, &text) != TUNEFFT_OK) {
        report_error("the host is out of memory");
        exit(STATUS_FAILED);
    }
    columns_print(text, alignment);
    free(text);
}
