#include "app/formats/text_file.h"

#include "app/formats/encoding.h"
#include "app/formats/input.h"

#include <glib.h>
#include <stdlib.h>

uint8_t *small_file_read(const char *path, size_t max_bytes, size_t *size, cqt_error *error) {
    input *in = input_open(path, error);
    if (!in) {
        return NULL;
    }
    const bool fits =
        input_seekable(in) && input_size(in) > 0 && (size_t)input_size(in) < max_bytes;
    const size_t room = (fits ? (size_t)input_size(in) : max_bytes) + 1;
    uint8_t *bytes = calloc(room + 1, 1);
    *size = 0;
    for (size_t count = 1; bytes && count && *size < room; *size += count) {
        count = input_read(in, bytes + *size, room - *size);
    }
    const bool done =
        (bytes || cqt_out_of_memory(error)) && input_check(in, error) &&
        (*size <= max_bytes || cqt_fail(error, CQT_ERROR_RANGE,
                                        "it is larger than the limit of %zu MiB", max_bytes >> 20));
    input_close(in);
    if (!done) {
        free(bytes);
        return NULL;
    }
    return bytes;
}

char *text_decode(char *bytes, size_t size) {
    short_string guessed;
    char *converted = encoding_to_utf8(bytes, size, &guessed, NULL);
    char *text = g_utf8_make_valid(converted ? converted : bytes, converted ? -1 : (gssize)size);
    free(converted);
    char *to = text;
    for (const char *from = text; *from; from++) {
        from += from[0] == '\r' && from[1] == '\n';
        *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = 0;
    return text;
}
