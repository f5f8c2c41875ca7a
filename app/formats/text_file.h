/** Small files that people write or swap, read whole. No error message names the file. */
#pragma once

#include <tonefall.h>

/** The file's bytes and a zero after them. Release with free. Fails past `max_bytes`. */
uint8_t *small_file_read(const char *path, size_t max_bytes, size_t *size, cqt_error *error);

/** As encoding_to_utf8, for text in which an unreadable character does no harm: it is replaced.
 *  Every kind of line end becomes "\n". Release with g_free. */
char *text_decode(char *bytes, size_t size);
