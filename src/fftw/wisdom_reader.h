/* Takes the text of wisdom from a stream that may go on with something else, or never end. Like
 * FFTW, it leaves the line end after the wisdom unread.
 *
 * The caller frees the result. It may be NULL, and only an import tells whether it is wisdom. */
#ifndef TFW_WISDOM_READER_H
#define TFW_WISDOM_READER_H

#include <stdio.h>

char *tfw_read_wisdom(int (*read_char)(void *data), void *data);

/* If the file can seek, the text has all of FFTW's lists that follow one another, as a string may.
 * The file is still left after the first wisdom. */
char *tfw_read_wisdom_file(FILE *file);

#endif
