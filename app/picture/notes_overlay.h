/** The notes of a picture or a video, for the overlays that build on them. */
#pragma once

#include "app/picture/clip.h"

/** With chords or beats, those of all the audio. Empty if the picture needs none. */
cqt_note_list notes_of_clip(const picture_clip *clip);
