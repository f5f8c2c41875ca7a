/** Everything the program says on standard error: messages and the progress bar.
 *
 *  Any thread may call these, except an audio callback. A message is one line that starts with
 *  "tonefall: ". Control characters and invalid UTF-8 in it are written as escapes, so file names
 *  and tags can be passed as they are. */
#pragma once

#include <stdio.h>
#include <tonefall.h>

/** Only a CQT_ERROR_DEVICE keeps its line breaks, for the compiler's log that may follow. */
void report_error(const cqt_error *error);

/** A failure that has no cqt_error, or a fact that the user should know. */
void report_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** Something is wrong, but the work goes on. */
void report_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** Said only under --verbose. */
void report_verbose(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_set_verbose(bool verbose);

/** A renderer's callback for OpenGL's debug output. */
void report_opengl(const char *message);

/** With this in the environment, progress is lines of "%" and thousandths, for child.h to read. */
#define REPORT_PROGRESS_VARIABLE "TONEFALL_PROGRESS"

/** Shows a bar if standard error is a terminal and the work has lasted long enough to need one.
 *  `fraction` is from 0 to 1, or negative when unknown. Cheap enough to call for every block. */
void report_progress(const char *label, double fraction);
void report_progress_end(void);

/** Writes text from outside, such as a device's name, with the same escapes as a message. */
void report_write_escaped(FILE *stream, const char *text);
