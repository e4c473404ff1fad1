/* tunefft store: shows, exports, imports and clears what tuning has found. */
#include "columns.h"
#include "commands.h"
#include "device.h"
#include "files.h"
#include "tunefft_tuning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_LINES = 2 }; /* The table's version and its column names. */

/* The device's name is a row's second cell. Quotes may enclose it, which doubles those within, and
 * an apostrophe may come first. */
static bool is_row_of(const char *row, const char *device_name)
{
    const char *cell = row + strcspn(row, "\t\n");
    if (*cell++ != '\t') {
        return false;
    }
    const char *end = *cell == '"' ? "\"\t" : "\t";
    cell += *cell == '"';
    cell += *cell == '\'';
    for (; *device_name && *cell == *device_name; device_name++) {
        cell += *cell == '"' ? 2 : 1;
    }
    return *device_name == '\0' && strncmp(cell, end, strlen(end)) == 0;
}

static void keep_rows_of(char *table, const char *device_name)
{
    char *kept = table;
    for (size_t number = 0; *table; number++) {
        size_t length = strcspn(table, "\n");
        length += table[length] == '\n';
        if (number < HEAD_LINES || is_row_of(table, device_name)) {
            memmove(kept, table, length);
            kept += length;
        }
        table += length;
    }
    *kept = '\0';
}

/* The table of all devices, or of the one that `selector` names. NULL after a failure. */
static char *fetch_table(const char *selector)
{
    tunefft_device_info device;
    char *table = NULL;
    if ((selector && !succeeded(device_describe(selector, &device))) ||
        !succeeded(tunefft_store_export(&table))) {
        return NULL;
    }
    if (selector) {
        keep_rows_of(table, device.name);
    }
    return table;
}

static bool list_rows(const command_line *line)
{
    char *table = fetch_table(line->device);
    if (!table) {
        return false;
    }
    const char *after_version = table + strcspn(table, "\n");
    columns_print(after_version + (*after_version == '\n'), "llllrlr");
    free(table);
    return true;
}

static bool export_rows(const command_line *line)
{
    char *table = fetch_table(line->device);
    replacement output;
    bool ok = table && replacement_open(line->arguments[1], &output);
    if (ok) {
        fputs(table, output.file);
        ok = replacement_commit(&output);
    }
    free(table);
    return ok;
}

static bool import_rows(const command_line *line)
{
    const char *path = line->arguments[1];
    size_t bytes = 0;
    char *table = file_read(path, TUNEFFT_MAX_IMPORT_BYTES, &bytes);
    if (!table) {
        return false;
    }
    uint64_t row_count = 0;
    const tunefft_status status = tunefft_store_import(table, bytes, &row_count);
    free(table);
    if (status != TUNEFFT_OK) {
        return FAIL("nothing was imported from %s: %s", path, tunefft_last_error());
    }
    printf("imported %" PRIu64 " %s\n", row_count, row_count == 1 ? "row" : "rows");
    return true;
}

static bool clear_rows(const command_line *line)
{
    (void)line;
    return succeeded(tunefft_store_clear());
}

static const struct store_action {
    const char *name;
    bool takes_file;
    bool takes_device;
    bool (*run)(const command_line *line);
} actions[] = {{"list", false, true, list_rows},
               {"export", true, true, export_rows},
               {"import", true, false, import_rows},
               {"clear", false, false, clear_rows},
               {0}};

static exit_status manage_store(const command_line *line, const void *settings)
{
    (void)settings;
    const char *name = line->argument_count > 0 ? line->arguments[0] : "";
    const struct store_action *action = actions;
    while (action->name && strcmp(action->name, name) != 0) {
        action++;
    }
    if (!action->name) {
        return WRONG_CALL("store needs one of list, export, import, clear");
    }
    if (line->argument_count != (action->takes_file ? 2 : 1)) {
        return WRONG_CALL("store %s takes %s file", name, action->takes_file ? "one" : "no");
    }
    /* Ignoring the option would change more than the caller meant to. */
    if (line->device && !action->takes_device) {
        return WRONG_CALL("store %s works on all devices at once: leave out --device", name);
    }
    return action->run(line) ? STATUS_OK : STATUS_FAILED;
}

static const struct option options[] = {COMMON_OPTIONS, {0}};

const command store_command = {
    .name = "store",
    .summary = "list, export, import or clear the results of tuning",
    .usage = "list | export FILE | import FILE | clear",
    .help = "Manages the tuning store, which holds the results of all devices.\n\n"
            "  list              show the stored recipes; with --device, only that device's\n"
            "  export FILE       write the same as a table with tab-separated columns\n"
            "  import FILE       add all rows of such a table, or none if one is refused\n"
            "  clear             forget everything, rejected candidates too\n\n",
    .options = options,
    .run = manage_store};
