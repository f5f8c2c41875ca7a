/** Text that people typed, or that came from their files. */
#pragma once

#include <stddef.h>

/** The length of the UTF-8 character at `text` if a terminal can safely show it, else 0. */
size_t text_printable_bytes(const char *text);
