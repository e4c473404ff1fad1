/* Structs as a program that was built for a release passes them. */
#ifndef TESTS_RELEASE_OLD_STRUCT_H
#define TESTS_RELEASE_OLD_STRUCT_H

#include <stddef.h>

/* A copy of the first `bytes`, with that as its struct_size. To touch the byte after it is a crash.
 * It is never freed. */
void *old_struct(const void *fields, size_t bytes);

/* The build defines RELEASED_tunefft_problem and the rest from that release's lists. */
#define OLD(type, ...) ((type *)old_struct(&(type){__VA_ARGS__}, RELEASED_##type))
#define BLANK(type) OLD(type, 0)

#endif
