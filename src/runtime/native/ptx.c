/* All that tunefft changes in the PTX of an OpenCL program, so that CUDA can run it:
 *
 *   - OpenCL's driver passes the grid in the registers %envreg. The number of work-groups becomes
 *     CUDA's own register, and the offsets become 0.
 *   - CUDA allows 48 KiB of static local memory. If the arrays have more, they become parts of one
 *     array whose size each launch gives.
 *   - A section of metadata at the end is for OpenCL alone.
 *   - Where launches overlap, a kernel first waits until the writes of the one ahead of it are
 *     done. It does not call the next one early: those groups would crowd onto a few units.
 *
 * Text that does not look as it is known to is refused, since a guess could give wrong numbers. */
#include "base/numbers.h"
#include "runtime/native/native.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DYNAMIC "tunefft_dynamic"

enum { MAX_STATIC_BYTES = 48 << 10, MAX_ARRAYS = 8, ALIGNMENT = 128, GROUP_COUNT_REGISTER = 6 };

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%";

typedef struct array {
    const char *declaration, *end, *name;
    size_t name_length;
    uint64_t offset;
} array;

typedef struct editor {
    array arrays[MAX_ARRAYS];
    int count;
    uint64_t bytes;
} editor;

static tunefft_status refuse(const char *place)
{
    return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                   "the OpenCL driver wrote PTX that tunefft cannot adapt to CUDA, at \"%.*s\"",
                   (int)tf_min(strcspn(place, "\n"), 80), place);
}

/* Reads ".shared .align 8 .b8 name[bytes];". Single numbers, which have another type, stay. */
static tunefft_status find_arrays(const char *ptx, editor *state)
{
    for (const char *at = strstr(ptx, ".shared "); at; at = strstr(at + 1, ".shared ")) {
        array found = {.declaration = at, .offset = state->bytes};
        uint64_t alignment = 0;
        uint64_t bytes = 0;
        if (!strchr(" \t\n", at[-1])) {
            continue; /* Part of an instruction. */
        }
        if (!tf_skip(&at, ".shared .align ") || !tf_read_number(&at, &alignment) ||
            alignment > ALIGNMENT) {
            return refuse(found.declaration);
        }
        if (!tf_skip(&at, " .b8 ") && at[strcspn(at, "[;")] == ';') {
            continue;
        }
        found.name = at;
        found.name_length = strspn(at, name_letters);
        at += found.name_length;
        if (!tf_skip(&at, "[") || !tf_read_number(&at, &bytes) || !tf_skip(&at, "];") ||
            bytes > INT32_MAX / MAX_ARRAYS || state->count == MAX_ARRAYS) {
            return refuse(found.declaration);
        }
        found.end = at--;
        state->arrays[state->count++] = found;
        state->bytes += tf_divide_up(bytes, ALIGNMENT) * ALIGNMENT;
    }
    return TUNEFFT_OK;
}

/* Writes what stands for the word at `*at`, and moves past it. False if it is not understood. */
static bool edit_word(const editor *state, const char **at, tf_text *text)
{
    uint64_t number = 0;
    if (tf_skip(at, "%envreg")) {
        const bool is_known = tf_read_number(at, &number) && number <= GROUP_COUNT_REGISTER;
        tf_text_add(text, "%s", number == GROUP_COUNT_REGISTER ? "%nctaid.x" : "0");
        return is_known;
    }
    const size_t length = strspn(*at, name_letters);
    for (const array *moved = state->arrays; moved < state->arrays + state->count; moved++) {
        if (*at == moved->declaration) {
            *at = moved->end;
            return true;
        }
        if (length == moved->name_length && memcmp(*at, moved->name, length) == 0) {
            tf_text_add(text, DYNAMIC "+%" PRIu64, moved->offset);
            *at += length;
            return true;
        }
    }
    tf_text_add(text, "%.*s", (int)tf_max(length, 1), *at);
    *at += tf_max(length, 1);
    return true;
}

tunefft_status tf_edit_ptx(const char *ptx, bool overlaps, char **edited, uint32_t *dynamic_bytes)
{
    static const char header_end[] = "\n.address_size 64\n";
    const char *at = strstr(ptx, header_end);
    const char *entry = at ? strstr(at, ".entry ") : NULL;
    const char *body = entry ? strchr(entry, '{') : NULL;
    if (!body) {
        return refuse(ptx);
    }
    at += strlen(header_end);
    editor state = {0};
    TF_TRY(find_arrays(at, &state));
    if (state.bytes + ALIGNMENT <= MAX_STATIC_BYTES) {
        state = (editor){0};
    }
    tf_text text = {0};
    tf_text_add(&text, "%.*s", (int)(at - ptx), ptx);
    if (state.count > 0) {
        tf_text_add(&text, ".extern .shared .align %d .b8 " DYNAMIC "[];\n", ALIGNMENT);
    }
    const char *end = strstr(at, ".metadata_section");
    for (end = end ? end : at + strlen(at); at < end;) {
        const char *word = at;
        if (at == body + 1 && overlaps) {
            tf_text_add(&text, "\n\tgriddepcontrol.wait;");
        }
        if (!edit_word(&state, &at, &text)) {
            free(text.data);
            return refuse(word);
        }
    }
    *dynamic_bytes = (uint32_t)state.bytes;
    return tf_text_finish(&text, edited);
}
