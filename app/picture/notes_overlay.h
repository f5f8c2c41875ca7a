/** The notes of a picture or a video, for the overlays that build on them. */
#pragma once

#include "app/analysis/note_track.h"
#include "app/picture/clip.h"

/** With chords or beats, those of all the audio. Empty if the picture needs none. */
cqt_note_list notes_of_clip(const picture_clip *clip);

/** With chords or beats, it covers all the audio. NULL if the picture needs no notes. */
const note_track *note_track_of_clip(const picture_clip *clip);
