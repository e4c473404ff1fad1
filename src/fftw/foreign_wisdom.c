/* The wisdom of FFTW itself. */
#include "foreign_wisdom.h"

#include <stdlib.h>
#include <string.h>

size_t tfw_foreign_length(const char *text)
{
    if (strncmp(text, "(fftw", strlen("(fftw")) != 0) {
        return 0;
    }
    size_t depth = 0;
    for (size_t i = 0; text[i]; i++) {
        depth += text[i] == '(';
        if (text[i] == ')' && --depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

bool tfw_foreign_has_entries(const char *list)
{
    return list && strchr(list + 1, '(');
}

/* `merged` has room, and lacks its closing parenthesis. */
static void add_entries(char *merged, char *list)
{
    size_t used = strlen(merged);
    char *rest = NULL;
    for (char *line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (!strstr(merged, line)) {
            const size_t length = strlen(line);
            memcpy(merged + used, line, length + 1);
            memcpy(merged + used + length, "\n", 2);
            used += length + 1;
        }
    }
    memcpy(merged + used, ")", 2);
}

void tfw_foreign_merge(char **kept, const char *list, size_t length)
{
    char *copy = strndup(list, length);
    if (!copy) {
        return;
    }
    if (!tfw_foreign_has_entries(*kept)) {
        free(*kept);
        *kept = copy;
        return;
    }
    const size_t kept_length = strlen(*kept);
    char *merged = strncmp(*kept, copy, strcspn(copy, "\n") + 1) == 0
                       ? realloc(*kept, kept_length + length + 2)
                       : NULL;
    if (merged) {
        merged[kept_length - 1] = '\0';
        copy[length - 1] = '\0';
        add_entries(merged, copy);
        *kept = merged;
    }
    free(copy);
}
