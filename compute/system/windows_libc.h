/** What the library uses of GNU libc and MinGW lacks. The build includes this before each file. */
#pragma once

#include "compute/system/reallocarray.h"

#include <string.h>

/** Windows' aligned memory cannot go to free. Alignment is only for speed: the build has every
 *  vector moved as if it were unaligned. */
#define aligned_alloc(alignment, size) malloc(size)

static inline const char *strcasestr(const char *text, const char *part) {
    for (; _strnicmp(text, part, strlen(part)) != 0; text++) {
        if (!*text) {
            return NULL;
        }
    }
    return text;
}
