/* What the CSV file's columns lack. */
#include "run_record.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

/* Drivers and users supply the text, and it must not start a line of its own. */
static void write_character(FILE *file, char character)
{
    fputc(iscntrl((unsigned char)character) ? ' ' : character, file);
}

void record_write_line(FILE *file, const char *key, const char *value)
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
void record_write_command(FILE *file, const char *program, char *const *arguments)
{
    const time_t now = time(NULL);
    const struct tm *parts = gmtime(&now);
    char date[32] = "";
    if (parts) {
        strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", parts);
    }
    record_write_line(file, "date", date);
    fprintf(file, "command: %s", program);
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--csv") == 0 && arguments[1]) {
            arguments++;
        } else if (strncmp(*arguments, "--csv=", strlen("--csv=")) != 0) {
            write_shell_word(file, *arguments);
        }
    }
    fputc('\n', file);
}

void record_write_device(FILE *file, const tunefft_device_info *device)
{
    record_write_line(file, "device", device->name);
    record_write_line(file, "type", device->type & CL_DEVICE_TYPE_CPU ? "cpu" : "gpu");
    record_write_line(file, "platform", device->platform);
    record_write_line(file, "driver", device->driver);
}
