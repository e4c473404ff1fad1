/* The signals by which a user, a terminal or a batch system ends a program. */
#ifndef TF_TOOLS_SIGNALS_H
#define TF_TOOLS_SIGNALS_H

/* Gives SIGINT, SIGTERM, SIGHUP and SIGPIPE to the handler. One that is ignored, as under nohup,
 * stays so. Call it before a driver is loaded, whose compiler puts handlers of its own in front. */
void signals_catch(void (*handler)(int));

/* Ends the process as the signal would have. A handler may call it. */
void signals_obey(int number);

#endif
