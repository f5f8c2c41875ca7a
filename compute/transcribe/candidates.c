#include "compute/transcribe/candidates.h"

#include <string.h>

enum {
    NOW = CANDIDATE_HISTORY_FRAMES - 1, /* The frame being decided, among the recent ones. */
    SHORTEST_FRAMES = 2,
    ATTACK_FRAMES = 5,
};

/** A note ends when its probability stays under this share of its greatest, or under the floor. */
static const float END_SHARE = 0.7F, END_FLOOR = 0.15F;

static int velocity(const float *magnitudes, int index) {
    static const int HARMONIC_BINS[] = {0, 36, 57, 72};
    float greatest = 0;
    for (int frame = 0; frame < ATTACK_FRAMES; frame++, magnitudes += NETWORK_BINS) {
        float power = 0;
        for (size_t i = 0; i < sizeof HARMONIC_BINS / sizeof *HARMONIC_BINS; i++) {
            const int bin = NETWORK_BINS_PER_NOTE * index + 1 + HARMONIC_BINS[i];
            power += bin < NETWORK_BINS ? magnitudes[bin] * magnitudes[bin] : 0;
        }
        greatest = fmaxf(greatest, power);
    }
    /* General MIDI's curve: amplitude goes as the square of velocity. */
    const float full_amplitude = 0.35F;
    return (int)fminf(fmaxf(127 * sqrtf(sqrtf(greatest) / full_amplitude) + 0.5F, 1), 127);
}

static bool is_wanted(const candidate_finder *finder, const open_candidate *candidate) {
    return candidate->open && candidate->note.start_seconds >= finder->earliest_seconds;
}

static bool end_candidate(const candidate_finder *finder, open_candidate *candidate,
                          double end_seconds, cqt_note_list *ended, cqt_error *error) {
    const bool wanted = is_wanted(finder, candidate) && end_seconds > candidate->note.start_seconds;
    candidate->open = false;
    candidate->note.end_seconds = end_seconds;
    return !wanted || cqt_notes_append(ended, &candidate->note, 1, error);
}

/** The confidence of an onset that peaks in the frame being decided, or 0. The network is trained
 *  to give a triangle whose frames add up to 2, and whose tip is the onset. */
static float onset_confidence(const candidate_finder *finder, int index, double *tip_frames) {
    const float before = finder->recent[NOW - 1].onset[index];
    const float peak = finder->recent[NOW].onset[index];
    const float after = finder->recent[NOW + 1].onset[index];
    if (peak <= before || peak <= finder->recent[NOW - 2].onset[index] || peak < after) {
        return 0;
    }
    *tip_frames = (after - before) / (2 * (peak - fminf(before, after)));
    return fminf((before + peak + after) / 2, 1);
}

static bool follow_note(candidate_finder *finder, int index, int64_t frame, const float *magnitudes,
                        cqt_note_list *ended, cqt_error *error) {
    open_candidate *candidate = &finder->notes[index];
    const float sounding =
        fmaxf(finder->recent[NOW].sounding[index], finder->recent[NOW + 1].sounding[index]);
    double tip_frames = 0;
    const float confidence = onset_confidence(finder, index, &tip_frames);
    if (confidence >= CQT_LEAST_CONFIDENCE) {
        const double start = fmax(0, ((double)frame + tip_frames) * finder->frame_seconds);
        if (!end_candidate(finder, candidate, start, ended, error)) {
            return false;
        }
        const cqt_heard_note note = {start, start, CQT_LOWEST_HEARD_NOTE + index,
                                     velocity(magnitudes, index), confidence};
        *candidate = (open_candidate){note, true, frame, 0};
    }
    if (!candidate->open) {
        return true;
    }
    if (frame - candidate->onset_frame >= SHORTEST_FRAMES &&
        sounding < fmaxf(END_SHARE * candidate->greatest, END_FLOOR)) {
        return end_candidate(finder, candidate, candidate->note.end_seconds, ended, error);
    }
    candidate->greatest = fmaxf(candidate->greatest, sounding);
    candidate->note.end_seconds = ((double)frame + 0.5) * finder->frame_seconds;
    return true;
}

bool candidates_push(candidate_finder *finder, const network_output *next, int64_t frame,
                     const float *magnitudes, cqt_note_list *ended, cqt_error *error) {
    memmove(finder->recent, finder->recent + 1, sizeof finder->recent - sizeof *next);
    finder->recent[NOW + 1] = frame + 1 < 0 ? (network_output){0} : *next;
    if (frame == 0) {
        /* The missing half of an onset at the very start mirrors the other, a little lower. */
        for (int index = 0; index < CQT_HEARD_NOTES; index++) {
            finder->recent[NOW - 1].onset[index] = 0.99F * next->onset[index];
        }
    }
    for (int index = 0; frame >= 0 && index < CQT_HEARD_NOTES; index++) {
        /* Most notes are silent, and a lower peak than this makes no candidate. */
        const bool possible = finder->recent[NOW].onset[index] > CQT_LEAST_CONFIDENCE / 2;
        if ((possible || finder->notes[index].open) &&
            !follow_note(finder, index, frame, magnitudes, ended, error)) {
            return false;
        }
    }
    return true;
}

bool candidates_finish(candidate_finder *finder, double end_seconds, cqt_note_list *ended,
                       cqt_error *error) {
    for (open_candidate *each = finder->notes; each < finder->notes + CQT_HEARD_NOTES; each++) {
        if (!end_candidate(finder, each, fmin(each->note.end_seconds, end_seconds), ended, error)) {
            return false;
        }
    }
    return true;
}

size_t candidates_sounding(const candidate_finder *finder, cqt_heard_note notes[CQT_HEARD_NOTES]) {
    size_t count = 0;
    for (int index = 0; index < CQT_HEARD_NOTES; index++) {
        if (is_wanted(finder, &finder->notes[index])) {
            notes[count++] = finder->notes[index].note;
        }
    }
    return count;
}
