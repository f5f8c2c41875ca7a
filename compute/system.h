/** What the library asks of Linux in particular. */
#pragma once

#include <stdbool.h>

/** The cores that this process may use, at most CQT_MAX_THREADS. */
unsigned system_cores(void);

/** Whether any GPU driver has a device node. It loads nothing. */
bool system_may_have_gpu(void);
