/* Reads and writes the table: a version line, a header, and one row to a line. */
#include "tuner/store/table.h"

#include "base/cells.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <string.h>

#define VERSION_PREFIX "# tunefft tuning table version "
/* Names have the room of tunefft_device_info. Even with every character escaped, a row then fits in
 * a line again. */
enum { TABLE_VERSION = 1, LINE_BYTES = 8192, NAME_BYTES = 256 };

/* The last column is a word from a list, so a line that was cut short is never taken for whole. */
enum { VENDOR, DEVICE, DRIVER, SUBJECT, BATCH_CLASS, VALUE, TIME_NS, BASIS, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {
    "vendor", "device", "driver", "subject", "batch_class", "value", "time_ns", "basis"};

static const char *const depth_names[] = {[TF_SEARCH_INTERRUPTED] = "interrupted",
                                          [TF_SEARCH_MEASURED] = "measured",
                                          [TF_SEARCH_EXHAUSTED] = "exhausted"};

static const char limit_basis[] = "probed";

void tf_table_write_head(tf_text *text)
{
    tf_text_add(text, VERSION_PREFIX "%d\n", TABLE_VERSION);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        tf_text_add(text, "%s%c", column_names[i], i + 1 < COLUMN_COUNT ? '\t' : '\n');
    }
}

void tf_table_write_row(tf_text *text, const tf_table_row *row)
{
    const char *const key[] = {row->vendor, row->device, row->driver, row->subject};
    for (int i = 0; i < TF_COUNT(key); i++) {
        tf_cell_write(text, key[i]);
        tf_text_add(text, "\t");
    }
    if (row->recipe) {
        tf_text_add(text, "%d\t", row->batch_class);
        tf_cell_write(text, row->recipe);
        tf_text_add(text, "\t%" PRIu64 "\t%s\n", row->time_ns, depth_names[row->depth]);
    } else {
        tf_text_add(text, "\t%" PRIu64 "\t\t%s\n", row->limit, limit_basis);
    }
}

/* ---- From cells to a row --------------------------------------------------------------------- */

static tunefft_status read_number(const char *const *cells, int column, uint64_t most,
                                  uint64_t *value)
{
    const char *cursor = cells[column];
    if (!tf_read_number(&cursor, value) || *cursor != '\0') {
        return TF_REFUSE("%s is \"%s\", but must be a whole number in plain digits",
                         column_names[column], cells[column]);
    }
    if (*value > most) {
        return TF_REFUSE("%s is %s, but must be at most %" PRIu64, column_names[column],
                         cells[column], most);
    }
    return TUNEFFT_OK;
}

static tunefft_status check_length(const char *const *cells, int column, size_t room)
{
    return strlen(cells[column]) < room
               ? TUNEFFT_OK
               : TF_REFUSE("%s is longer than %zu bytes", column_names[column], room - 1);
}

static tunefft_status read_limit(const char *const *cells, tf_table_row *row)
{
    const char *name = cells[SUBJECT];
    TF_TRY(check_length(cells, SUBJECT, NAME_BYTES));
    if (*name == '\0' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")] != '\0') {
        return TF_REFUSE("subject is \"%s\", but a limit has a name such as local_bytes", name);
    }
    if (*cells[BATCH_CLASS] || *cells[TIME_NS]) {
        return TF_REFUSE("a limit has neither batch_class nor time_ns");
    }
    return read_number(cells, VALUE, INT64_MAX, &row->limit);
}

static tunefft_status read_winner(const char *const *cells, tf_table_row *row)
{
    if (strlen(cells[VALUE]) >= TF_RECIPE_TEXT_BYTES) {
        return TF_REFUSE("the recipe is longer than %d bytes", TF_RECIPE_TEXT_BYTES - 1);
    }
    row->recipe = cells[VALUE];
    uint64_t batch_class = 0;
    TF_TRY(read_number(cells, BATCH_CLASS, TF_MAX_BATCH_CLASS, &batch_class));
    row->batch_class = (int)batch_class;
    return read_number(cells, TIME_NS, INT64_MAX, &row->time_ns);
}

static tunefft_status read_row(const char *const *cells, tf_table_row *row)
{
    *row = (tf_table_row){.vendor = cells[VENDOR],
                          .device = cells[DEVICE],
                          .driver = cells[DRIVER],
                          .subject = cells[SUBJECT]};
    if (*cells[BASIS] == '\0') {
        return TF_REFUSE("the row ends before the last of its %d columns", COLUMN_COUNT);
    }
    for (int column = VENDOR; column <= DRIVER; column++) {
        TF_TRY(check_length(cells, column, NAME_BYTES));
    }
    if (strcmp(cells[BASIS], limit_basis) == 0) {
        return read_limit(cells, row);
    }
    for (int depth = 0; depth < TF_COUNT(depth_names); depth++) {
        if (strcmp(cells[BASIS], depth_names[depth]) == 0) {
            row->depth = (tf_search_depth)depth;
            return read_winner(cells, row);
        }
    }
    return TF_REFUSE("basis is \"%s\", but must be interrupted, measured, exhausted or probed",
                     cells[BASIS]);
}

/* ---- From bytes to cells --------------------------------------------------------------------- */

typedef struct table_reader {
    const char *next;
    const char *end;
    bool has_version;
    char delimiter; /* 0 until the header. */
    tf_row_visitor visit;
    void *data;
} table_reader;

/* Copies the next line without its end, which is LF, CRLF or CR. */
static tunefft_status take_line(table_reader *reader, char line[LINE_BYTES])
{
    const char *at = reader->next;
    size_t length = 0;
    for (; at < reader->end && *at != '\n' && *at != '\r'; at++) {
        if (*at == '\0') {
            return TF_REFUSE(
                "there is a zero byte, as in UTF-16 or a workbook; save as UTF-8 text");
        }
        if (((unsigned char)*at < ' ' && *at != '\t') || *at == '\x7f') {
            return TF_REFUSE("there is a control character (code %d); save as UTF-8 text", *at);
        }
        if (length + 1 == LINE_BYTES) {
            return TF_REFUSE("the line is longer than %d bytes", LINE_BYTES - 1);
        }
        line[length++] = *at;
    }
    line[length] = '\0';
    at += at < reader->end && *at == '\r';
    at += at < reader->end && *at == '\n';
    reader->next = at;
    return TUNEFFT_OK;
}

static tunefft_status read_comment(table_reader *reader, const char *comment)
{
    uint64_t version = 0;
    if (!tf_skip(&comment, VERSION_PREFIX) || !tf_read_number(&comment, &version)) {
        return TUNEFFT_OK;
    }
    if (version != TABLE_VERSION) {
        return TF_REFUSE("the table has version %" PRIu64
                         ", and this tunefft knows only version %d",
                         version, TABLE_VERSION);
    }
    reader->has_version = true;
    reader->delimiter = 0; /* A header follows, also where tables were joined end to end. */
    return TUNEFFT_OK;
}

static tunefft_status split(char *line, char delimiter, const char *cells[COLUMN_COUNT])
{
    for (int i = 0; i < COLUMN_COUNT; i++) {
        TF_TRY(tf_cell_take(&line, delimiter, &cells[i]));
    }
    if (line[strspn(line, (const char[]){delimiter, ' ', '\0'})] != '\0') {
        return TF_REFUSE("there are more than %d columns", COLUMN_COUNT);
    }
    return TUNEFFT_OK;
}

static tunefft_status read_header(table_reader *reader, char *line)
{
    if (!reader->has_version) {
        return TF_REFUSE("a tuning table starts with \"" VERSION_PREFIX "%d\"", TABLE_VERSION);
    }
    reader->delimiter = line[strcspn(line, "\t,;")];
    if (!reader->delimiter) {
        return TF_REFUSE("the header must follow the version line, with tabs between its columns");
    }
    const char *cells[COLUMN_COUNT];
    TF_TRY(split(line, reader->delimiter, cells));
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (strcmp(cells[i], column_names[i]) != 0) {
            return TF_REFUSE("column %d of the header is \"%s\", but must be \"%s\"", i + 1,
                             cells[i], column_names[i]);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status read_line(table_reader *reader)
{
    char buffer[LINE_BYTES];
    TF_TRY(take_line(reader, buffer));
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_bytes = sizeof byte_order_mark - 1;
    char *line = strncmp(buffer, byte_order_mark, mark_bytes) == 0 ? buffer + mark_bytes : buffer;

    /* Spreadsheets quote comments, and fill blank lines with empty cells. */
    if (line[strspn(line, " \t,;\"")] == '\0') {
        return TUNEFFT_OK;
    }
    const char *first = line + strspn(line, " \"");
    if (*first == '#') {
        return read_comment(reader, first);
    }
    if (!reader->delimiter) {
        return read_header(reader, line);
    }
    const char *cells[COLUMN_COUNT];
    tf_table_row row;
    TF_TRY(split(line, reader->delimiter, cells));
    TF_TRY(read_row(cells, &row));
    return reader->visit(&row, reader->data);
}

tunefft_status tf_table_read(const char *bytes, size_t byte_count, tf_row_visitor visit, void *data)
{
    table_reader reader = {.next = bytes, .end = bytes + byte_count, .visit = visit, .data = data};
    size_t line_number = 1;
    for (; reader.next < reader.end; line_number++) {
        const tunefft_status status = read_line(&reader);
        if (status != TUNEFFT_OK) {
            return TF_FAIL_IN(status, "line %zu", line_number);
        }
    }
    if (!reader.delimiter) {
        return TF_REFUSE("line %zu: the table ends before its header", line_number);
    }
    return TUNEFFT_OK;
}
