/* A hash table whose chains have the newest row first. */
#include "tuner/store/rows.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef struct tf_row_link {
    struct tf_row_link *next;
    tf_row row;
    char strings[];
} tf_row_link;

static const char *candidate_of(const tf_row *row)
{
    return row->kind == TF_ROW_TRIAL ? row->text : "";
}

static uint64_t bucket_of(const tf_rows *rows, const tf_row *row)
{
    return (tf_hash(row->subject) + tf_hash(candidate_of(row))) % TF_COUNT(rows->buckets);
}

bool tf_rows_add(tf_rows *rows, const tf_row *row)
{
    const size_t subject_bytes = strlen(row->subject) + 1;
    const size_t text_bytes = strlen(row->text) + 1;
    tf_row_link *link = malloc(sizeof *link + subject_bytes + text_bytes);
    if (link) {
        tf_row_link **first = &rows->buckets[bucket_of(rows, row)];
        link->row = *row;
        link->row.subject = memcpy(link->strings, row->subject, subject_bytes);
        link->row.text = memcpy(link->strings + subject_bytes, row->text, text_bytes);
        link->next = *first;
        *first = link;
    }
    return link != NULL;
}

const tf_row *tf_rows_find(const tf_rows *rows, const tf_row *key)
{
    for (const tf_row_link *link = rows->buckets[bucket_of(rows, key)]; link; link = link->next) {
        const tf_row *row = &link->row;
        if (row->kind == key->kind && strcmp(row->subject, key->subject) == 0 &&
            strcmp(candidate_of(row), candidate_of(key)) == 0) {
            return row;
        }
    }
    return NULL;
}

void tf_rows_clear(tf_rows *rows)
{
    for (int i = 0; i < TF_COUNT(rows->buckets); i++) {
        while (rows->buckets[i]) {
            tf_row_link *link = rows->buckets[i];
            rows->buckets[i] = link->next;
            free(link);
        }
    }
}
