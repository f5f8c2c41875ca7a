#include "app/formats/numbers.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/** Moves past one character if it is among `choices`. */
static bool skip_one(const char **text, const char *choices) {
    const bool found = **text && strchr(choices, **text);
    *text += found;
    return found;
}

static size_t skip_digits(const char **text) {
    const size_t count = strspn(*text, "0123456789");
    *text += count;
    return count;
}

/** The C library's conversions follow the locale, so they run between these two calls. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before) {
    freelocale(uselocale(before));
}

static bool convert(const char *text, double *value) {
    const locale_t before = enter_c_locale();
    *value = strtod(text, NULL) + 0.0; /* The sum makes -0 plain 0. */
    leave_c_locale(before);
    return isfinite(*value);
}

/** Moves past a run of digits, whose value it gives. */
static size_t read_digits(const char **text, double *value) {
    const char *digit = *text;
    const size_t count = skip_digits(text);
    for (*value = 0; digit < *text; digit++) {
        *value = *value * 10 + (*digit - '0');
    }
    return isfinite(*value) ? count : 0;
}

bool parse_number(const char *text, double *value) {
    const char *rest = text;
    skip_one(&rest, "+-");
    bool complete = skip_digits(&rest) > 0;
    if (skip_one(&rest, ".")) {
        complete = skip_digits(&rest) > 0;
    }
    if (complete && skip_one(&rest, "eE")) {
        skip_one(&rest, "+-");
        complete = skip_digits(&rest) > 0;
    }
    return complete && !*rest && convert(text, value);
}

bool parse_whole(const char *text, double *value) {
    return !strpbrk(text, ".eE") && parse_number(text, value);
}

bool parse_time(const char *text, double *seconds) {
    if (!strchr(text, ':')) {
        return parse_number(text, seconds);
    }
    double minutes, part;
    if (!read_digits(&text, &minutes) || !skip_one(&text, ":")) {
        return false;
    }
    if (strchr(text, ':')) {
        if (read_digits(&text, &part) != 2 || part >= 60 || !skip_one(&text, ":")) {
            return false;
        }
        minutes = minutes * 60 + part;
    }
    const char *rest = text;
    if (skip_digits(&rest) != 2 || strpbrk(rest, "eE") || !parse_number(text, &part)) {
        return false;
    }
    *seconds = minutes * 60 + part;
    return part < 60 && isfinite(*seconds);
}

bool parse_size(const char *text, double *width, double *height) {
    return read_digits(&text, width) && skip_one(&text, "xX") && read_digits(&text, height) &&
           !*text;
}

short_string string_of_number(double value) {
    const locale_t before = enter_c_locale();
    const short_string made = string_of("%.10g", value);
    leave_c_locale(before);
    return made;
}
