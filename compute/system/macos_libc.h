/** What the library uses of GNU libc and macOS lacks. The build includes this before each file. */
#pragma once

#include "compute/system/reallocarray.h"

#include <unistd.h>

static inline char *secure_getenv(const char *name) {
    return issetugid() ? NULL : getenv(name);
}
