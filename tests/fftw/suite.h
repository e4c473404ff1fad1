/* The parts of the program that is built twice: with our header and library, and with FFTW's to run
 * under LD_PRELOAD. */
#ifndef TESTS_FFTW_SUITE_H
#define TESTS_FFTW_SUITE_H

#include <check.h>

TCase *guru_tests(void);
TCase *behaviour_tests(void);

#endif
