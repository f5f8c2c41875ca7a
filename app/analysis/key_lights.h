/** Which notes sound in a spectrum, and how brightly to show them. */
#pragma once

#include "render/scene.h"

/** Magnitudes by sounding note, overtones and all. */
typedef struct {
    float levels[SCENE_NOTES];
    float peaks[SCENE_NOTES]; /**< Only those that stand out, which at an onset few do. */
} sounding_notes;

/** `magnitudes` has one for each bin of `params`. */
sounding_notes notes_find(const float *magnitudes, const cqt_params *params, double a4_hz);

/** Sets the scene's key lights and chroma, from its notes where it has them. Elsewhere a quick
 *  reading serves: the notes last heard that still sound, and the peaks that they do not explain,
 *  with likely overtones dimmed. In it the note of `heard`, which may be all zeros, is fully lit
 *  unless it is only a chord's root, and if it is clear its overtones are dark. */
void notes_light(const sounding_notes *sounding, cqt_pitch heard, render_scene *scene);
