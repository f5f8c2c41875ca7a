#include "app/cli/text.h"

#include <libavutil/avstring.h>
#include <stdbool.h>
#include <string.h>

size_t text_printable_bytes(const char *text) {
    const uint8_t *const start = (const uint8_t *)text;
    const uint8_t *end = start;
    int32_t code = 0;
    if (av_utf8_decode(&code, &end, start + strnlen(text, 4), 0) < 0) {
        return 0;
    }
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool breaks_or_reorders_line =
        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || breaks_or_reorders_line ? 0 : (size_t)(end - start);
}
