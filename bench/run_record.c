/* What the CSV file's columns lack. */
#include "run_record.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

/* Drivers and users supply the text, and it must not start a line of its own. */
static void write_character(FILE *file, char character)
{
    fputc(iscntrl((unsigned char)character) ? ' ' : character, file);
}

static void write_line(FILE *file, const char *key, const char *value)
{
    fprintf(file, "%s: ", key);
    for (; *value; value++) {
        write_character(file, *value);
    }
    fputc('\n', file);
}

static bool needs_quotes(const char *word)
{
    const char *next = word;
    while (*next && (isalnum((unsigned char)*next) || strchr("+,-./:=_", *next))) {
        next++;
    }
    return *next || !*word;
}

static void write_shell_word(FILE *file, const char *word)
{
    const char *quote = needs_quotes(word) ? "'" : "";
    fprintf(file, " %s", quote);
    for (; *word; word++) {
        if (*word == '\'') {
            fputs("'\\''", file);
        } else {
            write_character(file, *word);
        }
    }
    fputs(quote, file);
}

/* Where the program and the file were says nothing about the figures, and results get published. */
static void write_command(FILE *file, char *const *arguments)
{
    fputs("command: tunefft-bench", file);
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--csv") == 0 && arguments[1]) {
            arguments++;
        } else if (strncmp(*arguments, "--csv=", strlen("--csv=")) != 0) {
            write_shell_word(file, *arguments);
        }
    }
    fputc('\n', file);
}

void record_write_header(FILE *file, const settings *options, const machine *host)
{
    const time_t now = time(NULL);
    struct tm parts;
    char date[32] = "";
    if (gmtime_r(&now, &parts)) {
        strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts);
    }
    write_line(file, "date", date);
    write_command(file, options->arguments);
    write_line(file, "device", host->device.name);
    write_line(file, "type", host->is_cpu ? "cpu" : "gpu");
    write_line(file, "platform", host->device.platform);
    write_line(file, "driver", host->device.driver);
    write_line(file, "host", host->host_name);
    fprintf(file, "rounds: %" PRIu64 "\n", options->rounds);
    fprintf(file, "budget_seconds: %g\n", options->budget_seconds);
    fprintf(file, "fftw_limit_seconds: %g\n\n", options->fftw_limit_seconds);
}

void record_write_notes(FILE *file, const settings *options, const result *outcome)
{
    for (size_t i = 0; i < options->library_count; i++) {
        const row *line = &outcome->rows[i];
        if (line->status == ROW_OK && *line->note && !line->library->is_copy) {
            fprintf(file, "%s ", outcome->work.name);
            write_line(file, line->library->name, line->note);
        }
    }
}
