/* FFTW, and copies of it that each misbehave in one way. */
#ifndef TF_TESTS_FAULTY_LIBRARIES_H
#define TF_TESTS_FAULTY_LIBRARIES_H

#include "adapters/adapter.h"

/* The faults strike only on transforms of this length, so a test can see a library recover. */
enum { FAULTY_LENGTH = 8 };

/* A table for benchmark_main(). */
const adapter *const *faulty_libraries(void);

#endif
