/** The notes in a scene. */
#pragma once

#include <tonefall/transcribe.h>

typedef struct {
    bool shown;                  /**< As a piano roll over the waterfall. */
    const cqt_heard_note *notes; /**< In order of start, as are the chosen ones. */
    size_t count;
    const cqt_heard_note *chosen; /**< Copies of those that the user has selected. */
    size_t chosen_count;
    float progress; /**< Of the analysis. It is shown while it is between 0 and 1. */

    /** The time of the spectrum has been analysed, so the notes light the keys and the chroma. */
    bool light_keys;
    /** At a live edge, the notes end here, and a quick reading lights the keys too. */
    double edge_seconds;
} scene_notes;
