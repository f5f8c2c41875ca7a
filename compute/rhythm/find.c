#include "compute/rhythm/decode.h"

#include <math.h>
#include <stdlib.h>

enum { EDGE_FRAMES = 4 };

typedef struct {
    cqt_beats found;
    cqt_beat beats[];
} owned_beats;

/** The network carries a pulse on into the silence before and after the music. */
static void clear_edges(const beat_frame *frames, size_t count, beat_odds *odds) {
    size_t first = count, last = 0;
    for (size_t i = 0; i < count; i++) {
        if (beat_sound_starts(&frames[i]) || beat_note_starts(&frames[i])) {
            first = i < first ? i : first;
            last = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (i + EDGE_FRAMES < first || i > last + EDGE_FRAMES) {
            odds[i].beat = -INFINITY;
        }
    }
}

static beat_odds *find_odds(const cqt_source *source, double sample_rate,
                            const cqt_heard_note *notes, size_t note_count, size_t count,
                            cqt_error *error) {
    beat_frame *frames = calloc(count, sizeof *frames);
    beat_odds *odds = calloc(count, sizeof *odds);
    const bool done = ((frames && odds) || cqt_out_of_memory(error)) &&
                      beat_sound_features(source, sample_rate, frames, count, error) &&
                      beat_note_features(notes, note_count, frames, count, error) &&
                      beat_network_run(frames, count, odds, error);
    if (done) {
        clear_edges(frames, count, odds);
    }
    free(frames);
    if (!done) {
        free(odds);
        return NULL;
    }
    return odds;
}

cqt_beats *cqt_find_beats(const cqt_source *source, double sample_rate, const cqt_heard_note *notes,
                          size_t note_count, cqt_error *error) {
    if (!source || !source->read || source->samples < 0 || (note_count && !notes)) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "no audio or no notes to find beats in");
        return NULL;
    }
    if (!(sample_rate >= CQT_MIN_SAMPLE_RATE && sample_rate <= CQT_MAX_SAMPLE_RATE)) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "the sample rate must be from %d to %d Hz",
                 CQT_MIN_SAMPLE_RATE, CQT_MAX_SAMPLE_RATE);
        return NULL;
    }
    const size_t count =
        (size_t)((double)source->samples * BEAT_FRAMES_PER_SECOND / sample_rate) + 1;
    beat_odds *odds = find_odds(source, sample_rate, notes, note_count, count, error);
    if (!odds) {
        return NULL;
    }
    owned_beats *owned =
        malloc(sizeof *owned + (count / SHORTEST_BEAT_FRAMES + 1) * sizeof(cqt_beat));
    size_t found = 0;
    const bool done = (owned || cqt_out_of_memory(error)) &&
                      beat_decode_times(odds, count, owned->beats, &found, error) &&
                      (!beat_rule_out_slips(odds, count, owned->beats, found) ||
                       beat_decode_times(odds, count, owned->beats, &found, error)) &&
                      beat_decode_bars(odds, owned->beats, found, error);
    free(odds);
    if (!done) {
        free(owned);
        return NULL;
    }
    owned->found = (cqt_beats){owned->beats, found};
    return &owned->found;
}

void cqt_beats_destroy(cqt_beats *beats) {
    free(beats);
}
