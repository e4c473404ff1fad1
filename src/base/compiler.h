/* All that the C code asks of a compiler beyond C11. */
#ifndef TF_BASE_COMPILER_H
#define TF_BASE_COMPILER_H

#if defined(__MINGW32__) && !defined(__clang__)
/* There "printf" means the formats of Windows's oldest C library, which MinGW replaces. */
#define TF_PRINTF(format_index)                                                                    \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define TF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define TF_PRINTF(format_index)
#endif

#define TF_QUOTE(words) #words

#ifdef __GNUC__
#define TF_ALWAYS_INLINE inline __attribute__((always_inline))
#define TF_UNUSED __attribute__((unused))
#define TF_UNROLL(count) _Pragma(TF_QUOTE(GCC unroll count))
#else
#define TF_ALWAYS_INLINE __forceinline
#define TF_UNUSED
#define TF_UNROLL(count)
#endif

/* Windows takes a library's exports, and their other names, from a list: see cmake/system.cmake. */
#ifdef _WIN32
#define TF_EXPORT
#else
#define TF_EXPORT __attribute__((visibility("default")))
#endif
#ifdef __ELF__
#define TF_ALIAS_OF(name) __attribute__((alias(TF_QUOTE(name))))
#endif

#endif
