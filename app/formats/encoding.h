/** Bytes to UTF-8, by uchardet and iconv. */
#pragma once

#include "app/platform/text.h"

#include <tonefall.h>

/** Returns a string to free, with no byte-order mark, or NULL if the bytes are not text. Zero
 *  characters are left out. `guessed` is set to the name of the encoding where it is not Unicode
 *  and so may be wrong, and is otherwise empty. */
char *encoding_to_utf8(char *bytes, size_t size, short_string *guessed, cqt_error *error);
