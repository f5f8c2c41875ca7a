#include "app/formats/marks.h"

#include "app/formats/decoder.h"
#include "app/formats/encoding.h"
#include "app/formats/input.h"
#include "app/formats/marks_layout.h"
#include "app/platform/report.h"

#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>

enum { AUDACITY_NO_FREQUENCY = -1 };

typedef struct {
    timed_event mark;
    char *text;
    size_t line;
    double selection; /**< Raven's number, which a mark has once for each view; or 0. */
    bool waveform;
} mark_row;

typedef struct {
    marks_layout layout;
    bool decimal_points, decimal_commas; /**< Whether any number plainly has them. */
    mark_row *rows;
    size_t count;
    cqt_error *error;
} marks_reader;

static bool holds_data(const marks_reader *reader, const sheet_row *row) {
    const bool comment = row->filled == 1 && row->cells[0][0] == '#';
    return row->line >= reader->layout.first_line && !comment;
}

/** The first pass: counts the marks, and notes the decimal marks. */
static bool survey_row(void *context, const sheet_row *row) {
    marks_reader *reader = context;
    if (!holds_data(reader, row)) {
        return true;
    }
    const bool frequencies = marks_row_is_frequencies(row);
    for (size_t role = COLUMN_START; role <= COLUMN_HIGH; role++) {
        const char *cell = sheet_cell(row, frequencies ? role : reader->layout.columns[role]);
        const char mark = sheet_decimal_mark(cell);
        reader->decimal_points |= mark == '.';
        reader->decimal_commas |= mark == ',';
    }
    reader->count += !frequencies;
    return reader->count <= EVENT_LIST_MAX_EVENTS ||
           cqt_fail(reader->error, CQT_ERROR_RANGE, "has more than %d marks, which is the limit",
                    EVENT_LIST_MAX_EVENTS);
}

/** A number like 1,234 is read as the file's other numbers suggest. */
static bool read_number(const marks_reader *reader, const sheet_row *row, size_t column,
                        column_role role, double *value) {
    static const char *const names[] = {"start", "end", "low frequency", "high frequency"};
    const char *cell = sheet_cell(row, column);
    const bool hz = role >= COLUMN_LOW;
    const char mark = sheet_doubtful_mark(cell), separator = reader->layout.table.separator;
    const bool alike = mark == '.' ? reader->decimal_points : reader->decimal_commas;
    const bool unlike = mark == '.' ? reader->decimal_commas : reader->decimal_points;
    const bool usual = mark == '.' || separator == ';' || (separator == '\t' && !hz);
    if (mark && !alike && (unlike ? !hz : !usual)) {
        return cqt_fail(reader->error, CQT_ERROR_IO,
                        "line %zu: the %s, \"%s\", may have decimals or thousands; write it with "
                        "the same decimal mark as the rest, and no separator of thousands",
                        row->line, names[role], cell);
    }
    if (!*cell) {
        return cqt_fail(reader->error, CQT_ERROR_IO, "line %zu: the %s is missing", row->line,
                        names[role]);
    }
    return (sheet_number(cell, mark && !alike && unlike, value) && !(hz && strchr(cell, ':'))) ||
           cqt_fail(reader->error, CQT_ERROR_IO,
                    "line %zu: the %s, \"%.40s\", is not a number of %s", row->line, names[role],
                    cell, hz ? "hertz" : "seconds");
}

/** R writes NA for an empty cell. */
static bool lacks_number(const sheet_row *row, size_t column) {
    return !*sheet_cell(row, column) || strcmp(sheet_cell(row, column), "NA") == 0;
}

static bool read_pitch(const marks_reader *reader, const sheet_row *row, size_t low, size_t high,
                       timed_event *mark) {
    return (lacks_number(row, low) && lacks_number(row, high)) ||
           (read_number(reader, row, low, COLUMN_LOW, &mark->low_hz) &&
            read_number(reader, row, high, COLUMN_HIGH, &mark->high_hz));
}

static bool read_frequencies(const marks_reader *reader, const sheet_row *row) {
    if (reader->count == 0) {
        return cqt_fail(reader->error, CQT_ERROR_IO,
                        "line %zu: has frequencies, but no label above it", row->line);
    }
    timed_event *mark = &reader->rows[reader->count - 1].mark;
    if (!read_pitch(reader, row, 1, 2, mark)) {
        return false;
    }
    mark->low_hz = mark->low_hz == AUDACITY_NO_FREQUENCY ? 0 : mark->low_hz;
    if (mark->high_hz == AUDACITY_NO_FREQUENCY) {
        mark->high_hz = mark->low_hz > 0 ? EVENT_MAX_HZ : 0;
    }
    return true;
}

static const char *text_of(const marks_layout *layout, const sheet_row *row) {
    const char *text = "";
    for (size_t i = 0; i < layout->text_count && !*text; i++) {
        text = sheet_cell(row, layout->texts[i]);
    }
    return text + (layout->format == MARKS_CSV && *text == '\'' && marks_text_is_guarded(text));
}

static bool read_mark(marks_reader *reader, const sheet_row *row) {
    const marks_layout *layout = &reader->layout;
    const size_t *columns = layout->columns;
    mark_row *made = &reader->rows[reader->count++];
    timed_event *mark = &made->mark;
    made->line = row->line;
    made->waveform = av_stristart(sheet_cell(row, columns[COLUMN_VIEW]), "waveform", NULL);
    if (!sheet_number(sheet_cell(row, columns[COLUMN_SELECTION]), true, &made->selection)) {
        made->selection = 0;
    }
    const bool point = layout->format == MARKS_AUDACITY && marks_row_is_point(row);
    const bool moment = point || lacks_number(row, columns[COLUMN_END]);
    if (!(mark->text = made->text = strdup(point ? row->cells[1] : text_of(layout, row)))) {
        return cqt_out_of_memory(reader->error);
    }
    return read_number(reader, row, columns[COLUMN_START], COLUMN_START, &mark->start_seconds) &&
           read_number(reader, row, columns[moment ? COLUMN_START : COLUMN_END], COLUMN_END,
                       &mark->end_seconds) &&
           read_pitch(reader, row, columns[COLUMN_LOW], columns[COLUMN_HIGH], mark);
}

static bool read_row(void *context, const sheet_row *row) {
    marks_reader *reader = context;
    if (!holds_data(reader, row)) {
        return true;
    }
    if (row->filled > reader->layout.width) {
        return cqt_fail(reader->error, CQT_ERROR_IO, "line %zu: has %zu cells, but %s %zu; %s",
                        row->line, row->filled,
                        reader->layout.format == MARKS_AUDACITY
                            ? "the file has no header, and Audacity's labels have"
                            : "the header has",
                        reader->layout.width, "a cell that holds the separator needs quotes");
    }
    return marks_row_is_frequencies(row) ? read_frequencies(reader, row) : read_mark(reader, row);
}

/** Brings the views of a selection together, with the waveform last. */
static int compare_rows(const void *first, const void *second) {
    const mark_row *a = first, *b = second;
    const double keys[][2] = {{a->selection, b->selection},
                              {a->mark.start_seconds, b->mark.start_seconds},
                              {a->waveform, b->waveform},
                              {(double)a->line, (double)b->line}};
    int order = 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(keys) && order == 0; i++) {
        order = FFDIFFSIGN(keys[i][0], keys[i][1]);
    }
    return order;
}

static bool same_selection(const mark_row *a, const mark_row *b) {
    return a->selection != 0 && a->selection == b->selection &&
           a->mark.start_seconds == b->mark.start_seconds &&
           a->mark.end_seconds == b->mark.end_seconds;
}

static bool collect(marks_reader *reader, event_list *marks) {
    if (reader->layout.format == MARKS_RAVEN) {
        qsort(reader->rows, reader->count, sizeof *reader->rows, compare_rows);
    }
    for (size_t i = 0; i < reader->count; i++) {
        const mark_row *row = &reader->rows[i];
        cqt_error fault;
        if ((i == 0 || !same_selection(row - 1, row)) &&
            !event_list_add(marks, row->mark, &fault)) {
            return cqt_fail(reader->error, fault.code, "line %zu: %s", row->line, fault.message);
        }
    }
    event_list_sort(marks);
    return true;
}

static bool read_table(const char *text, event_list *marks, cqt_error *error) {
    marks_reader reader = {.error = error};
    if (!marks_find_layout(text, &reader.layout, error) ||
        !sheet_visit(&reader.layout.table, survey_row, &reader, error)) {
        return false;
    }
    if (!(reader.rows = calloc(reader.count + 1, sizeof *reader.rows))) {
        return cqt_out_of_memory(error);
    }
    reader.count = 0;
    const bool read =
        sheet_visit(&reader.layout.table, read_row, &reader, error) && collect(&reader, marks);
    for (size_t i = 0; i < reader.count; i++) {
        free(reader.rows[i].text);
    }
    free(reader.rows);
    return read;
}

event_list *marks_read(const char *path, cqt_error *error) {
    size_t size;
    short_string guessed;
    char *bytes = input_read_all(path, MARKS_MAX_FILE_MEGABYTES, &size, error);
    char *text = bytes ? encoding_to_utf8(bytes, size, &guessed, error) : NULL;
    free(bytes);
    event_list *marks = text ? event_list_create(error) : NULL;
    if (marks && !text[strspn(text, " \t\r\n")]) {
        /* Audacity writes an empty file where there are no labels. */
        report_warning("%s: is empty, so it has no marks", decoder_name(path));
    } else if (marks && !read_table(text, marks, error)) {
        event_list_destroy(marks);
        marks = NULL;
    } else if (marks && guessed.text[0]) {
        report_warning("%s: is not Unicode, and was read as %s; if its texts look wrong, save it "
                       "as UTF-8",
                       decoder_name(path), guessed.text);
    }
    free(text);
    return marks;
}
