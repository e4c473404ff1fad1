/* Exit statuses and error messages of the programs. */
#ifndef TF_TOOLS_REPORT_H
#define TF_TOOLS_REPORT_H

#include "base/compiler.h"
#include "tunefft.h"

#include <stdbool.h>

typedef enum exit_status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_WRONG_CALL = 2 } exit_status;

/* Sets the name that starts every message, "tunefft" until then. The string is kept. */
void report_set_program(const char *name);

/* Prints "PROGRAM: MESSAGE" and a line end on standard error. */
void report_error(const char *format, ...) TF_PRINTF(1);

/* Reports and yields false: `return FAIL("...")`. */
#define FAIL(...) (report_error(__VA_ARGS__), false)

/* Reports and yields the status of a wrong call. */
#define WRONG_CALL(...) (report_error(__VA_ARGS__), STATUS_WRONG_CALL)

/* Whether a call of the library succeeded. If not, reports the library's message. */
bool succeeded(tunefft_status status);

/* Like realloc() for `count` items, but ends the program if the host has no memory left. */
void *resize_array(void *items, size_t count, size_t item_bytes);

/* Both texts in a new one, from resize_array(). */
char *join_texts(const char *start, const char *end);

#endif
