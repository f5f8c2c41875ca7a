/** Signals become a request to stop, or plain errors, so that clean-up always runs. */
#pragma once

#include <stdbool.h>

/** SIGINT, SIGTERM and SIGHUP set the stop request, and interrupt the system call that they meet.
 *  A closed pipe or a file size limit fails the write with EPIPE or EFBIG. */
void signals_install(void);

/** Long work checks this between blocks, and winds up. Any thread. */
bool signals_stop_requested(void);

/** If a stop was requested, ends the process by that signal, so that a shell loop stops too. */
void signals_pass_on(void);
