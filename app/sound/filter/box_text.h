/** Boxes of time and pitch as people type them: `1:20..1:32,E1..C3`. A bound left out is open. */
#pragma once

#include "app/project/event.h"
#include "app/project/value.h"

/** The boxes of one option, such as "--keep", which an error names. Notes are tuned to `a4_hz`. */
event_list *box_list_parse(const text_list *texts, const char *option, double a4_hz,
                           cqt_error *error);
