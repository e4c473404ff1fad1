/* The header of NumPy's .npy format: a magic string, a version, a little-endian length, and a
 * Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 8), }. */
#include "npy_header.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAGIC_BYTES = 6, VERSION_BYTES = 2, DATA_ALIGNMENT = 64, WORD_BYTES = 32 };

static const char magic[] = "\x93NUMPY";
static const char host_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

static const char truncated[] = "the file is truncated: it ends inside its header";
static const char damaged[] = "the header is damaged: it is not the dictionary that NumPy writes";
static const char bad_shape[] = "the header is damaged: its shape is not a tuple of lengths";
static const char structured[] = "the array is structured, not plain numbers: save one field";

typedef struct cursor {
    const unsigned char *next;
    const unsigned char *end;
} cursor;

static bool starts_with(cursor text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return (size_t)(text.end - text.next) >= length && memcmp(text.next, prefix, length) == 0;
}

static bool at_one_of(const cursor *text, const char *characters)
{
    return text->next < text->end && *text->next != '\0' && strchr(characters, *text->next);
}

static void skip_blanks(cursor *text)
{
    while (at_one_of(text, " \t\r\n")) {
        text->next++;
    }
}

static bool take(cursor *text, const char *token)
{
    skip_blanks(text);
    if (!starts_with(*text, token)) {
        return false;
    }
    text->next += strlen(token);
    return true;
}

static bool take_string(cursor *text, char word[WORD_BYTES])
{
    if (!take(text, "'") && !take(text, "\"")) {
        return false;
    }
    const unsigned char *close =
        memchr(text->next, text->next[-1], (size_t)(text->end - text->next));
    if (!close || close - text->next >= WORD_BYTES) {
        return false;
    }
    const size_t length = (size_t)(close - text->next);
    memcpy(word, text->next, length);
    word[length] = '\0';
    text->next = close + 1;
    return strlen(word) == length;
}

/* A number that is too large becomes UINT64_MAX, for the check of the array's size to refuse. */
static bool take_number(cursor *text, uint64_t *number)
{
    skip_blanks(text);
    const unsigned char *start = text->next;
    for (*number = 0; at_one_of(text, "0123456789"); text->next++) {
        const uint64_t digit = (uint64_t)(*text->next - '0');
        *number = *number > (UINT64_MAX - digit) / 10 ? UINT64_MAX : *number * 10 + digit;
    }
    return text->next > start;
}

static const char *parse_shape(cursor *text, npy_header *header)
{
    npy_shape *shape = &header->shape;
    shape->rank = 0;
    if (!take(text, "(")) {
        return bad_shape;
    }
    while (!take(text, ")")) {
        if (shape->rank == NPY_MAX_RANK) {
            return "the array has more than 64 axes";
        }
        if (!take_number(text, &shape->lengths[shape->rank++])) {
            return bad_shape;
        }
        take(text, "L"); /* Python 2 marked long integers. */
        if (!take(text, ",")) {
            return take(text, ")") ? NULL : bad_shape;
        }
    }
    return NULL;
}

static const char *parse_order(cursor *text, npy_header *header)
{
    header->fortran_order = take(text, "True");
    return header->fortran_order || take(text, "False") ? NULL : damaged;
}

static const char *why_not_a_number(char kind)
{
    switch (kind) {
    case 'O':
        return "the array holds pickled Python objects, not numbers: convert it with astype(float)";
    case 'S':
    case 'U':
        return "the array holds text, not numbers";
    case 'M':
    case 'm':
        return "the array holds dates or durations, not numbers";
    case 'V':
        return "the array holds raw bytes, not numbers: convert it with astype(float)";
    default:
        return "the array's type of number is unknown on this machine: save it as float64";
    }
}

static bool is_number_type(char kind, uint64_t bytes)
{
    switch (kind) {
    case NPY_BOOL:
        return bytes == 1;
    case NPY_SIGNED:
    case NPY_UNSIGNED:
        return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    case NPY_FLOAT:
        return bytes == 2 || bytes == 4 || bytes == 8 || bytes == sizeof(long double);
    case NPY_COMPLEX:
        return bytes == 8 || bytes == 16 || bytes == 2 * sizeof(long double);
    default:
        return false;
    }
}

static const char *parse_type(cursor *text, npy_header *header)
{
    char word[WORD_BYTES] = "";
    if (take(text, "[")) {
        return structured;
    }
    if (!take_string(text, word) || strlen(word) < 2) {
        return damaged;
    }
    const bool has_order = strchr("<>|=", word[0]);
    const char *kind = has_order ? word + 1 : word;
    cursor size = {(const unsigned char *)kind + 1, (const unsigned char *)kind + strlen(kind)};
    uint64_t bytes = 0;
    if (!take_number(&size, &bytes) || size.next != size.end || !is_number_type(*kind, bytes)) {
        return why_not_a_number(*kind);
    }
    header->type = (npy_type){.kind = (npy_kind)*kind,
                              .bytes = (size_t)bytes,
                              .swapped = strchr("<>", word[0]) && word[0] != host_order};
    return NULL;
}

static const struct {
    const char *key;
    const char *(*parse)(cursor *text, npy_header *header);
} entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};

enum { ENTRY_COUNT = sizeof entries / sizeof entries[0] };

static const char *parse_entry(cursor *text, npy_header *header, unsigned *seen)
{
    char key[WORD_BYTES] = "";
    if (!take_string(text, key) || !take(text, ":")) {
        return damaged;
    }
    for (unsigned i = 0; i < ENTRY_COUNT; i++) {
        if (strcmp(key, entries[i].key) == 0) {
            *seen |= 1U << i;
            return entries[i].parse(text, header);
        }
    }
    return damaged;
}

static const char *parse_dictionary(cursor text, npy_header *header)
{
    unsigned seen = 0;
    if (!take(&text, "{")) {
        return damaged;
    }
    for (bool separated = true; !take(&text, "}"); separated = take(&text, ",")) {
        const char *refusal = separated ? parse_entry(&text, header, &seen) : damaged;
        if (refusal) {
            return refusal;
        }
    }
    skip_blanks(&text);
    if (text.next != text.end || seen != (1U << ENTRY_COUNT) - 1) {
        return damaged;
    }
    if (!npy_array_bytes(header->type, &header->shape, &header->data_bytes)) {
        return "the shape is impossible: the array would have 2^63 bytes or more";
    }
    return NULL;
}

static const char *why_foreign(cursor file)
{
    if (file.next == file.end) {
        return "the file is empty";
    }
    if (starts_with(file, "PK\3\4") || starts_with(file, "PK\5\6")) {
        return "this is a zip archive (.npz), not a .npy file: save one array with numpy.save";
    }
    if (starts_with(file, "\x80")) {
        return "this is a Python pickle, not a .npy file: save the array with numpy.save";
    }
    return "this is not a .npy file: save the array with numpy.save";
}

const char *npy_parse_header(const unsigned char *bytes, size_t byte_count, npy_header *header)
{
    *header = (npy_header){0};
    const size_t compared = byte_count < MAGIC_BYTES ? byte_count : MAGIC_BYTES;
    if (byte_count == 0 || memcmp(bytes, magic, compared) != 0) {
        return why_foreign((cursor){bytes, bytes + byte_count});
    }
    const size_t length_offset = MAGIC_BYTES + VERSION_BYTES;
    if (byte_count < length_offset) {
        return truncated;
    }
    const unsigned major = bytes[MAGIC_BYTES];
    if (major < 1 || major > 3 || bytes[MAGIC_BYTES + 1] != 0) {
        return "the version of the .npy format is not 1.0, 2.0 or 3.0";
    }
    const size_t text_offset = length_offset + (major == 1 ? 2 : 4);
    if (byte_count < text_offset) {
        return truncated;
    }
    uint64_t text_bytes = 0;
    for (size_t i = text_offset; i > length_offset; i--) {
        text_bytes = text_bytes << 8U | bytes[i - 1];
    }
    if (text_offset + text_bytes > NPY_MAX_HEADER_BYTES) {
        return "the header claims more than 1 MiB, which no array of plain numbers needs";
    }
    header->data_offset = text_offset + (size_t)text_bytes;
    if (header->data_offset > byte_count) {
        return truncated;
    }
    return parse_dictionary((cursor){bytes + text_offset, bytes + header->data_offset}, header);
}

bool npy_array_bytes(npy_type type, const npy_shape *shape, uint64_t *bytes)
{
    uint64_t product = type.bytes;
    bool empty = false;
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        const uint64_t length = shape->lengths[axis];
        if (length == 0) {
            empty = true;
        } else if ((product = tf_multiply(product, length)) > INT64_MAX) {
            return false;
        }
    }
    *bytes = empty ? 0 : product;
    return true;
}

size_t npy_format_header(npy_type type, const npy_shape *shape, char text[NPY_WRITTEN_HEADER_BYTES])
{
    const size_t text_offset = MAGIC_BYTES + VERSION_BYTES + 2;
    char *next = text + text_offset;
    next += sprintf(next, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", host_order,
                    (char)type.kind, type.bytes);
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        next += sprintf(next, "%" PRIu64 ", ", shape->lengths[axis]);
    }
    next += sprintf(next, ")}");
    while ((next + 1 - text) % DATA_ALIGNMENT != 0) {
        *next++ = ' ';
    }
    *next++ = '\n';

    const size_t total = (size_t)(next - text);
    const size_t text_bytes = total - text_offset;
    const unsigned char version_and_length[] = {1, 0, (unsigned char)(text_bytes % 256),
                                                (unsigned char)(text_bytes / 256)};
    memcpy(text, magic, MAGIC_BYTES);
    memcpy(text + MAGIC_BYTES, version_and_length, sizeof version_and_length);
    return total;
}
