/* Finds rows in a shipped table. The tests validate every table, so a look-up has no errors. */
#include "tuner/store/shipped.h"

#include "tuner/store/table.h"

#include <stdio.h>
#include <string.h>

const char *tf_shipped_table(const tf_embedded_file *tables, const char *family)
{
    for (; tables->name; tables++) {
        const char *name = tables->name;
        if (tf_skip(&name, family) && strcmp(name, ".tsv") == 0) {
            return tables->text;
        }
    }
    return NULL;
}

typedef struct row_query {
    const char *subject;
    const char *driver;
    const char *interface;
    int batch_class;
    tf_winner *winner; /* Either this or `limit` is wanted. */
    uint64_t *limit;
    bool found;
} row_query;

static tunefft_status match_row(const tf_table_row *row, void *data)
{
    row_query *query = data;
    if (strcmp(row->subject, query->subject) != 0 ||
        (query->driver &&
         strncmp(row->driver, query->driver, strcspn(row->driver, ".") + 1) != 0)) {
        return TUNEFFT_OK;
    }
    /* A row of the caller's interface comes before one of OpenCL's, and no other will do. */
    const char *bracket = strrchr(row->device, '(');
    const bool is_own = query->interface && bracket && strstr(bracket, query->interface);
    const bool is_plain = !bracket || !(strstr(bracket, "CUDA") || strstr(bracket, "HIP"));
    if (query->winner && row->recipe && row->batch_class == query->batch_class &&
        (is_own || (is_plain && !query->found))) {
        snprintf(query->winner->recipe, sizeof query->winner->recipe, "%s", row->recipe);
        query->winner->time_ns = row->time_ns;
        query->winner->depth = row->depth;
        query->winner->is_borrowed = query->interface && !is_own;
        query->found = true;
    } else if (query->limit && !row->recipe) {
        *query->limit = row->limit;
        query->found = true;
    }
    return TUNEFFT_OK;
}

static bool find(const char *table, row_query query)
{
    /* Most problems are in no table, and strstr() sees that far sooner than the parser. */
    return table && strstr(table, query.subject) &&
           tf_table_read(table, strlen(table), match_row, &query) == TUNEFFT_OK && query.found;
}

bool tf_shipped_table_winner(const char *table, const char *interface, const char *problem,
                             int batch_class, tf_winner *winner)
{
    return find(table, (row_query){.subject = problem,
                                   .interface = interface,
                                   .batch_class = batch_class,
                                   .winner = winner});
}

bool tf_shipped_table_limit(const char *table, const char *name, const char *driver,
                            uint64_t *value)
{
    return find(table, (row_query){.subject = name, .driver = driver, .limit = value});
}
