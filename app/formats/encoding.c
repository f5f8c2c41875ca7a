#include "app/formats/encoding.h"

#include <iconv.h>
#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>
#include <uchardet.h>

/* No encoding grows more than threefold on its way to UTF-8. */
enum { SAMPLE_BYTES = 1 << 16, MAX_GROWTH = 3 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

/** How many bytes at the start are valid UTF-8. */
static size_t utf8_bytes(const char *bytes, size_t size) {
    const uint8_t *const first = (const uint8_t *)bytes;
    for (const uint8_t *at = first; at < first + size;) {
        const uint8_t *const character = at;
        int32_t code;
        if (*at < 0x80) {
            at++;
        } else if (av_utf8_decode(&code, &at, first + size, AV_UTF8_FLAG_ACCEPT_NON_CHARACTERS) <
                   0) {
            return (size_t)(character - first);
        }
    }
    return size;
}

/** Empty if the bytes seem to be in no encoding. */
static short_string name_encoding(const char *bytes, size_t size) {
    const size_t valid = utf8_bytes(bytes, size);
    if (valid == size) {
        return string_of("UTF-8");
    }
    const size_t first = valid - FFMIN(valid, SAMPLE_BYTES / 2);
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes + first, FFMIN(size - first, SAMPLE_BYTES));
    uchardet_data_end(detector);
    const short_string name = string_of("%s", uchardet_get_charset(detector));
    uchardet_delete(detector);
    return name;
}

/** Returns the end of what was written to `text`, or NULL. */
static char *convert(const char *encoding, char *bytes, size_t size, char *text) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    size_t room = size * MAX_GROWTH;
    const bool whole = iconv(converter, &bytes, &size, &text, &room) != (size_t)-1;
    iconv_close(converter);
    return whole ? text : NULL;
}

char *encoding_to_utf8(char *bytes, size_t size, short_string *guessed, cqt_error *error) {
    const short_string encoding = name_encoding(bytes, size);
    *guessed = av_strstart(encoding.text, "UTF-", NULL) ? (short_string){""} : encoding;
    char *text = malloc(size * MAX_GROWTH + 1);
    if (!text) {
        cqt_out_of_memory(error);
        return NULL;
    }
    char *end = encoding.text[0] ? convert(encoding.text, bytes, size, text) : NULL;
    if (!end) {
        free(text);
        cqt_fail(error, CQT_ERROR_IO,
                 "is not a text file, or not in a known encoding such as UTF-8");
        return NULL;
    }
    *end = '\0';
    const char *from = text;
    av_strstart(text, BYTE_ORDER_MARK, &from);
    char *to = text;
    for (; from < end; from++) {
        *to = *from;
        to += *from != '\0';
    }
    *to = '\0';
    return text;
}
