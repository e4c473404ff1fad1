/* What the C tests of this folder share. Each test is a process of its own, in a new folder. A
 * helper that fails ends the test. */
#ifndef TESTS_CLFFT_FIXTURE_H
#define TESTS_CLFFT_FIXTURE_H

#include "faults/driver.h"
#include "tunefft.h"

#include <check.h>
#include <clFFT.h>

#define EXPECT(call, status) ck_assert_int_eq((call), (status))
#define MUST(call) EXPECT(call, 0)

/* Nearly all tests use these two, to share their kernels. The second needs scratch in place. */
enum { SHORT_LENGTH = 4, LONG_LENGTH = 1 << 20 };

void add_settings_tests(TCase *tests);
void add_refusal_tests(TCase *tests);
void add_lifetime_tests(TCase *tests);
void add_queue_tests(TCase *tests);
void add_environment_tests(TCase *tests);

void set_up(void);
void tear_down(void);
void leave_folder(void); /* For a test that exits. */

/* On the device that tunefft picks. */
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

cl_context new_context(void);
cl_command_queue new_queue(cl_context owner, cl_command_queue_properties properties);
clfftPlanHandle new_plan(size_t length);
clfftStatus bake(clfftPlanHandle plan);

/* Interleaved floats: 1 at index 1, and otherwise 0. */
cl_mem new_impulse(cl_context owner, size_t length);

/* Forward, in place, with no events and no temp buffer. */
clfftStatus enqueue(clfftPlanHandle plan, cl_command_queue on, cl_mem data);

/* That `data` is the impulse's spectrum times `scale`. Releases it. */
void assert_spectrum(cl_command_queue on, cl_mem data, size_t length, double scale);

/* Transforms an impulse on the common queue. */
void assert_transforms(clfftPlanHandle plan, size_t length, double scale);

/* A pre-callback "scaled", which multiplies by the first float of its buffer. */
extern const char scaling_source[];
cl_mem new_factor(float factor);

#endif
