/* Makes each call of some piece of work fail in turn. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "faults/driver.h"
#include "transforms/harness.h"

/* Does the work and asserts that what succeeds is right. It stops at the first failure, releases
 * what it has made, and returns whether it got to the end. */
typedef bool (*attempt_function)(tunefft_context *context);

typedef struct scenario {
    const char *name;
    attempt_function attempt;
    void (*set_up)(void); /* Before each round, which starts without files. May be NULL. */
    bool fails_sqlite;    /* Whether its allocations take their turns too. There are many. */
    int stride; /* If not 0, a quick run fails each allocation, but only one call in so many. */
} scenario;

/* In each round a new context gets one attempt with a fault, and then one without, which has to
 * succeed. After that, the heap and the driver must hold what they held before. */
void sweep(const scenario *work);

/* Faults strike only in the calls that an attempt puts inside this. It yields whether the call has
 * succeeded, and otherwise asserts that the status and the message suit the fault. The call must
 * not assert, because Check allocates. */
#define EXPOSED(call) (begin_exposure(), end_exposure((call), #call))

void begin_exposure(void);
bool end_exposure(tunefft_status status, const char *call);

/* The fault of this attempt. Its `calls` are NULL if there is none. */
fault present_fault(void);

/* All that is in use on the heap and in the driver, as a line of text to compare. */
typedef struct holdings {
    char text[256];
} holdings;

holdings holdings_now(void);

/* For messages. */
const char *present_round(void);

#define ASSERT_IN_ROUND(condition) ck_assert_msg(condition, "%s: %s", present_round(), #condition)

/* The context must give a plan of the case, and that the right result. */
bool attempt_case(tunefft_context *context, const transform_case *test);

#endif
