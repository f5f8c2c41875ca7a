/** Finds sound that lies outside the range of pitch that is shown, so that an empty picture can be
 *  explained. It samples the audio, and takes about a millisecond however long that is. */
#pragma once

#include "app/platform/text.h"
#include "app/project/take.h"
#include "render/scene.h"

/** If nearly all the sound in the view's time is above or below its pitches, the frequency at which
 *  it is strongest; otherwise 0. */
double stray_sound_hz(take_channel channel, scene_view view);

/** "the sound lies above the range shown, around 60 kHz". */
short_string stray_sound_describe(double hz, scene_view view);
