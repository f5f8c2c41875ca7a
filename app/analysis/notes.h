/** Which notes sound in a spectrum, and how brightly to show them. */
#pragma once

#include "render/scene.h"

/** Magnitudes by sounding note, with likely overtones played down, and by pitch class. */
typedef struct {
    float notes[SCENE_NOTES];
    float classes[CQT_PITCH_CLASSES];
} sounding_notes;

/** `magnitudes` has one for each bin of `params`. */
sounding_notes notes_find(const float *magnitudes, const cqt_params *params, double a4_hz);

/** Sets the scene's key lights and chroma, against its floor and the strongest note. The note
 *  that its tuner shows is fully lit. */
void notes_light(const sounding_notes *sounding, render_scene *scene);
