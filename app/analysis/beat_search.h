/** Finds beats in the same way for the window, pictures and commands. */
#pragma once

#include "app/project/beat_edits.h"

/** `source` starts at `origin_seconds` on the timeline of the `candidates` and of the result.
 *  Beats rest on the notes at the usual confidence and with no corrections, so that work on the
 *  notes never moves them. Release with free(beats). */
bool beat_search(const cqt_source *source, double sample_rate, double origin_seconds,
                 cqt_note_list candidates, beat_list *out, cqt_error *error);
