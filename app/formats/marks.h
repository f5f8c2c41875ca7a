/** Files of marks: our CSV, Audacity's labels and Raven's selection tables. */
#pragma once

#include "app/platform/output.h"
#include "app/project/event.h"

enum { MARKS_MAX_FILE_MEGABYTES = 256 };

typedef enum { MARKS_CSV, MARKS_AUDACITY, MARKS_RAVEN } marks_format;

/** Reads any of the three, told apart by content, into a sorted list. "-" is standard input.
 *  No error message names the file: they read well as "NAME: MESSAGE". */
event_list *marks_read(const char *path, cqt_error *error);

/** Does not commit `out`. */
bool marks_write(const event_list *marks, marks_format format, output *out, cqt_error *error);

/** Whether `text` starts with =, +, - or @, after any apostrophes. In our CSV such a text has one
 *  more apostrophe, so that a spreadsheet does not take it for a formula. */
bool marks_text_is_guarded(const char *text);
