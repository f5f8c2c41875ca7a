/** What the library asks of the operating system. Each has its own file in system/. */
#pragma once

#include <stdbool.h>

/** The cores that this process may use, at most CQT_MAX_THREADS. */
unsigned system_cores(void);

/** False only if there is surely no GPU. It loads nothing. */
bool system_may_have_gpu(void);

typedef void (*system_function)(void);

/** A function of the OpenCL loader, which the first call opens for good. NULL if either is absent.
 */
system_function system_opencl_function(const char *name);
