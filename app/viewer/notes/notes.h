/** The window's notes, for the features that build on them. */
#pragma once

#include "app/analysis/note_track.h"
#include "app/viewer/command.h"

/** It is analysed whole while notes, chords or beats are shown. */
const note_track *notes_view_track(const viewer *v);

/** The corrected notes; empty while the roll is off. Both lists last until the next round. */
cqt_note_list notes_view_shown(const viewer *v);
cqt_note_list notes_view_chosen(const viewer *v);
