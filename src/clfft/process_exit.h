/* Programs tear down from atexit handlers and static destructors. Those that were registered before
 * the driver's own run after them, when a call into the driver may crash. So from that point on
 * nothing is released: the process is about to give it all back. */
#ifndef TF_CLFFT_PROCESS_EXIT_H
#define TF_CLFFT_PROCESS_EXIT_H

#include <stdbool.h>

/* Call it once the driver has compiled something, and so has registered its handlers. */
void process_watch_exit(void);

bool process_is_exiting(void);

#endif
