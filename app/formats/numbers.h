/** Numbers as they are typed, the same in every locale.
 *
 *  A parser takes the whole text or fails: no spaces, units, hexadecimal, "nan" or "inf", and
 *  nothing half typed such as "1.", "2e" or "3:". A result is always finite. */
#pragma once

#include "app/platform/text.h"

#include <stdbool.h>

/** 12, -0.5, .5 or 1e3. */
bool parse_number(const char *text, double *value);

/** Digits, perhaps after a sign. */
bool parse_whole(const char *text, double *value);

/** A number, m:ss or h:mm:ss, where the seconds may have a fraction. */
bool parse_time(const char *text, double *seconds);

/** 1920x1080. */
bool parse_size(const char *text, double *width, double *height);

/** To ten significant digits, in a form that parse_number reads. */
short_string string_of_number(double value);
