#include "app/project/timeline.h"

#include <math.h>
#include <stdlib.h>

static take *take_of(const project_track *track) {
    return track->sound ? track->sound->audio : NULL;
}

static bool place_layer(timeline *line, const timeline *old, size_t index,
                        const project_track *track, cqt_error *error) {
    const timeline_layer layer = {track->id, track->offset_seconds, take_id(take_of(track)),
                                  track->name};
    line->layers[index] = layer;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        if (old->layers[i].source == layer.source &&
            old->layers[i].offset_seconds == layer.offset_seconds) {
            return (line->shown[index] = take_retain(old->shown[i]));
        }
    }
    return (line->shown[index] =
                take_mix(&(take_part){take_of(track), track->offset_seconds, false}, 1, error));
}

static bool place_layers(timeline *line, const timeline *old, const project *work,
                         cqt_error *error) {
    const project_track *first = work->tracks, *end = first + work->track_count;
    while (first < end && (!take_of(first) || first->hidden)) {
        first++;
    }
    size_t count = 0;
    bool placed = first == end || place_layer(line, old, count++, first, error);
    for (const project_track *track = end; placed && first < end && --track > first;) {
        if (take_of(track) && !track->hidden) {
            line->undrawn += count == SCENE_LAYERS;
            placed = count == SCENE_LAYERS || place_layer(line, old, count++, track, error);
        }
    }
    return placed;
}

static uint64_t hash_on(uint64_t hash, uint64_t value) {
    return (hash ^ value) * UINT64_C(0x100000001b3) + (hash >> 29);
}

static bool mix_heard(timeline *line, const timeline *old, const project *work, track_id left_out,
                      cqt_error *error) {
    take_part *parts = calloc(work->track_count + 1, sizeof *parts);
    if (!parts) {
        return cqt_out_of_memory(error);
    }
    size_t count = 0;
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        /* A muted main track still gives the mix its length. */
        if (take_of(track) && track->id != left_out && (count == 0 || !track->muted)) {
            const bool muted = track->muted || track->id == line->silenced;
            parts[count++] = (take_part){take_of(track), track->offset_seconds, muted};
            line->heard_hash =
                hash_on(hash_on(line->heard_hash, 2 * take_id(take_of(track)) + muted),
                        (uint64_t)llround(track->offset_seconds * 1e9));
        }
    }
    if (count > 0) {
        line->heard = old->heard && old->heard_hash == line->heard_hash
                          ? take_retain(old->heard)
                          : take_mix(parts, count, error);
    }
    free(parts);
    return count == 0 || line->heard;
}

bool timeline_update(timeline *line, const project *work, track_id left_out, cqt_error *error) {
    timeline next = {.silenced = line->silenced};
    const bool made =
        place_layers(&next, line, work, error) && mix_heard(&next, line, work, left_out, error);
    timeline_release(made ? line : &next);
    if (made) {
        *line = next;
    }
    return made;
}

timeline timeline_retain(const timeline *line) {
    for (size_t i = 0; i < SCENE_LAYERS && line->shown[i]; i++) {
        take_retain(line->shown[i]);
    }
    if (line->heard) {
        take_retain(line->heard);
    }
    return *line;
}

void timeline_release(timeline *line) {
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        take_destroy(line->shown[i]);
    }
    take_destroy(line->heard);
    *line = (timeline){0};
}

double timeline_seconds(const project *work) {
    double seconds = 0;
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        if (take_of(track) && (seconds == 0 || !(track->muted && track->hidden))) {
            seconds = fmax(seconds, track->offset_seconds + track_audio_seconds(track->sound));
        }
    }
    return seconds;
}

double timeline_progress(const project *work) {
    double progress = 1;
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        if (track->sound && !(take_of(track) && take_is_limited(take_of(track)))) {
            progress = fmin(progress, track_audio_progress(track->sound));
        }
    }
    return progress;
}
