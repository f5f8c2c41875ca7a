/** Corrections to the notes that analysis finds. The project keeps the notes that the user has
 *  removed and those that they have added, so the corrections hold for any new analysis. */
#pragma once

#include "app/project/project.h"

#include <tonefall/transcribe.h>

#define ROLE_ADDED_NOTES "added notes"
#define ROLE_REMOVED_NOTES "removed notes"

/** Applies the corrections to notes from cqt_notes_select, which stay in order. A found note goes
 *  if it starts during a removed or added one of its pitch, and ends where an added one starts. */
bool note_edits_apply(const project *work, cqt_note_list *notes, cqt_error *error);

/** Replaces some of the corrected notes by others, in the project's current step. */
bool note_edits_replace(project *work, cqt_note_list old_notes, cqt_note_list new_notes,
                        cqt_error *error);

/** Removes every correction, in the project's current step. */
bool note_edits_clear(project *work, cqt_error *error);

/** The notes as events at this tuning. */
event_list *note_events(cqt_note_list notes, double a4_hz, cqt_error *error);
