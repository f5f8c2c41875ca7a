#include "app/platform/text.h"

#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WORD_BYTES = 32, SHORTEST_PREFIX = 3 };

short_string string_of(const char *format, ...) {
    short_string made;
    va_list values;
    va_start(values, format);
    vsnprintf(made.text, sizeof made.text, format, values);
    va_end(values);
    return made;
}

short_string sentence_of(const char *text) {
    return string_of("%c%s.", av_toupper(text[0]), text + 1);
}

short_string string_of_list(const char *const *words, const char *conjunction) {
    const short_string last = string_of(" %s ", conjunction);
    short_string made = {""};
    for (size_t i = 0; words[i]; i++) {
        const char *joint = i == 0 ? "" : words[i + 1] ? ", " : last.text;
        av_strlcatf(made.text, sizeof made.text, "%s%s", joint, words[i]);
    }
    return made;
}

short_string string_of_choices(const char *const *words) {
    return string_of_list(words, "or");
}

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

bool text_is_utf8(const char *text) {
    const uint8_t *next = (const uint8_t *)text, *const end = next + strlen(text);
    for (int32_t code; next < end;) {
        if (av_utf8_decode(&code, &next, end, AV_UTF8_FLAG_ACCEPT_NON_CHARACTERS) < 0) {
            return false;
        }
    }
    return true;
}

void text_copy(char *to, const char *from, size_t capacity) {
    size_t length = strnlen(from, capacity - 1);
    for (int back = 0; back < 3 && length > 0 && (from[length] & 0xc0) == 0x80; back++) {
        length--;
    }
    memmove(to, from, length);
    to[length] = '\0';
}

/** How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, MAX_WORD_BYTES), columns = strnlen(b, MAX_WORD_BYTES);
    size_t cost[MAX_WORD_BYTES + 1][MAX_WORD_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool same = av_tolower(a[i - 1]) == av_tolower(b[j - 1]);
            cost[i][j] = FFMIN3(cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = FFMIN(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const char *text_closest(const char *typed, const char *const *words) {
    const size_t length = strlen(typed);
    const char *closest = NULL;
    size_t least = (length + 1) / 3 + 1;
    for (; *words; words++) {
        const bool cut_short = length >= SHORTEST_PREFIX && av_stristart(*words, typed, NULL);
        const size_t distance = cut_short ? 1 : edit_distance(typed, *words);
        if (distance < least) {
            least = distance;
            closest = *words;
        }
    }
    return closest;
}
