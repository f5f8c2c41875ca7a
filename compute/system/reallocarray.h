/** For a C library that lacks it. */
#pragma once

#include <stdlib.h>

static inline void *reallocarray(void *memory, size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, bytes);
}
