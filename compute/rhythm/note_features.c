#include "compute/memory.h"
#include "compute/rhythm/features.h"

#include <math.h>
#include <stdlib.h>

/* Places in a frame's `notes`. Those before ENDS describe the notes that start in the frame. */
enum {
    STARTS,
    LOUDNESS,
    TOTAL_LENGTH,
    NOVELTY, /* For how long their pitch classes were silent. */
    LONGEST,
    LOWEST_AFTER, /* For how long no note starts near or below it; and so on. */
    LOWEST_BEFORE,
    HIGHEST_AFTER,
    HIGHEST_BEFORE,
    DEPTH,
    HEIGHT,
    ENDS,
    SOUNDING,
    CHANGE,
    BASS_CHANGE = CHANGE + 4,
    PLACES = BASS_CHANGE + 3,
};
_Static_assert((int)PLACES == (int)NOTE_FEATURES, "every feature has a place");

enum {
    REACH_FRAMES = 3 * BEAT_FRAMES_PER_SECOND,
    CHORD_FRAMES = 2, /* Notes that start this close together are one chord. */
    NEAR_SEMITONES = 3,
    HIGHEST_NOTE = 127,
};

/** Notes by frame. A pitch of 0 is none. */
typedef struct {
    uint8_t lowest_start, highest_start, bass;
} frame_notes;

typedef struct {
    beat_frame *frames;
    size_t count;
    frame_notes *pitches;
    chroma_frame *chroma, *bass_chroma;
    float *loudest;
} note_roll;

static float amplitude(cqt_heard_note note) {
    return (float)note.velocity * (float)note.velocity;
}

static float log_length(double frames) {
    return (float)log1p(frames / 8) / 2;
}

/** False for a note that starts outside the frames, or is no note. */
static bool usable(const note_roll *roll, cqt_heard_note note) {
    const double start = note.start_seconds * BEAT_FRAMES_PER_SECOND;
    return start >= 0 && start < (double)roll->count - 1 && note.end_seconds > note.start_seconds &&
           note.note > 0 && note.note <= HIGHEST_NOTE && note.velocity > 0;
}

static void lower_to(uint8_t *pitch, int note) {
    if (!*pitch || note < *pitch) {
        *pitch = (uint8_t)note;
    }
}

static void draw_note(const note_roll *roll, cqt_heard_note note) {
    const size_t first = (size_t)lround(note.start_seconds * BEAT_FRAMES_PER_SECOND);
    const size_t end =
        (size_t)fmin((double)roll->count, note.end_seconds * BEAT_FRAMES_PER_SECOND + 1);
    frame_notes *start = &roll->pitches[first];
    lower_to(&start->lowest_start, note.note);
    start->highest_start = (uint8_t)fmax(start->highest_start, note.note);
    roll->loudest[first] = fmaxf(roll->loudest[first], amplitude(note));
    float weight = 1;
    for (size_t i = first; i < end; i++) {
        roll->chroma[i].classes[note.note % CQT_PITCH_CLASSES] += 0.3F + weight;
        weight = weight > 0.01F ? weight * 0.95F : 0;
        roll->frames[i].notes[SOUNDING] += 0.25F;
        lower_to(&roll->pitches[i].bass, note.note);
    }
    if (end < roll->count) {
        roll->frames[end].notes[ENDS] += 0.5F;
    }
}

/** For how long, going by `step` frames, no note starts near `note` or beyond it. */
static float extreme_for(const note_roll *roll, size_t at, int step, int note, bool lowest) {
    int distance = CHORD_FRAMES + 1;
    for (; distance < REACH_FRAMES; distance++) {
        const int64_t i = (int64_t)at + (int64_t)step * distance;
        const frame_notes other =
            i >= 0 && i < (int64_t)roll->count ? roll->pitches[i] : (frame_notes){0};
        if (other.lowest_start && (lowest ? other.lowest_start <= note + NEAR_SEMITONES
                                          : other.highest_start >= note - NEAR_SEMITONES)) {
            break;
        }
    }
    return log_length(distance);
}

static float class_silent_for(const note_roll *roll, size_t at, int note) {
    size_t distance = CHORD_FRAMES + 1;
    while (distance < REACH_FRAMES &&
           (distance > at || roll->chroma[at - distance].classes[note % CQT_PITCH_CLASSES] == 0)) {
        distance++;
    }
    return log_length((double)distance - CHORD_FRAMES - 1);
}

/** The two frames around the note's start share its cues. */
static void describe_start(const note_roll *roll, cqt_heard_note note) {
    const double start = note.start_seconds * BEAT_FRAMES_PER_SECOND;
    const size_t at = (size_t)lround(start);
    const float length =
        log_length(fmin(REACH_FRAMES, note.end_seconds * BEAT_FRAMES_PER_SECOND - start));
    const float cues[ENDS] = {
        [STARTS] = 1,
        [LOUDNESS] = amplitude(note) / roll->loudest[at],
        [TOTAL_LENGTH] = length,
        [NOVELTY] = class_silent_for(roll, at, note.note),
        [LONGEST] = length,
        [LOWEST_AFTER] = extreme_for(roll, at, 1, note.note, true),
        [LOWEST_BEFORE] = extreme_for(roll, at, -1, note.note, true),
        [HIGHEST_AFTER] = extreme_for(roll, at, 1, note.note, false),
        [HIGHEST_BEFORE] = extreme_for(roll, at, -1, note.note, false),
        [DEPTH] = (float)(72 - note.note) / 24,
        [HEIGHT] = (float)(note.note - 55) / 24,
    };
    for (size_t i = (size_t)start; i <= (size_t)start + 1; i++) {
        const float share = (float)(1 - fabs((double)i - start));
        float *features = roll->frames[i].notes;
        for (int place = 0; place < ENDS; place++) {
            const float cue = share * cues[place];
            features[place] = place < LONGEST ? features[place] + cue : fmaxf(features[place], cue);
        }
    }
}

static void describe_frames(const note_roll *roll) {
    static const size_t spans[PLACES - CHANGE] = {10, 22, 45, 90, 15, 35, 75};
    for (size_t i = 0; i < roll->count; i++) {
        const int bass = roll->pitches[i].bass;
        if (bass) {
            roll->bass_chroma[i].classes[bass % CQT_PITCH_CLASSES] = exp2f((float)(48 - bass) / 8);
        }
    }
    for (size_t i = 0; i < roll->count; i++) {
        float *features = roll->frames[i].notes;
        for (int place = 0; place < CHANGE; place++) {
            if (place < LONGEST || place >= ENDS) {
                features[place] = sqrtf(features[place]);
            }
        }
        for (int place = CHANGE; features[STARTS] > 0 && place < PLACES; place++) {
            const chroma_frame *chroma = place < BASS_CHANGE ? roll->chroma : roll->bass_chroma;
            features[place] = 2 * fminf(1, features[STARTS] * features[STARTS]) *
                              chroma_change(chroma, roll->count, i, spans[place - CHANGE]);
        }
    }
}

bool beat_note_starts(const beat_frame *frame) {
    return frame->notes[STARTS] > 0;
}

bool beat_note_features(const cqt_heard_note *notes, size_t note_count, beat_frame *frames,
                        size_t count, cqt_error *error) {
    const note_roll roll = {.frames = frames,
                            .count = count,
                            .pitches = calloc(count + 1, sizeof *roll.pitches),
                            .chroma = calloc(count + 1, sizeof *roll.chroma),
                            .bass_chroma = calloc(count + 1, sizeof *roll.bass_chroma),
                            .loudest = calloc(count + 1, sizeof *roll.loudest)};
    const bool allocated = roll.pitches && roll.chroma && roll.bass_chroma && roll.loudest;
    if (allocated) {
        for (size_t i = 0; i < note_count; i++) {
            if (usable(&roll, notes[i])) {
                draw_note(&roll, notes[i]);
            }
        }
        spread_maximum(roll.loudest, count);
        for (size_t i = 0; i < note_count; i++) {
            if (usable(&roll, notes[i])) {
                describe_start(&roll, notes[i]);
            }
        }
        describe_frames(&roll);
    }
    free(roll.pitches);
    free(roll.chroma);
    free(roll.bass_chroma);
    free(roll.loudest);
    return allocated || cqt_out_of_memory(error);
}
