/* Stands between this process and OpenCL, and lets one function fail. */
#ifndef TESTS_MPI_FAULTY_DRIVER_H
#define TESTS_MPI_FAULTY_DRIVER_H

#include <stdbool.h>

/* After `spared` more calls, all calls of the function with that name fail. */
void driver_break(const char *function, int spared);

/* Ends that, and tells whether a call has failed. */
bool driver_mend(void);

#endif
