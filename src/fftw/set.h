/* A set of strings that takes n additions in time n log n, and is read in sorted order. */
#ifndef TFW_SET_H
#define TFW_SET_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. */
typedef struct tfw_set {
    char **members;
    size_t count;
    size_t sorted_count; /* Those after these are in any order, and may repeat. */
    size_t room;
} tfw_set;

/* Copies the text. False if memory ran out. */
bool tfw_set_add(tfw_set *set, const char *text, size_t length);

/* Puts the members in order, each once. */
void tfw_set_sort(tfw_set *set);

bool tfw_set_has(tfw_set *set, const char *text);

void tfw_set_clear(tfw_set *set);

#endif
