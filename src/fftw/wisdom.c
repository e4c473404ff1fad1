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

static const char planned[] = "# planned ";
static const char *const precision_lines[] = {
    [TUNEFFT_F32] = "# precision f32", [TUNEFFT_F64] = "# precision f64"};

/* A note is a fingerprint in hexadecimal, a space, and the digit of a rigor. */
enum { FINGERPRINT_DIGITS = 16, NOTE_LENGTH = FINGERPRINT_DIGITS + 2 };

typedef struct memory {
    tfw_set notes;
    tfw_foreign foreign;
} memory;

/* Guarded by the same lock as FFTW's planner. */
static memory memories[2];

static void write_note(char note[NOTE_LENGTH + 1], uint64_t fingerprint, int rigor)
{
    snprintf(note, NOTE_LENGTH + 1, "%016" PRIx64 " %c", fingerprint, '0' + rigor);
}

static bool has_note(memory *known, uint64_t fingerprint, int least_rigor)
{
    bool found = false;
    for (int rigor = least_rigor; !found && rigor < TFW_RIGOR_COUNT; rigor++) {
        char note[NOTE_LENGTH + 1];
        write_note(note, fingerprint, rigor);
        found = tfw_set_has(&known->notes, note);
    }
    return found;
}

void tfw_wisdom_note(tunefft_precision precision, uint64_t fingerprint, int rigor)
{
    memory *known = &memories[precision];
    char note[NOTE_LENGTH + 1];
    write_note(note, fingerprint, rigor);
    tfw_lock_original();
    if (!has_note(known, fingerprint, rigor)) {
        tfw_set_add(&known->notes, note, NOTE_LENGTH); /* The plan is good without it. */
    }
    tfw_unlock_original();
}

bool tfw_wisdom_covers(tunefft_precision precision, uint64_t fingerprint, int rigor)
{
    memory *known = &memories[precision];
    tfw_lock_original();
    const bool covers = has_note(known, fingerprint, rigor) || known->foreign.entries.count > 0;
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
    tfw_set_clear(&known->notes);
    tfw_foreign_clear(&known->foreign);
    tfw_unlock_original();
}

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* What follows FFTW's list at the start of the text, or NULL if there is none. */
static const char *after_list(const char *text)
{
    const size_t length = tfw_foreign_length(text);
    return length > 0 ? skip_space(text + length) : NULL;
}

/* The same for a line of these words. Editors add blanks to it, and change its end. */
static const char *after_line(const char *text, const char *words)
{
    if (strncmp(text, words, strlen(words)) != 0) {
        return NULL;
    }
    const char *end = text + strlen(words);
    end += strspn(end, " \t");
    return *end == '\n' || *end == '\r' ? skip_space(end) : NULL;
}

/* The same for a line with a note. */
static const char *after_note(const char *line)
{
    if (strncmp(line, planned, strlen(planned)) != 0) {
        return NULL;
    }
    const char *note = line + strlen(planned);
    const char *rest = note + strspn(note, "0123456789abcdef");
    const bool is_note = rest - note == FINGERPRINT_DIGITS && rest[0] == ' ' && rest[1] >= '0' &&
                         rest[1] < '0' + TFW_RIGOR_COUNT;
    return is_note ? after_line(rest + 2, "") : NULL;
}

static const char *after_notes(const char *text)
{
    while (after_note(text)) {
        text = after_note(text);
    }
    return text;
}

/* Checks our part from the end of its notes on, and adds its table to the store. */
static bool import_table(tunefft_precision precision, const char *rest)
{
    const char *after_precision = after_line(rest, precision_lines[precision]);
    const char *table = after_precision ? after_precision : rest;
    const char *end = strstr(table, TFW_WISDOM_END);
    if (!end || strncmp(table, planned, strlen(planned)) == 0) {
        return false;
    }
    /* A store that cannot be written is no fault of the text. */
    return table == end ||
           tunefft_store_import(table, (size_t)(end - table), NULL) != TUNEFFT_ERROR_ARGUMENT;
}

/* A list of another precision is passed over. */
static bool remember(tunefft_precision precision, const char *lists, const char *notes)
{
    const tfw_function import = tfw_find_original(precision, "import_wisdom_from_string");
    memory *known = &memories[precision];
    bool added = true;
    tfw_lock_original();
    for (const char *list = lists; added && after_list(list); list = after_list(list)) {
        if (tfw_foreign_has_precision(list, precision)) {
            added = tfw_foreign_add_list(&known->foreign, list);
            if (import) {
                ((int (*)(const char *))import)(list);
            }
        }
    }
    for (const char *line = notes; added && after_note(line); line = after_note(line)) {
        added = tfw_set_add(&known->notes, line + strlen(planned), NOTE_LENGTH);
    }
    tfw_unlock_original();
    return added;
}

bool tfw_wisdom_import(tunefft_precision precision, const char *text)
{
    if (strnlen(text, TUNEFFT_MAX_IMPORT_BYTES + 1) > TUNEFFT_MAX_IMPORT_BYTES) {
        return false;
    }
    const char *lists = skip_space(text);
    const char *ours = lists;
    bool any_list_fits = false;
    bool last_list_fits = true;
    for (; after_list(ours); ours = after_list(ours)) {
        last_list_fits = tfw_foreign_has_precision(ours, precision);
        any_list_fits |= last_list_fits;
    }
    /* Our part was exported with the list before it, which tells its precision if no line does. */
    const char *notes = after_line(ours, TFW_WISDOM_START);
    const char *other = precision_lines[precision == TUNEFFT_F32 ? TUNEFFT_F64 : TUNEFFT_F32];
    if (!notes || !last_list_fits || after_line(after_notes(notes), other)) {
        return any_list_fits && remember(precision, lists, "");
    }
    return import_table(precision, after_notes(notes)) && remember(precision, lists, notes);
}

static bool add_first_list(tfw_foreign *merged, const char *text)
{
    return !text || !after_list(skip_space(text)) || tfw_foreign_add_list(merged, skip_space(text));
}

static bool write_memory(tf_text *text, tunefft_precision precision, const char *replaced)
{
    const tfw_function export = tfw_find_original(precision, "export_wisdom_to_string");
    memory *known = &memories[precision];
    tfw_foreign merged = {0};
    tfw_lock_original();
    char *live = export ? ((char *(*)(void)) export)() : NULL;
    const bool is_whole = add_first_list(&merged, replaced) &&
                          tfw_foreign_add_kept(&merged, &known->foreign) &&
                          add_first_list(&merged, live);
    tfw_foreign_write(&merged, text);
    tf_text_add(text, TFW_WISDOM_START "\n");
    tfw_set_sort(&known->notes);
    for (size_t i = 0; i < known->notes.count; i++) {
        tf_text_add(text, "%s%s\n", planned, known->notes.members[i]);
    }
    tfw_unlock_original();
    free(live);
    tfw_foreign_clear(&merged);
    return is_whole;
}

char *tfw_wisdom_export(tunefft_precision precision, const char *replaced)
{
    tf_text text = {0};
    const bool is_whole = write_memory(&text, precision, replaced);
    text.failed |= !is_whole;
    tf_text_add(&text, "%s\n", precision_lines[precision]);
    char *table = NULL;
    if (tunefft_store_export(&table) == TUNEFFT_OK) {
        tf_text_add(&text, "%s", table);
        free(table);
    }
    tf_text_add(&text, TFW_WISDOM_END "\n");
    char *whole = NULL;
    return tf_text_finish(&text, &whole) == TUNEFFT_OK ? whole : NULL;
}
