/* Two layers protect a cell. Double quotes keep delimiters inside it, as in CSV. Within them, a
 * leading apostrophe stops a spreadsheet from running "=1+1" or turning 535.10 into 535.1. */
#include "base/cells.h"

#include "base/text.h"

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static void put_in_text(void *text, const char *bytes, size_t count)
{
    tf_text_add(text, "%.*s", (int)count, bytes);
}

void tf_cell_write(tf_text *text, const char *cell)
{
    tf_cell_escape(cell, !is_letter(*cell), put_in_text, text);
}

/* Moves the text of the quoted cell at `start` to `start`, and sets `*end` to the end of that text.
 * Returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *start, char **end)
{
    *end = start;
    for (char *from = start + 1; *from; from++) {
        if (from[0] == '"' && from[1] != '"') {
            return from + 1;
        }
        from += from[0] == '"';
        *(*end)++ = *from;
    }
    return NULL;
}

tunefft_status tf_cell_take(char **cursor, char delimiter, const char **cell)
{
    char *start = *cursor + strspn(*cursor, " ");
    char *end = start + strcspn(start, (const char[]){delimiter, '\0'});
    char *next = end;
    if (*start == '"') {
        next = unquote(start, &end);
        if (!next) {
            return TF_REFUSE("a quote is not closed");
        }
        next += strspn(next, " ");
        if (*next != delimiter && *next != '\0') {
            return TF_REFUSE("a closing quote is not at the end of its cell");
        }
    }
    *cursor = *next ? next + 1 : next;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    if (strchr(start, '\t')) {
        return TF_REFUSE("a cell holds a tab");
    }
    *cell = *start == '\'' ? start + 1 : start;
    return TUNEFFT_OK;
}
