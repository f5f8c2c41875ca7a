/** Selecting notes and correcting them by hand. Each change is made in the project's current step,
 *  and leaves its result selected. `notes` are always the corrected ones, in order. */
#pragma once

#include "app/project/note_edits.h"

/** All zeros has nothing selected. */
typedef struct {
    cqt_note_list chosen;  /**< Copies, in order of start. */
    cqt_note_list grabbed; /**< The chosen notes as they were when a move began. */
} note_editor;

void note_editor_free(note_editor *editor);

/** Follows the chosen notes into a new list, and lets go of those that it lacks. */
void note_editor_refresh(note_editor *editor, cqt_note_list notes);

bool note_editor_has(const note_editor *editor, const cqt_heard_note *note);

/** Adds the note to the selection, or takes it out. */
bool note_editor_toggle(note_editor *editor, const cqt_heard_note *note, cqt_error *error);

/** Chooses the notes that a box touches, or with no range of pitch, those that start in its time.
 */
bool note_editor_choose(note_editor *editor, cqt_note_list notes, scene_selection box, double a4_hz,
                        cqt_error *error);

bool note_editor_add(note_editor *editor, project *work, cqt_heard_note note, cqt_error *error);
bool note_editor_delete(note_editor *editor, project *work, cqt_error *error);

/** Cuts in two the chosen notes that sound at this time, and sets `count` to how many. */
bool note_editor_split(note_editor *editor, project *work, double seconds, size_t *count,
                       cqt_error *error);

/** Makes one note of the chosen notes of each pitch, and sets `count` to how many fewer remain. */
bool note_editor_join(note_editor *editor, project *work, size_t *count, cqt_error *error);

typedef struct {
    double start_seconds, end_seconds;
    int semitones;
} note_shift;

/** Begins a move. Each note_editor_shift is then measured from here. */
bool note_editor_grab(note_editor *editor, cqt_error *error);

/** Moves or resizes the grabbed notes, as far as the start of time and the keyboard allow. */
bool note_editor_shift(note_editor *editor, project *work, note_shift shift, cqt_error *error);
