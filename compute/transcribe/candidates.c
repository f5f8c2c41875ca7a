#include "compute/transcribe/candidates.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_FRAMES = 2,
    CLOSEST_FRAMES = 3, /* Onset peaks of one pitch this near each other are one onset. */
    ATTACK_FRAMES = 5,
};

static const float LEAST_PEAK = 0.05F;

/** The decision on one frame. */
typedef struct {
    const candidate_finder *finder;
    open_candidate *notes;
    int64_t frame;
    int ahead; /**< How many later frames are known: at least 1. */
    cqt_note_list *ended;
} decision;

static const candidate_frame *frame_at(const decision *now, int offset) {
    return &now->finder->ring[(uint64_t)(now->frame + offset) % CANDIDATE_RING_FRAMES];
}

static float onset(const decision *now, int index, int offset) {
    return offset > now->ahead ? 0 : frame_at(now, offset)->output.onset[index];
}

static float sounding(const decision *now, int index, int offset) {
    return frame_at(now, offset)->output.sounding[index];
}

static bool is_peak(const decision *now, int index) {
    const float peak = onset(now, index, 0);
    bool highest = peak > LEAST_PEAK;
    for (int offset = 1; highest && offset <= CLOSEST_FRAMES; offset++) {
        highest = peak > onset(now, index, -offset) && peak >= onset(now, index, offset);
    }
    return highest;
}

/** The network is trained to give a triangle whose frames add up to 2. */
static float onset_strength(const decision *now, int index) {
    float sum = 0;
    for (int offset = -2; offset <= 2; offset++) {
        /* An onset at the very start has only its second half. */
        sum += onset(now, index, now->frame == 0 ? abs(offset) : offset);
    }
    return sum / 2;
}

/** A sung note between two pitches divides its onset between them. The pitch that goes on to
 *  sound more gets both shares, and the other loses half of its own. */
static float share_with_neighbour(const decision *now, int index, int other, float strength) {
    if (other < 0 || other >= CQT_HEARD_NOTES) {
        return strength;
    }
    float lead = 0, together = 0;
    for (int offset = 1; offset <= now->ahead; offset++) {
        const float own = sounding(now, index, offset), theirs = sounding(now, other, offset);
        lead += own - theirs;
        together = fmaxf(together, own + theirs);
    }
    const float theirs = onset_strength(now, other);
    if (theirs < 0.1F || together > 1.3F || theirs + onset_strength(now, index) > 1.4F) {
        return strength;
    }
    return lead > 0 ? strength + theirs : strength / 2;
}

/** How surely the pitch was sounding shortly before this onset. */
static float sounded_before(const decision *now, int index) {
    float before = 0;
    for (int offset = -CANDIDATE_HISTORY_FRAMES; offset < -CLOSEST_FRAMES; offset++) {
        before = fmaxf(before, sounding(now, index, offset));
    }
    return before;
}

static float attack_power(const decision *now, int index) {
    float power = 0;
    for (int offset = 0; offset < ATTACK_FRAMES && offset <= now->ahead; offset++) {
        power = fmaxf(power, frame_at(now, offset)->power[index]);
    }
    return power;
}

/** The least level of the note's partials before this onset, over the greatest after: up to 1. */
static float steadiness(const decision *now, int index) {
    const float attack = attack_power(now, index);
    float least = attack;
    for (int offset = -ATTACK_FRAMES; offset < 0; offset++) {
        least = fminf(least, frame_at(now, offset)->power[index]);
    }
    return attack > 0 ? sqrtf(least / attack) : 0;
}

/** Greater for a pitch that was silent and then stays. Less for one that never sounds, and for a
 *  repeat that the level does not show. */
static float confidence(const decision *now, int index) {
    float strength = share_with_neighbour(now, index, index - 1, onset_strength(now, index));
    strength = fminf(share_with_neighbour(now, index, index + 1, strength), 1);
    const float before = sounded_before(now, index);
    float mean = 0, greatest = 0;
    for (int offset = 1; offset <= now->ahead; offset++) {
        mean += sounding(now, index, offset) / (float)now->ahead;
        greatest = fmaxf(greatest, sounding(now, index, offset));
    }
    strength += 0.4F * fmaxf(0, mean - before) * (1 - strength);
    return strength * strength * greatest * (1 - 0.3F * before * steadiness(now, index));
}

/** The time of the triangle's tip. A new pitch that is reached by a glide or a soft attack peaks
 *  late, after a slow rise, so the size of that rise moves its start earlier. */
static double onset_seconds(const decision *now, int index) {
    const float peak = onset(now, index, 0);
    const float before = onset(now, index, -1), after = onset(now, index, 1);
    const double tip = (after - before) / (2 * (peak - fminf(before, after)));
    float rise = 0;
    for (int offset = -ATTACK_FRAMES; offset <= -2; offset++) {
        rise += onset(now, index, offset) / peak;
    }
    const double early =
        (CANDIDATE_EARLY_FRAMES - 0.5) * fminf(rise * (1 - sounded_before(now, index)), 1);
    return now->frame ? fmax((double)now->frame + tip - early, 0) * now->finder->frame_seconds : 0;
}

/** General MIDI's curve: amplitude goes as the square of velocity. */
static int velocity(const decision *now, int index) {
    const float full_amplitude = 0.35F, power = attack_power(now, index);
    return (int)fminf(fmaxf(127 * sqrtf(sqrtf(power) / full_amplitude) + 0.5F, 1), 127);
}

static bool end_candidate(const decision *now, int index, double end_seconds, cqt_error *error) {
    open_candidate *candidate = &now->notes[index];
    const double start = candidate->note.start_seconds;
    const bool wanted =
        candidate->open && start >= now->finder->earliest_seconds && end_seconds > start;
    candidate->open = false;
    candidate->note.end_seconds = end_seconds;
    return !wanted || cqt_notes_append(now->ended, &candidate->note, 1, error);
}

static float sounding_level(const decision *now, int index) {
    return fmaxf(sounding(now, index, 0), sounding(now, index, 1));
}

/** A note that will soon be gone ends when it begins to fall: by an eighth if it was clear, and by
 *  more if it never was. One that never was clear wavers, and outlasts a short dip. */
static bool has_stopped(const decision *now, int index) {
    const float top = now->notes[index].greatest;
    if (sounding_level(now, index) >= fmaxf(0.88F * top * top * top, 0.15F)) {
        return false;
    }
    float least = 1, mean = 0;
    for (int offset = 0; offset <= now->ahead; offset++) {
        least = fminf(least, sounding(now, index, offset));
        mean += sounding(now, index, offset) / (float)(now->ahead + 1);
    }
    return (top > 0.8F ? least : mean) < 0.5F;
}

static bool follow_note(const decision *now, int index, cqt_error *error) {
    open_candidate *candidate = &now->notes[index];
    const float sure = is_peak(now, index) ? confidence(now, index) : 0;
    if (sure >= CQT_LEAST_CONFIDENCE) {
        const double start = onset_seconds(now, index);
        if (!end_candidate(now, index, start, error)) {
            return false;
        }
        const cqt_heard_note note = {start, start, CQT_LOWEST_HEARD_NOTE + index,
                                     velocity(now, index), sure};
        *candidate = (open_candidate){note, true, now->frame, 0};
    }
    if (!candidate->open) {
        return true;
    }
    if (now->frame - candidate->onset_frame >= SHORTEST_FRAMES && has_stopped(now, index)) {
        return end_candidate(now, index, candidate->note.end_seconds, error);
    }
    candidate->greatest = fmaxf(candidate->greatest, sounding_level(now, index));
    candidate->note.end_seconds = ((double)now->frame + 0.75) * now->finder->frame_seconds;
    return true;
}

static bool decide(const decision *now, cqt_error *error) {
    const float *onsets = frame_at(now, 0)->output.onset;
    for (int index = 0; now->frame >= 0 && index < CQT_HEARD_NOTES; index++) {
        if ((onsets[index] > LEAST_PEAK || now->notes[index].open) &&
            !follow_note(now, index, error)) {
            return false;
        }
    }
    return true;
}

bool candidates_push(candidate_finder *finder, const network_output *output,
                     const float magnitudes[NETWORK_BINS], cqt_note_list *ended, cqt_error *error) {
    static const int HARMONIC_BINS[] = {0, 36, 57, 72};
    const int64_t frame = finder->next_frame++;
    if (frame < 0) {
        return true;
    }
    candidate_frame *newest = &finder->ring[frame % CANDIDATE_RING_FRAMES];
    *newest = (candidate_frame){.output = *output};
    for (size_t i = 0; i < sizeof HARMONIC_BINS / sizeof *HARMONIC_BINS; i++) {
        for (int index = 0, bin = 1 + HARMONIC_BINS[i];
             index < CQT_HEARD_NOTES && bin < NETWORK_BINS; index++, bin += NETWORK_BINS_PER_NOTE) {
            newest->power[index] += magnitudes[bin] * magnitudes[bin];
        }
    }
    return decide(&(decision){finder, finder->notes, frame - CANDIDATE_AHEAD_FRAMES,
                              CANDIDATE_AHEAD_FRAMES, ended},
                  error);
}

bool candidates_pending(const candidate_finder *finder, double end_seconds, cqt_note_list *pending,
                        cqt_error *error) {
    open_candidate notes[CQT_HEARD_NOTES];
    memcpy(notes, finder->notes, sizeof notes);
    decision now = {finder, notes, finder->next_frame - CANDIDATE_AHEAD_FRAMES,
                    CANDIDATE_AHEAD_FRAMES - 1, pending};
    for (; now.ahead > 0; now.frame++, now.ahead--) {
        if (!decide(&now, error)) {
            return false;
        }
    }
    for (int index = 0; index < CQT_HEARD_NOTES; index++) {
        if (!end_candidate(&now, index, fmin(notes[index].note.end_seconds, end_seconds), error)) {
            return false;
        }
    }
    return true;
}
