/* Finds where wisdom ends in a stream. A list of FFTW ends at its parenthesis, unless we exported
 * it and our part follows. Looking for that part costs a character, which only a file that can seek
 * takes back. So in other streams we look only after a list that seems to be ours. */
#include "wisdom_reader.h"

#include "base/os.h"
#include "foreign_wisdom.h"
#include "tunefft_tuning.h"
#include "wisdom.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    int (*read_char)(void *data);
    void *data;
    bool can_seek;
    char *text; /* Always ends in a zero. */
    size_t length;
    size_t room;
} reader;

/* Adds the next character to the text and returns it, or zero at the end. */
static int take(reader *from)
{
    if (from->length + 2 > from->room) {
        char *grown = realloc(from->text, 2 * from->room + 4096);
        if (!grown) {
            return 0;
        }
        from->text = grown;
        from->room = 2 * from->room + 4096;
    }
    const int character = from->length < TUNEFFT_MAX_IMPORT_BYTES ? from->read_char(from->data) : 0;
    const unsigned char taken = character == EOF ? 0 : (unsigned char)character;
    from->text[from->length] = (char)taken;
    from->length += taken != 0;
    from->text[from->length] = '\0';
    return taken;
}

/* Takes space and the character after it. With `one_line`, the first of the next line is the last.
 */
static int take_past_space(reader *from, bool one_line)
{
    int character = take(from);
    while (isspace(character) && !(one_line && character == '\n')) {
        character = take(from);
    }
    return isspace(character) ? take(from) : character;
}

/* The first character of the word was taken already. It stops at the first that differs. */
static bool take_word(reader *from, int first, const char *word)
{
    bool matches = first == *word;
    while (matches && *++word) {
        matches = take(from) == *word;
    }
    return matches;
}

static bool take_rest_of_list(reader *from)
{
    for (size_t depth = 1; depth > 0;) {
        const int character = take(from);
        if (!character) {
            return false;
        }
        depth += character == '(';
        depth -= character == ')';
    }
    return true;
}

static void take_rest_of_ours(reader *from)
{
    const size_t end = strlen(TFW_WISDOM_END);
    while (take(from)) {
        if (from->length >= end && strcmp(from->text + from->length - end, TFW_WISDOM_END) == 0) {
            return;
        }
    }
}

/* Returns the length of the first wisdom. */
static size_t take_wisdom(reader *from)
{
    size_t first_length = 0;
    size_t lists = 0;
    int next = take_past_space(from, false);
    while (lists == 0 || from->can_seek) {
        const size_t start = from->length - 1;
        if (!take_word(from, next, "(fftw") || !take_rest_of_list(from)) {
            break;
        }
        first_length = ++lists == 1 ? from->length : first_length;
        if (!from->can_seek && !tfw_foreign_looks_rewritten(from->text + start)) {
            return first_length;
        }
        next = take_past_space(from, !from->can_seek);
    }
    if (take_word(from, next, TFW_WISDOM_START)) {
        take_rest_of_ours(from);
        first_length = lists <= 1 ? from->length : first_length;
    }
    return first_length;
}

char *tfw_read_wisdom(int (*read_char)(void *data), void *data)
{
    reader from = {.read_char = read_char, .data = data};
    take_wisdom(&from);
    return from.text;
}

static int read_from_file(void *file)
{
    return getc((FILE *)file);
}

char *tfw_read_wisdom_file(FILE *file)
{
    const int64_t start = tf_tell(file);
    reader from = {.read_char = read_from_file, .data = file, .can_seek = start >= 0};
    const size_t length = take_wisdom(&from);
    if (from.can_seek && length > 0) {
        /* A stream of text may have more bytes than characters, so they are read again. */
        tf_seek(file, start);
        for (size_t i = 0; i < length; i++) {
            getc(file);
        }
    }
    return from.text;
}
