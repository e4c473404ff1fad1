/* The problems that a program is to work on. */
#include "suite.h"

#include "base/embedded.h"
#include "endings.h"
#include "files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

extern const tf_embedded_file tf_suite_files[];

enum { MIB = 1 << 20, MAX_FILE_BYTES = 4 * MIB };

static const char blanks[] = " \t\f\v";

static const struct {
    const char *prefix;
    const char *transform; /* No longer than the prefix. */
    suite_pipeline pipeline;
} pipelines[] = {
    {"conv-", "c2c-", PIPELINE_CONVOLUTION},
    {"rconv-", "r2c-", PIPELINE_CONVOLUTION},
    {"power-", "c2c-", PIPELINE_POWER},
    {"resample-", "r2c-", PIPELINE_RESAMPLE},
};

void suite_respell(char *text)
{
    static const char multiplication_sign[] = "\xC3\x97";
    const size_t sign_bytes = strlen(multiplication_sign);
    for (const char *next = text; *next;) {
        const bool is_sign = strncmp(next, multiplication_sign, sign_bytes) == 0;
        *text++ = (char)(is_sign ? 'x' : tolower((unsigned char)*next));
        next += is_sign ? sign_bytes : 1;
    }
    *text = '\0';
}

/* Writes the text of the transform that the entry is built around. */
static suite_pipeline find_pipeline(const char *text, char transform[SUITE_TEXT_BYTES])
{
    for (size_t i = 0; i < sizeof pipelines / sizeof *pipelines; i++) {
        const size_t length = strlen(pipelines[i].prefix);
        if (strncmp(text, pipelines[i].prefix, length) == 0) {
            snprintf(transform, SUITE_TEXT_BYTES, "%s%s", pipelines[i].transform, text + length);
            return pipelines[i].pipeline;
        }
    }
    memcpy(transform, text, SUITE_TEXT_BYTES);
    return PIPELINE_NONE;
}

/* Returns NULL, or why the text is refused. */
static const char *add_problem(suite *problems, const char *text, size_t length)
{
    suite_entry entry = {.problem.struct_size = sizeof entry.problem};
    if (length >= sizeof entry.text) {
        return "this is too long for a problem such as c2c-f32-1024-b256";
    }
    memcpy(entry.text, text, length);
    suite_respell(entry.text);
    char transform[SUITE_TEXT_BYTES];
    entry.pipeline = find_pipeline(entry.text, transform);
    char *endings = transform + endings_find(transform);
    const char *own_endings = entry.text + endings_find(entry.text);
    if (problems->is_for_benchmark && *endings &&
        (entry.pipeline != PIPELINE_NONE || !endings_keep_packed(endings))) {
        return "the benchmark takes only packed arrays and circular convolutions";
    }
    if (!problems->is_for_benchmark && entry.pipeline >= PIPELINE_POWER) {
        return "only tunefft-bench runs the pipelines power and resample";
    }
    *endings = '\0';
    const char *refusal = tunefft_problem_parse(transform, &entry.problem) == TUNEFFT_OK
                              ? endings_apply(own_endings, &entry)
                              : tunefft_last_error();
    if (refusal) {
        free((void *)entry.problem.columns);
        return refusal;
    }
    problems->entries = resize_array(problems->entries, problems->count + 1, sizeof entry);
    problems->entries[problems->count++] = entry;
    return NULL;
}

static const char *add_line(suite *problems, const char *line)
{
    line += strspn(line, blanks);
    size_t length = strcspn(line, "#\r\n");
    while (length > 0 && strchr(blanks, line[length - 1])) {
        length--;
    }
    return length > 0 ? add_problem(problems, line, length) : NULL;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

static bool add_lines(suite *problems, const char *source, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) {
        text += strlen(byte_order_mark);
    }
    for (size_t number = 1; *text; number++, text = next_line(text)) {
        const char *refusal = add_line(problems, text);
        if (refusal) {
            return FAIL("%s, line %zu: %s", source, number, refusal);
        }
    }
    return problems->count > 0 || FAIL("%s lists no problem", source);
}

static bool add_file(suite *problems, const char *path)
{
    size_t bytes = 0;
    char *text = file_read(path, MAX_FILE_BYTES, &bytes);
    if (!text) {
        return false;
    }
    const bool ok = strlen(text) == bytes
                        ? add_lines(problems, path, text)
                        : FAIL("%s holds zero bytes, as UTF-16 does: save it as UTF-8 text", path);
    free(text);
    return ok;
}

static void copy_stem(char stem[SUITE_TEXT_BYTES], const char *path)
{
    snprintf(stem, SUITE_TEXT_BYTES, "%s", path + path_folder_length(path));
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem) {
        *dot = '\0';
    }
}

static bool add_suite(suite *problems, const char *name_or_path)
{
    char names[SUITE_TEXT_BYTES] = "";
    copy_stem(problems->name, name_or_path);
    for (const tf_embedded_file *file = tf_suite_files; file->name; file++) {
        char name[SUITE_TEXT_BYTES];
        copy_stem(name, file->name);
        if (strcmp(name, name_or_path) == 0) {
            return add_lines(problems, name, file->text);
        }
        strncat(names, *names ? ", " : "", sizeof names - strlen(names) - 1);
        strncat(names, name, sizeof names - strlen(names) - 1);
    }
    if (path_folder_length(name_or_path) == 0 && tf_look_at_file(name_or_path).is_missing) {
        return FAIL("'%s' is neither a file nor a built-in suite (%s)", name_or_path, names);
    }
    return add_file(problems, name_or_path);
}

static exit_status load(const char *name_or_path, char *const *arguments, int argument_count,
                        suite *problems)
{
    if (!name_or_path == (argument_count == 0)) {
        return WRONG_CALL("give either problems, such as c2c-f32-1024, or --suite");
    }
    exit_status status = STATUS_OK;
    if (name_or_path && !add_suite(problems, name_or_path)) {
        status = STATUS_FAILED;
    }
    for (int i = 0; i < argument_count && status == STATUS_OK; i++) {
        const char *refusal = add_problem(problems, arguments[i], strlen(arguments[i]));
        if (refusal) {
            status = WRONG_CALL("%s", refusal);
        }
    }
    if (status != STATUS_OK) {
        suite_release(problems);
    }
    return status;
}

exit_status suite_load(const char *name_or_path, char *const *arguments, int argument_count,
                       suite *problems)
{
    *problems = (suite){0};
    return load(name_or_path, arguments, argument_count, problems);
}

exit_status suite_load_for_benchmark(const char *name_or_path, char *const *arguments,
                                     int argument_count, suite *problems)
{
    *problems = (suite){.is_for_benchmark = true};
    return load(name_or_path, arguments, argument_count, problems);
}

void suite_release(suite *problems)
{
    for (size_t i = 0; i < problems->count; i++) {
        free((void *)problems->entries[i].problem.columns);
    }
    free(problems->entries);
    *problems = (suite){0};
}

tunefft_problem suite_fill_working_set(const tunefft_problem *problem, cl_device_type device_type)
{
    tunefft_problem filled = *problem;
    if (filled.batch > 0) {
        return filled;
    }
    /* The padding of a real signal in place is not input. */
    tunefft_problem packed = *problem;
    packed.placement = TUNEFFT_OUT_OF_PLACE;
    packed.directions = suite_direction(problem);
    packed.signal_storage = TUNEFFT_STORAGE_FULL;
    packed.spectrum_storage = TUNEFFT_STORAGE_FULL;
    uint64_t signal_bytes = 0;
    uint64_t spectrum_bytes = 0;
    filled.batch = 1;
    if (tunefft_problem_get_bytes(&packed, &signal_bytes, &spectrum_bytes) == TUNEFFT_OK) {
        const uint64_t working_set = (uint64_t)MIB * (device_type & CL_DEVICE_TYPE_CPU ? 32 : 512);
        const uint64_t input =
            suite_direction(problem) == TUNEFFT_FORWARD ? signal_bytes : spectrum_bytes;
        filled.batch = input < working_set ? working_set / input : 1;
    }
    return filled;
}

tunefft_direction suite_direction(const tunefft_problem *problem)
{
    return problem->directions == TUNEFFT_INVERSE ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
}
