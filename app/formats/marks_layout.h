/** Finds the table in a file of marks: its separator, its first row and its columns. */
#pragma once

#include "app/formats/marks.h"
#include "app/formats/sheet.h"

typedef enum {
    COLUMN_START,
    COLUMN_END,
    COLUMN_LOW,
    COLUMN_HIGH,
    COLUMN_SELECTION,
    COLUMN_VIEW,
    COLUMN_ROLES,
} column_role;

enum { COLUMN_ABSENT = SHEET_MAX_COLUMNS, MAX_TEXT_COLUMNS = 16 };

typedef struct {
    sheet table;
    marks_format format;
    size_t first_line; /**< Titles and the header lie above it. */
    size_t width;      /**< How many cells a row may fill. */
    size_t columns[COLUMN_ROLES];
    size_t texts[MAX_TEXT_COLUMNS]; /**< A mark's text is in the first of these that is filled. */
    size_t text_count;
} marks_layout;

/** `text` must outlive the layout. Fails if it is in none of the three formats. */
bool marks_find_layout(const char *text, marks_layout *layout, cqt_error *error);

/** Whether the row is Audacity's line of frequencies for the label above it. */
bool marks_row_is_frequencies(const sheet_row *row);

/** Whether the row has a time and a text alone, which Audacity reads as a point label. */
bool marks_row_is_point(const sheet_row *row);
