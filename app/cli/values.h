/** One option's value: from text into its field, and back. */
#pragma once

#include "app/cli/table.h"
#include "app/platform/text.h"

/** A field that holds text keeps the pointer. An error reads on from the option's name, as in
 *  "must be a number from 0 to 9, not 'x'", and leaves the field unusable. */
bool value_read(options *opts, option_id option, const char *text, cqt_error *error);

/** Turns a switch the other way. */
void value_invert(options *opts, option_id option);

/** The value as it would be typed, or NULL for one that is absent. It may lie in `buffer`. */
const char *value_text(const options *opts, option_id option, short_string *buffer);

/** For a message: "--fmax 30000", or "fmax = 30000 in the config". */
short_string value_cited(const options *opts, option_id option);

/** Whether this kind of value is the user's own text, to be kept as it is. */
bool value_is_text(value_kind kind);

/** What the option accepts, such as "a whole number from 1 to 1200". */
short_string value_limits(const option_spec *spec);
