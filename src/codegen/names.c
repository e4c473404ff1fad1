/* Keeps names apart: those of one pass from another's in a chain, and all of ours from the user's.
 * Both rest on one rule of kernels/: a function is defined on a line that starts with INLINE. */
#include "codegen/emit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* OpenCL C's own words, without the widths of vectors. */
static const char keywords[] =
    " bool break case char const constant continue default do double else enum false float for "
    "global"
    " half if inline int kernel local long private restrict return short signed size_t sizeof "
    "static"
    " struct switch true typedef uchar uint ulong union unsigned ushort void volatile while ";

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && (strchr(letters, text[length]) || strchr("0123456789_", text[length]))) {
        length++;
    }
    return length;
}

/* Moves `*text` to the name of the next function, and returns its length, or 0 at the end. Names
 * that a macro makes are left out. */
static int next_function(const char **text)
{
    for (const char *line = strstr(*text, "\nINLINE "); line;
         line = strstr(line + 1, "\nINLINE ")) {
        const char *end = strchr(line, '(');
        for (*text = end; word_length(*text - 1) > 0;) {
            --*text;
        }
        if (**text >= 'a') {
            return (int)(end - *text);
        }
    }
    return 0;
}

void tf_number_functions(tf_source *source, const char *file, int number)
{
    const char *name = tf_kernel_file(file);
    for (int length = next_function(&name); length > 0; length = next_function(&name)) {
        tf_text_add(tf_define(source, "%.*s", length, name), "%.*s_of_%d", length, name, number);
    }
}

static bool is_listed(const char *list, const char *word, size_t length)
{
    char spaced[80];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return strstr(list, spaced) != NULL;
}

/* Besides its keywords, the language has the components of vectors, the CLK_ constants, and each
 * function that we call without defining it. The vload and vstore ones are also pasted together. */
static bool is_ours(const char *word, size_t length, char previous, const char *functions)
{
    const char *rest = word;
    const size_t before_digits = strcspn(word, "0123456789");
    const bool is_component = previous == '.' && strspn(word, "xyzw") >= length;
    const bool is_call = *word >= 'a' && word[length] == '(' && !tf_skip(&rest, "tf_");
    return strchr(letters, *word) && !is_component &&
           !(is_call && !is_listed(functions, word, length)) &&
           !is_listed(keywords, word, before_digits < length ? before_digits : length) &&
           !tf_skip(&rest, "CLK_") && !tf_skip(&rest, "vload") && !tf_skip(&rest, "vstore") &&
           !tf_skip(&rest, "tunefft_");
}

/* The length of what starts here and is to be left out. */
static size_t dropped_length(const char *text, bool starts_line)
{
    const char *cursor = text;
    if (tf_skip(&cursor, "/*")) {
        return (size_t)(strstr(cursor, "*/") + 2 - text);
    }
    return starts_line && tf_skip(&cursor, "#line") ? strcspn(text, "\n") + 1 : 0;
}

/* The length of what starts here and is to be copied as it is, or 0 at a word. */
static size_t kept_length(const char *text, bool starts_line)
{
    const char *cursor = text;
    if (starts_line && tf_skip(&cursor, "#")) {
        return tf_skip(&cursor, "pragma") ? strcspn(text, "\n") : 1 + word_length(cursor);
    }
    if (*text == '"') {
        return strcspn(text + 1, "\"") + 2;
    }
    if (*text == ' ') {
        return strspn(text, " ");
    }
    return word_length(text) == 0;
}

/* Pasted names come out right too, since the piece that kernels/ pastes on always starts with a
 * digit or an underscore, and those are left alone. */
void tf_emit_with_prefix(tf_text *text, tf_source *ours, const char *prefix)
{
    tf_text functions = {0};
    tf_text_add(&functions, " ");
    const char *at = ours->text.failed ? "" : ours->text.data;
    for (const char *name = at; next_function(&name) > 0;) {
        tf_text_add(&functions, "%.*s ", (int)word_length(name), name);
    }
    text->failed = text->failed || ours->text.failed || ours->undo.failed || functions.failed;
    for (char previous = '\n'; !text->failed && *at; previous = at[-1]) {
        const size_t dropped = dropped_length(at, previous == '\n');
        const size_t kept = dropped ? 0 : kept_length(at, previous == '\n');
        const size_t length = kept || dropped ? kept : word_length(at);
        const bool is_own = !kept && !dropped && is_ours(at, length, previous, functions.data);
        tf_text_add(text, "%s%.*s", is_own ? prefix : "", (int)length, at);
        at += dropped + length;
    }
    tf_text_add(text, "\n");
    free(functions.data);
    free(ours->text.data);
    free(ours->undo.data);
}
