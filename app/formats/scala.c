#include "app/formats/scala.h"

#include "app/formats/input.h"
#include "app/formats/lenient_text.h"
#include "app/platform/text.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { QUOTED_CHARACTERS = 40 };

#define DIGITS "0123456789"

typedef struct {
    const char *rest; /* The lines not yet read. */
    const char *line; /* The latest, from its first character that is no space. */
    size_t number;
} line_reader;

static const char *skip_spaces(const char *text) {
    while (*text != '\n' && g_unichar_isspace(g_utf8_get_char(text))) {
        text = g_utf8_next_char(text);
    }
    return text;
}

static bool is_blank(const char *line) {
    return *line == '\n' || !*line;
}

/** Moves to the next line that is no comment, and if `filled`, is not blank. */
static bool next_line(line_reader *lines, bool filled) {
    while (*lines->rest) {
        lines->line = skip_spaces(lines->rest);
        lines->rest += strcspn(lines->rest, "\n");
        lines->rest += *lines->rest == '\n';
        lines->number++;
        if (*lines->line != '!' && !(filled && is_blank(lines->line))) {
            return true;
        }
    }
    return false;
}

static bool refuse(const line_reader *lines, const char *complaint, cqt_error *error) {
    const char *end = lines->line;
    for (int i = 0; i < QUOTED_CHARACTERS && !is_blank(end); i++) {
        end = g_utf8_next_char(end);
    }
    return cqt_fail(error, CQT_ERROR_RANGE, "line %zu: '%.*s' %s", lines->number,
                    (int)(end - lines->line), lines->line, complaint);
}

/** The value of the first `length` characters alone, whatever the locale. */
static double number_of(const char *text, size_t length) {
    char *digits = g_strndup(text, length);
    const double value = g_ascii_strtod(digits, NULL);
    g_free(digits);
    return value;
}

static bool is_count(const char *line) {
    const size_t digits = strspn(line, DIGITS);
    return digits > 0 && !g_ascii_isalpha(line[digits]) && line[digits] != '.' &&
           line[digits] != '/' && line[digits] != '-';
}

/** Anything after a valid pitch is a remark. */
static bool read_pitch(const line_reader *lines, double *cents, cqt_error *error) {
    const char *text = lines->line;
    const size_t sign = *text == '-' || *text == '+', whole = strspn(text + sign, DIGITS);
    const char *after = text + sign + whole;
    const size_t decimals = *after == '.' || *after == ',' ? strspn(after + 1, DIGITS) : 0;
    if (whole + decimals == 0) {
        return refuse(lines, "is not a pitch, such as 701.955 in cents or the ratio 3/2", error);
    }
    if (*after == ',' && decimals) {
        return refuse(lines, "has a comma; write cents with a point, as in 701.955", error);
    }
    if (*after == '.') {
        *cents = number_of(text, sign + whole + 1 + decimals);
    } else {
        double ratio = number_of(text, sign + whole);
        if (*skip_spaces(after) == '/') {
            const char *below = skip_spaces(skip_spaces(after) + 1);
            const size_t digits = strspn(below, DIGITS);
            const bool whole_number = below[digits] != '/' &&
                                      !(below[digits] == '.' && g_ascii_isdigit(below[digits + 1]));
            ratio =
                whole_number && number_of(below, digits) > 0 ? ratio / number_of(below, digits) : 0;
        }
        if (!(ratio > 0)) {
            return refuse(lines, "is not a ratio of two whole numbers above 0, such as 3/2", error);
        }
        *cents = 1200 * log2(ratio);
    }
    return fabs(*cents) <= 1e6 || refuse(lines, "is out of range", error);
}

static bool read_count(line_reader *lines, size_t *count, cqt_error *error) {
    bool found = next_line(lines, false);
    const bool described = found && !is_blank(lines->line);
    found = found && next_line(lines, true);
    if (found && !described && !is_count(lines->line)) {
        line_reader ahead = *lines; /* The blank line may have come before the description. */
        if (next_line(&ahead, true) && is_count(ahead.line)) {
            *lines = ahead;
        }
    }
    if (!found) {
        return cqt_fail(error, CQT_ERROR_RANGE,
                        "line %zu: the file ends before the number of notes",
                        lines->number + !lines->number);
    }
    if (!is_count(lines->line)) {
        return refuse(lines, "is not the number of notes, which follows one line of description",
                      error);
    }
    *count = (size_t)fmin(1e15, number_of(lines->line, strspn(lines->line, DIGITS)));
    return true;
}

cqt_temperament *scala_parse(const char *text, int tonic, cqt_error *error) {
    line_reader lines = {.rest = text, .line = text};
    size_t count = 0;
    if (!read_count(&lines, &count, error)) {
        return NULL;
    }
    const size_t count_line = lines.number;
    double *cents = calloc(MIN(count, strlen(lines.rest)) + 1, sizeof *cents);
    bool fine = cents || cqt_out_of_memory(error);
    for (size_t i = 0; fine && i < count; i++) {
        fine = next_line(&lines, true)
                   ? read_pitch(&lines, &cents[i], error)
                   : cqt_fail(error, CQT_ERROR_RANGE,
                              "line %zu gives %zu notes, but the file ends at line %zu after %zu",
                              count_line, count, lines.number, i);
    }
    if (fine && count && fabs(cents[count - 1]) < 1) {
        fine = refuse(
            &lines, "is the last pitch, at which the scale repeats: it cannot be the tonic", error);
    }
    cqt_temperament *scale = fine ? cqt_temperament_create(cents, count, tonic, error) : NULL;
    free(cents);
    return scale;
}

cqt_temperament *temperament_open(const char *name_or_path, int tonic, cqt_error *error) {
    const char *const *names = cqt_temperament_names();
    for (const char *const *name = names; *name; name++) {
        if (!*name_or_path || g_ascii_strcasecmp(name_or_path, *name) == 0) {
            return cqt_temperament_named(*name, tonic, error);
        }
    }
    if (!strpbrk(name_or_path, "./") && access(name_or_path, F_OK) != 0) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "'%s' is neither a Scala file nor the temperament %s",
                 name_or_path, string_of_choices(names).text);
        return NULL;
    }
    cqt_error cause;
    size_t size;
    char *bytes = input_read_all(name_or_path, SCALA_MAX_MEGABYTES, &size, &cause);
    char *text = bytes ? text_decode(bytes, size) : NULL;
    free(bytes);
    cqt_temperament *scale = text ? scala_parse(text, tonic, &cause) : NULL;
    g_free(text);
    if (!scale) {
        cqt_fail(error, cause.code, "%s: %s", name_or_path, cause.message);
    }
    return scale;
}
