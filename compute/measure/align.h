/** Finds which sung note answers each note of a target, at the singer's own tempo. */
#pragma once

#include <tonefall/measure.h>

#define NOT_SUNG SIZE_MAX

/** Writes an index into the sung notes, or NOT_SUNG, for each target. The indices never fall;
 *  repeated notes that were sung as one share theirs. */
bool align_notes(const cqt_comparison *comparison, size_t *matches, cqt_error *error);
