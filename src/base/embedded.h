/* Text files that the build compiles in: see cmake/embed.cmake. */
#ifndef TF_BASE_EMBEDDED_H
#define TF_BASE_EMBEDDED_H

/* A list of these ends with a NULL name. */
typedef struct tf_embedded_file {
    const char *name;
    const char *text;
} tf_embedded_file;

#endif
