/** A project's audio tracks as takes on its timeline: those to draw, and the mix to hear. */
#pragma once

#include "app/project/project.h"

typedef struct {
    track_id track;
    double offset_seconds;
    uint64_t source; /**< The take_id of the track's own take. */
    short_string name;
} timeline_layer;

/** Start from all zeros. A take stays the same for as long as what it holds does. */
typedef struct {
    /** The first track that is shown, then the others from the newest back. NULL past the last. */
    take *shown[SCENE_LAYERS];
    timeline_layer layers[SCENE_LAYERS];
    size_t undrawn; /**< How many more tracks are shown than can be drawn. */
    take *heard;    /**< NULL while no track is open. */
    uint64_t heard_hash;
    track_id silenced; /**< The owner may set this to a track that it plays by other means. */
} timeline;

/** Brings it up to date. Track `left_out`, which is being sung, is not heard. */
bool timeline_update(timeline *line, const project *work, track_id left_out, cqt_error *error);

/** Another holder of the same takes. */
timeline timeline_retain(const timeline *line);
void timeline_release(timeline *line);

/** Where the last track ends; while they load, a guess. */
double timeline_seconds(const project *work);

/** How much of the tracks has loaded, from 0 to 1. */
double timeline_progress(const project *work);
