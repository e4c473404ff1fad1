/* What each precision knows. If the program has loaded FFTW, that gets and gives its own wisdom as
 * ever, for the plans that it still makes. */
#include "wisdom.h"

#include "effort.h"
#include "foreign_wisdom.h"
#include "original.h"
#include "stand_in.h"
#include "tunefft_tuning.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char first_line[] = "# tunefft wisdom\n";
static const char planned[] = "# planned ";

typedef struct entry {
    uint64_t fingerprint;
    int rigor;
} entry;

typedef struct memory {
    entry *entries;
    size_t count;
    char *foreign;
} memory;

/* Guarded by the same lock as FFTW's planner. */
static memory memories[2];

static entry *find(const memory *known, uint64_t fingerprint)
{
    for (size_t i = 0; i < known->count; i++) {
        if (known->entries[i].fingerprint == fingerprint) {
            return &known->entries[i];
        }
    }
    return NULL;
}

void tfw_wisdom_note(tunefft_precision precision, uint64_t fingerprint, int rigor)
{
    memory *known = &memories[precision];
    tfw_lock_original();
    entry *found = find(known, fingerprint);
    entry *grown = found ? NULL : realloc(known->entries, (known->count + 1) * sizeof *grown);
    if (grown) {
        known->entries = grown;
        grown[known->count++] = (entry){fingerprint, rigor};
    } else if (found && found->rigor < rigor) {
        found->rigor = rigor;
    }
    tfw_unlock_original();
}

bool tfw_wisdom_covers(tunefft_precision precision, uint64_t fingerprint, int rigor)
{
    const memory *known = &memories[precision];
    tfw_lock_original();
    const entry *found = find(known, fingerprint);
    const bool covers = (found && found->rigor >= rigor) || tfw_foreign_has_entries(known->foreign);
    tfw_unlock_original();
    return covers;
}

void tfw_wisdom_forget(tunefft_precision precision)
{
    const tfw_function forget = tfw_find_original(precision, "forget_wisdom");
    memory *known = &memories[precision];
    tfw_lock_original();
    if (forget) {
        forget();
    }
    free(known->entries);
    free(known->foreign);
    *known = (memory){0};
    tfw_unlock_original();
}

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* A list of another precision is passed over. */
static void import_foreign(tunefft_precision precision, const char *list, size_t length)
{
    const char *tag = strstr(list, precision == TUNEFFT_F32 ? " fftwf_wisdom" : " fftw_wisdom");
    if (!tag || tag >= list + length) {
        return;
    }
    const tfw_function import = tfw_find_original(precision, "import_wisdom_from_string");
    tfw_lock_original();
    if (import) {
        ((int (*)(const char *))import)(list);
    }
    tfw_foreign_merge(&memories[precision].foreign, list, length);
    tfw_unlock_original();
}

static bool import_ours(tunefft_precision precision, const char *text)
{
    const char *end = strstr(text, TFW_WISDOM_END);
    if (!end) {
        return false;
    }
    const char *table = text + strlen(first_line);
    while (strncmp(table, planned, strlen(planned)) == 0) {
        char *rest = NULL;
        const uint64_t fingerprint = strtoull(table + strlen(planned), &rest, 16);
        if (rest[0] != ' ' || rest[1] < '0' || rest[1] >= '0' + TFW_RIGOR_COUNT ||
            rest[2] != '\n') {
            return false;
        }
        tfw_wisdom_note(precision, fingerprint, rest[1] - '0');
        table = rest + 3;
    }
    /* A store that cannot be written is no fault of the text. */
    return table >= end ||
           tunefft_store_import(table, (size_t)(end - table), NULL) != TUNEFFT_ERROR_ARGUMENT;
}

bool tfw_wisdom_import(tunefft_precision precision, const char *text)
{
    bool has_foreign = false;
    text = skip_space(text);
    for (size_t length = tfw_foreign_length(text); length; length = tfw_foreign_length(text)) {
        import_foreign(precision, text, length);
        has_foreign = true;
        text = skip_space(text + length);
    }
    return strncmp(text, first_line, strlen(first_line)) == 0 ? import_ours(precision, text)
                                                              : has_foreign;
}

static void merge_text(char **list, const char *text)
{
    const size_t length = text ? tfw_foreign_length(skip_space(text)) : 0;
    if (length > 0) {
        tfw_foreign_merge(list, skip_space(text), length);
    }
}

static void write_memory(FILE *stream, tunefft_precision precision, const char *replaced)
{
    const tfw_function export = tfw_find_original(precision, "export_wisdom_to_string");
    const memory *known = &memories[precision];
    char *list = NULL;
    tfw_lock_original();
    char *live = export ? ((char *(*)(void)) export)() : NULL;
    merge_text(&list, replaced);
    merge_text(&list, known->foreign);
    merge_text(&list, live);
    fprintf(stream, "%s%s%s", list ? list : "", list ? "\n" : "", first_line);
    for (size_t i = 0; i < known->count; i++) {
        fprintf(stream, "%s%016" PRIx64 " %d\n", planned, known->entries[i].fingerprint,
                known->entries[i].rigor);
    }
    tfw_unlock_original();
    free(live);
    free(list);
}

char *tfw_wisdom_export(tunefft_precision precision, const char *replaced)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) {
        return NULL;
    }
    write_memory(stream, precision, replaced);
    char *table = NULL;
    if (tunefft_store_export(&table) == TUNEFFT_OK) {
        fputs(table, stream);
        free(table);
    }
    fputs(TFW_WISDOM_END, stream);
    const bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
