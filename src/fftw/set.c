/* Additions are appended, and sorted in when the array is full or someone reads it. */
#include "set.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Searching this many one by one is quicker than sorting them in. */
enum { MAX_UNSORTED_IN_SEARCH = 256 };

static int compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void tfw_set_sort(tfw_set *set)
{
    if (set->sorted_count == set->count) {
        return;
    }
    qsort(set->members, set->count, sizeof *set->members, compare);
    size_t kept = 1;
    for (size_t i = 1; i < set->count; i++) {
        if (strcmp(set->members[i], set->members[kept - 1]) == 0) {
            free(set->members[i]);
        } else {
            set->members[kept++] = set->members[i];
        }
    }
    set->count = set->sorted_count = kept;
}

static bool make_room(tfw_set *set)
{
    tfw_set_sort(set);
    const size_t room = 2 * set->count + 16;
    char **members = realloc(set->members, room * sizeof *members);
    if (members) {
        set->members = members;
        set->room = room;
    }
    return members != NULL;
}

bool tfw_set_add(tfw_set *set, const char *text, size_t length)
{
    char *copy = set->count < set->room || make_room(set) ? tf_copy_start(text, length) : NULL;
    if (copy) {
        set->members[set->count++] = copy;
    }
    return copy != NULL;
}

bool tfw_set_has(tfw_set *set, const char *text)
{
    if (set->count - set->sorted_count > MAX_UNSORTED_IN_SEARCH) {
        tfw_set_sort(set);
    }
    for (size_t i = set->sorted_count; i < set->count; i++) {
        if (strcmp(set->members[i], text) == 0) {
            return true;
        }
    }
    return set->sorted_count > 0 &&
           bsearch(&text, set->members, set->sorted_count, sizeof *set->members, compare);
}

void tfw_set_clear(tfw_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free(set->members[i]);
    }
    free(set->members);
    *set = (tfw_set){0};
}
