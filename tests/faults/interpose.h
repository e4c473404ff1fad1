/* The dynamic linker gives the libraries a program's own OpenCL functions in place of the loader's.
 * Define _GNU_SOURCE before any header. */
#ifndef TESTS_FAULTS_INTERPOSE_H
#define TESTS_FAULTS_INTERPOSE_H

#include <dlfcn.h>
#include <stdatomic.h>

/* The loader's function of that name. */
#define REAL(function)                                                                             \
    __extension__({                                                                                \
        static _Atomic(void *) found;                                                              \
        found = found ? found : dlsym(RTLD_NEXT, #function);                                       \
        (__typeof__(&(function)))found;                                                            \
    })

#endif
