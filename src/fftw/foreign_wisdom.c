/* The wisdom of FFTW itself. */
#include "foreign_wisdom.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Fewer entries are too often in order by chance. */
enum { TELLING_COUNT = 3 };

/* From an opening parenthesis to its partner, or 0 if it has none. */
static size_t group_length(const char *text)
{
    size_t depth = 0;
    for (size_t i = 0; text[i]; i++) {
        depth += text[i] == '(';
        if (text[i] == ')' && --depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

size_t tfw_foreign_length(const char *text)
{
    return strncmp(text, "(fftw", strlen("(fftw")) == 0 ? group_length(text) : 0;
}

static const char *next_parenthesis(const char *text)
{
    return text + strcspn(text, "()");
}

static size_t head_length(const char *list)
{
    const char *end = next_parenthesis(list + 1);
    while (isspace((unsigned char)end[-1])) {
        end--;
    }
    return (size_t)(end - list);
}

bool tfw_foreign_has_precision(const char *list, tunefft_precision precision)
{
    const char *tag = precision == TUNEFFT_F32 ? " fftwf_wisdom" : " fftw_wisdom";
    const char *after_release = list + 1 + strcspn(list + 1, " ()");
    return strncmp(after_release, tag, strlen(tag)) == 0;
}

/* Whether entries under this head belong in `kept`, which takes the head if it has no entries. */
static bool adopts(tfw_foreign *kept, const char *head, size_t length)
{
    if (kept->entries.count == 0) {
        free(kept->head);
        kept->head = tf_copy_start(head, length);
    }
    return kept->head && strncmp(kept->head, head, length) == 0 && kept->head[length] == '\0';
}

bool tfw_foreign_add_list(tfw_foreign *kept, const char *list)
{
    if (!adopts(kept, list, head_length(list))) {
        return kept->head != NULL;
    }
    bool added = true;
    for (const char *entry = next_parenthesis(list + 1); added && *entry == '(';) {
        const size_t length = group_length(entry);
        added = tfw_set_add(&kept->entries, entry, length);
        entry = next_parenthesis(entry + length);
    }
    return added;
}

bool tfw_foreign_add_kept(tfw_foreign *kept, const tfw_foreign *other)
{
    if (!other->head || !adopts(kept, other->head, strlen(other->head))) {
        return !other->head || kept->head;
    }
    bool added = true;
    for (size_t i = 0; added && i < other->entries.count; i++) {
        const char *entry = other->entries.members[i];
        added = tfw_set_add(&kept->entries, entry, strlen(entry));
    }
    return added;
}

void tfw_foreign_write(tfw_foreign *kept, tf_text *text)
{
    if (!kept->head) {
        return;
    }
    tf_text_add(text, "%s\n", kept->head);
    tfw_set_sort(&kept->entries);
    /* The last entry fills up a short list. FFTW takes a repeated entry as one. */
    const size_t count = kept->entries.count;
    for (size_t i = 0; i < count || (count > 0 && i < TELLING_COUNT); i++) {
        tf_text_add(text, "  %s\n", kept->entries.members[i < count ? i : count - 1]);
    }
    tf_text_add(text, ")\n");
}

bool tfw_foreign_looks_rewritten(const char *list)
{
    const char *previous = "";
    size_t count = 0;
    for (const char *entry = next_parenthesis(list + 1); *entry == '('; count++) {
        const size_t length = group_length(entry);
        if (strncmp(previous, entry, length) > 0) {
            return false;
        }
        previous = entry;
        entry = next_parenthesis(entry + length);
    }
    return count == 0 || count >= TELLING_COUNT;
}

void tfw_foreign_clear(tfw_foreign *kept)
{
    free(kept->head);
    tfw_set_clear(&kept->entries);
    *kept = (tfw_foreign){0};
}
