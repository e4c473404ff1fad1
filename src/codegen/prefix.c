/* Gives every name in our OpenCL C a prefix. Pasted names come out right too, since the piece that
 * kernels/ pastes on always starts with a digit or an underscore, and those are left alone. */
#include "codegen/codegen.h"
#include "codegen/emit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The words of OpenCL C that kernels/ uses. One that is missing here fails to compile. */
static const char language[] =
    " " TF_KERNEL_NAME " aligned always_inline atomic_cmpxchg atomic_inc barrier bool break case"
    " clamp CLK_GLOBAL_MEM_FENCE CLK_LOCAL_MEM_FENCE const constant default defined double double2"
    " double4 double8 double16 else enum false float float2 float4 float8 float16 for get_group_id"
    " get_local_id get_num_groups global half if inline int intel_reqd_sub_group_size kernel local"
    " long long8 max mem_fence min reqd_work_group_size restrict return s0 s01 s1 s2 s23 s3 s4 s5"
    " s6 s7 shuffle2 size_t sizeof static struct switch true typedef uint uint2 uint4 uint8 uint16"
    " ulong ulong2 ulong4 ulong8 ulong16 vload vload_half vloada_half2 void volatile vstore"
    " vstore_half vstorea_half2 x xy y zw ";

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && (strchr(letters, text[length]) || strchr("0123456789_", text[length]))) {
        length++;
    }
    return length;
}

static bool is_ours(const char *word, size_t length)
{
    char spaced[80];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return strchr(letters, *word) && !strstr(language, spaced);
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

void tf_emit_with_prefix(tf_text *source, tf_text *text, const char *prefix)
{
    source->failed = source->failed || text->failed;
    for (const char *at = text->data; !source->failed && *at;) {
        const bool starts_line = at == text->data || at[-1] == '\n';
        const size_t dropped = dropped_length(at, starts_line);
        if (dropped > 0) {
            at += dropped;
            continue;
        }
        const size_t kept = kept_length(at, starts_line);
        const size_t length = kept ? kept : word_length(at);
        tf_text_add(source, "%s%.*s", !kept && is_ours(at, length) ? prefix : "", (int)length, at);
        at += length;
    }
    free(text->data);
    *text = (tf_text){0};
}
