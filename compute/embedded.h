/** Files compiled into the program by cmake/Embed.cmake. */
#pragma once

#include <stddef.h>

/** One entry of a table that ends with a null `name`. */
typedef struct {
    const char *name; /**< Without its folder. */
    const char *text; /**< Followed by a zero byte that `size` does not count. */
    size_t size;
} embedded_file;
