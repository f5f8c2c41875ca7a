/** Text such as remarks and lyrics, which must never keep a file from being read. */
#pragma once

#include <stddef.h>

/** As encoding_to_utf8, but a character that cannot be read is replaced.
 *  Every kind of line end becomes "\n". Release with g_free. */
char *text_decode(char *bytes, size_t size);
