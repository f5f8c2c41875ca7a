#include "app/formats/marks_layout.h"

#include "app/platform/text.h"

#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <string.h>

/* The table must start within this many lines. */
enum { MAX_TITLE_LINES = 100 };

/* Columns' names, as key_of gives them. */
static const char *const ROLE_NAMES[COLUMN_ROLES] = {
    [COLUMN_START] = "start,starts,starttime,starttimes,begintime,begintimes",
    [COLUMN_END] = "end,ends,endtime,endtimes",
    [COLUMN_LOW] = "lowhz,lowfreq,lowfreqhz",
    [COLUMN_HIGH] = "highhz,highfreq,highfreqhz",
    [COLUMN_SELECTION] = "selection",
    [COLUMN_VIEW] = "view",
};
static const char *const TEXT_NAMES[] = {"text",       "annotation", "label", "species",
                                         "commonname", "comment",    "notes"};
static const char RAVEN_OTHER_NAMES[] = "channel,beginfile,endfile,beginpath,endpath,begindate,"
                                        "enddate,begindatetime,beginclocktime,endclocktime,"
                                        "beginhour,occupancy";

/** A name's ASCII letters and digits, in lower case. */
static short_string key_of(const char *name) {
    short_string key = {""};
    for (size_t length = 0; *name && length + 1 < sizeof key.text; name++) {
        const int letter = av_tolower(*name);
        if (av_isdigit(letter) || (letter >= 'a' && letter <= 'z')) {
            key.text[length++] = (char)letter;
        }
    }
    return key;
}

static bool is_named(const char *cell, const char *names) {
    const short_string key = key_of(cell);
    return key.text[0] && av_match_list(key.text, names, ',');
}

static size_t find_column(const sheet_row *header, const char *names) {
    for (size_t i = 0; i < header->filled; i++) {
        if (is_named(header->cells[i], names)) {
            return i;
        }
    }
    return COLUMN_ABSENT;
}

/** Raven's measurements have their unit in brackets; its users name the other columns. */
static bool is_annotation(const char *name) {
    bool known = is_named(name, RAVEN_OTHER_NAMES);
    for (size_t role = 0; role < COLUMN_ROLES; role++) {
        known |= is_named(name, ROLE_NAMES[role]);
    }
    return *name && !known && !strchr(name, '(');
}

static void add_text_column(marks_layout *layout, size_t column) {
    if (column != COLUMN_ABSENT && layout->text_count < MAX_TEXT_COLUMNS) {
        layout->texts[layout->text_count++] = column;
    }
}

static bool read_header(marks_layout *layout, const sheet_row *row) {
    for (size_t role = 0; role < COLUMN_ROLES; role++) {
        layout->columns[role] = find_column(row, ROLE_NAMES[role]);
    }
    const size_t start = layout->columns[COLUMN_START];
    if (start == COLUMN_ABSENT || layout->columns[COLUMN_END] == COLUMN_ABSENT) {
        return false;
    }
    const bool raven = av_strstart(key_of(row->cells[start]).text, "begin", NULL);
    layout->format = raven ? MARKS_RAVEN : MARKS_CSV;
    layout->first_line = row->line + 1;
    layout->width = row->count;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(TEXT_NAMES) && (raven || !layout->text_count); i++) {
        add_text_column(layout, find_column(row, TEXT_NAMES[i]));
    }
    const bool named = layout->text_count > 0;
    for (size_t i = 0; i < row->filled && !named; i++) {
        add_text_column(layout, is_annotation(row->cells[i]) ? i : COLUMN_ABSENT);
    }
    return true;
}

static bool has_number(const sheet_row *row, size_t column) {
    double value;
    return sheet_number(sheet_cell(row, column), false, &value);
}

bool marks_row_is_frequencies(const sheet_row *row) {
    return strcmp(row->cells[0], "\\") == 0;
}

bool marks_row_is_point(const sheet_row *row) {
    return row->filled == 2 && has_number(row, 0) && !has_number(row, 1);
}

/** A search with one separator. */
typedef struct {
    marks_layout layout;
    size_t found_line; /**< Of the header, or of the first row with two times. */
    size_t label_line; /**< Of the first row that is a label, or a faulty one. */
} search;

static bool search_row(void *context, const sheet_row *row) {
    search *state = context;
    if (row->line > MAX_TITLE_LINES) {
        return false;
    }
    const unsigned times = has_number(row, 0) + has_number(row, 1);
    const bool label = times == 2 || (times == 1 && row->filled > 2) ||
                       (state->layout.table.separator == '\t' && marks_row_is_point(row));
    if (label && !state->label_line) {
        state->label_line = row->line;
    }
    if (times == 2 || (!label && read_header(&state->layout, row))) {
        state->found_line = row->line;
    }
    return !state->found_line;
}

static marks_layout audacity_layout(sheet table, size_t first_line) {
    return (marks_layout){
        .table = table,
        .format = MARKS_AUDACITY,
        .first_line = first_line,
        .width = 3,
        .columns = {0, 1, COLUMN_ABSENT, COLUMN_ABSENT, COLUMN_ABSENT, COLUMN_ABSENT},
        .texts = {2},
        .text_count = 1};
}

bool marks_find_layout(const char *text, marks_layout *layout, cqt_error *error) {
    const size_t size = strlen(text);
    size_t best_line = SIZE_MAX;
    for (const char *separator = "\t;,"; *separator && best_line > 1; separator++) {
        search state = {.layout.table = sheet_of(text, size, *separator)};
        sheet_visit(&state.layout.table, search_row, &state, NULL);
        /* Labels with no row of two times count for least. */
        const size_t line = state.found_line                         ? state.found_line
                            : state.label_line && *separator == '\t' ? MAX_TITLE_LINES + 1
                                                                     : SIZE_MAX;
        if (line < best_line) {
            best_line = line;
            *layout = state.layout.width ? state.layout
                                         : audacity_layout(state.layout.table, state.label_line);
        }
    }
    return best_line != SIZE_MAX ||
           cqt_fail(error, CQT_ERROR_IO,
                    "is not a file of marks: it has no columns \"start\" and \"end\", no Audacity "
                    "labels, and no \"Begin Time (s)\" and \"End Time (s)\" of Raven");
}
