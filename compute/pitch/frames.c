/** Spectra propose pitches, the waveform judges them, and rivals in a frame are compared. */
#include "compute/pitch/frames.h"

#include <math.h>

#include "compute/pitch/evidence.h"
#include "compute/pitch/ramp.h"

enum { MOST_PROPOSALS = PYRAMID_LEVELS * SERIES_MOST, EDGE_TICKS = 5 * FRAME_TICKS };

#define SILENCE_POWER 1e-14F
#define LEAKED_SHARE 1e-5F   /* Of a louder sound, the filters let this much through as aliases. */
#define MOST_ABOVE_BAND 0.9F /* Of the power. With more, the pitch is too high to be seen. */
#define LEAST_OWN 0.02F
#define SAME_NOTE_SEMITONES 0.5F
#define SAME_PITCH 0.03F
#define RANGE_SLACK 0.01F /* Until a pitch is refined. */
#define DECAYED_RATIO 100 /* In power. */

#define HOPELESS_MERIT 2.5F /* This far behind the best, a proposal is not worth judging. */
#define HOLLOW_MERIT 10
#define OUT_OF_RANGE_MERIT 3
#define UNDER_STRUCK_MERIT 8.0F
#define OVER_STRUCK_MERIT 5.0F
#define EVIDENCE_PER_MERIT 0.7F
#define MOST_EVIDENCE 2.5F /* So that no few frames outweigh continuity. */

/** How a frame's candidates compare. */
typedef struct {
    float merits[FRAME_CANDIDATES], hollowness[FRAME_CANDIDATES];
    float best; /* Of all merits, also of pitches outside the range. */
} rivalry;

void frames_prepare(frame_cache *cache, pyramid *audio, pitch_range range) {
    cache->audio = audio;
    cache->range = range;
    partials_prepare(&cache->finder);
}

/** Near the source's start a window is moved inwards, and so reads further ahead. */
static int64_t window_end(int64_t tick, int64_t reach) {
    return (tick > reach ? tick : reach) + reach;
}

/** The spectrum nearest to a frame. Each level's windows lie half their length apart. */
static const frame_spectrum *spectrum_near(frame_cache *cache, unsigned level, int64_t frame) {
    int64_t frames_apart = 2 << level, index = (frame + frames_apart / 2) / frames_apart;
    int64_t tick = index * frames_apart * FRAME_TICKS;
    frame_spectrum *slot = &cache->spectra[level][index % FRAME_SPECTRA_KEPT];
    if (!pyramid_stamp_holds(cache->audio, slot->stamp, index)) {
        partials_find(&cache->finder, cache->audio, level, tick, &slot->partials);
        series_propose(&slot->partials, level, &slot->proposals);
        int64_t reach = (PARTIALS_WINDOW / 2 << level) + pyramid_reach_ticks(cache->audio, level);
        slot->stamp = pyramid_stamp_now(cache->audio, index, window_end(tick, reach));
    }
    return slot;
}

/** Gathers every level's proposals, best first. */
static size_t propose(frame_cache *cache, int64_t index, proposal proposals[MOST_PROPOSALS]) {
    size_t count = 0;
    for (unsigned level = 0; level < PYRAMID_LEVELS; level++) {
        unsigned lower_level = level + 2 < PYRAMID_LEVELS ? level + 2 : PYRAMID_LEVELS - 1;
        const frame_spectrum *spectrum = spectrum_near(cache, level, index);
        const frame_spectrum *longer = spectrum_near(cache, lower_level, index);
        for (size_t i = 0; i < spectrum->proposals.count; i++) {
            const series harmonics = spectrum->proposals.found[i];
            if (harmonics.own < LEAST_OWN) {
                continue;
            }
            const proposal pitch =
                evidence_from_spectra(harmonics, &spectrum->partials, &longer->partials);
            size_t place = count++;
            for (; place > 0 && proposals[place - 1].merit < pitch.merit; place--) {
                proposals[place] = proposals[place - 1];
            }
            proposals[place] = pitch;
        }
    }
    return count;
}

static bool already_judged(const pitch_frame *frame, float note) {
    for (size_t i = 0; i < frame->count; i++) {
        if (fabsf(frame->candidates[i].note - note) < SAME_NOTE_SEMITONES) {
            return true;
        }
    }
    return false;
}

static bool is_in_range(pitch_range range, float hz, float slack) {
    return hz >= range.low_hz * (1 - slack) && hz <= range.high_hz * (1 + slack);
}

/** As a string dies, hum and the other strings gain on it, and together they suggest an octave or a
 *  twelfth of it. Takes merit from those, for as long as the string itself is proposed. */
static float decay_penalty(const proposal *proposals, size_t count, float hz, float struck_hz) {
    for (size_t i = 0; i < count; i++) {
        if (is_near(proposals[i].harmonics.hz, struck_hz, SAME_PITCH)) {
            const float ratio = greater(hz / struck_hz, struck_hz / hz);
            const bool related = ratio > 1.5F && is_near(ratio, roundf(ratio), 2 * SAME_PITCH);
            return !related ? 0 : hz < struck_hz ? UNDER_STRUCK_MERIT : OVER_STRUCK_MERIT;
        }
    }
    return 0;
}

/** A rough voice, or two notes together, repeat exactly only at a hollow pitch far below. Its
 *  voicing counts for the note that is heard. With no such note, the low pitch is real. */
static void settle_hollow_pitch(pitch_frame *frame, size_t index, rivalry *rivals) {
    const pitch_candidate *low = &frame->candidates[index];
    const float hollowness = rivals->hollowness[index];
    bool has_upper_note = false;
    for (size_t i = 0; i < frame->count; i++) {
        pitch_candidate *high = &frame->candidates[i];
        const float multiple = roundf(high->hz / low->hz);
        if (multiple >= 3 && multiple <= 6 && is_near(high->hz, multiple * low->hz, SAME_PITCH)) {
            high->voicing += hollowness * greater(low->voicing - high->voicing, 0);
            has_upper_note = true;
        }
    }
    if (!has_upper_note) {
        rivals->merits[index] += HOLLOW_MERIT * hollowness;
        rivals->best = greater(rivals->merits[index], rivals->best);
    }
}

static void weigh_rivals(pitch_frame *frame, rivalry *rivals) {
    for (size_t i = 0; i < frame->count; i++) {
        if (rivals->hollowness[i] > 0) {
            settle_hollow_pitch(frame, i, rivals);
        }
    }
    for (size_t i = 0; i < frame->count; i++) {
        pitch_candidate *candidate = &frame->candidates[i];
        candidate->evidence = lesser(candidate->voicing, MOST_EVIDENCE) -
                              EVIDENCE_PER_MERIT * (rivals->best - rivals->merits[i]);
    }
}

/** `struck_hz` is what a sound that is dying away began as, or 0. */
static void judge(frame_cache *cache, int64_t index, float struck_hz, pitch_frame *frame) {
    if (spectrum_near(cache, 0, index)->partials.above_band > MOST_ABOVE_BAND) {
        return;
    }
    proposal proposals[MOST_PROPOSALS];
    const size_t count = propose(cache, index, proposals);
    const int64_t tick = index * FRAME_TICKS;
    const band_powers now = loudness_at(cache->audio, tick);
    const band_powers peak = loudness_recent_peak(&cache->loudness, cache->audio, tick);
    rivalry rivals = {.best = -INFINITY};
    for (size_t i = 0; i < count && frame->count < FRAME_CANDIDATES; i++) {
        const proposal *pitch = &proposals[i];
        const float hz = pitch->harmonics.hz;
        if (pitch->merit < rivals.best - HOPELESS_MERIT) {
            break;
        }
        if (already_judged(frame, 12 * log2f(hz))) {
            continue;
        }
        const period_match match = period_find(cache->audio, tick, hz);
        if (match.likeness < 0.1F || match.power < LEAKED_SHARE * now.source) {
            continue;
        }
        const float hollowness = evidence_hollowness(pitch, match);
        const float merit = pitch->merit + evidence_waveform_merit(match, now) -
                            HOLLOW_MERIT * hollowness -
                            decay_penalty(proposals, count, hz, struck_hz);
        /* A clear pitch outside the range is no pitch, rather than an octave that lies inside. */
        if (!is_in_range(cache->range, match.hz, RANGE_SLACK)) {
            rivals.best = greater(merit - OUT_OF_RANGE_MERIT, rivals.best);
            continue;
        }
        rivals.best = greater(merit, rivals.best);
        rivals.merits[frame->count] = merit;
        rivals.hollowness[frame->count] = hollowness;
        frame->candidates[frame->count++] =
            (pitch_candidate){.hz = match.hz,
                              .note = 12 * log2f(match.hz),
                              .likeness = match.likeness,
                              .power = lesser(now.audible, now.above_bass + 1.2F * match.power),
                              .voicing = evidence_voicing(pitch, match, peak)};
    }
    weigh_rivals(frame, &rivals);
}

/** The pitch that a sound began with, if it has since died away; else 0. */
static float struck_hz(frame_cache *cache, int64_t tick, float power) {
    const decay_start start = loudness_decay_start(&cache->loudness, cache->audio, tick);
    const int64_t settled = start.tick + LOUDNESS_PROBE_TICKS, index = settled / FRAME_TICKS;
    if (start.power < DECAYED_RATIO * power || settled + 2 * LOUDNESS_PROBE_TICKS > tick) {
        return 0;
    }
    if (!pyramid_stamp_holds(cache->audio, cache->struck_stamp, index)) {
        pitch_frame frame = {0};
        judge(cache, index, 0, &frame);
        float most = 0;
        cache->struck_hz = 0;
        for (size_t i = 0; i < frame.count; i++) {
            if (frame.candidates[i].evidence > most) {
                most = frame.candidates[i].evidence;
                cache->struck_hz = frame.candidates[i].hz;
            }
        }
        cache->struck_stamp = pyramid_stamp_now(cache->audio, index, settled);
    }
    return cache->struck_hz;
}

/** Live, a frame is made afresh only while it is at the very edge, and once more to settle. */
static pitch_frame *frame_slot(frame_cache *cache, int64_t index) {
    pyramid *audio = cache->audio;
    pitch_frame *slot = &cache->frames[index % FRAMES_KEPT];
    if (pyramid_stamp_holds(audio, slot->stamp, index)) {
        return slot;
    }
    int64_t tick = index * FRAME_TICKS;
    int64_t end =
        window_end(tick, FRAME_REACH_TICKS + pyramid_reach_ticks(audio, PYRAMID_LEVELS - 1));
    if (!slot->at_edge && pyramid_stamp_waits(audio, slot->stamp, index, end)) {
        return slot;
    }
    *slot = (pitch_frame){.stamp = pyramid_stamp_now(audio, index, end),
                          .at_edge = tick + EDGE_TICKS > pyramid_ticks(audio)};
    slot->power = loudness_at(audio, tick).audible;
    if (slot->power > SILENCE_POWER) {
        judge(cache, index, struck_hz(cache, tick, slot->power), slot);
    }
    return slot;
}

const pitch_frame *frames_get(frame_cache *cache, int64_t index) {
    return frame_slot(cache, index);
}

cqt_pitch frames_pitch(frame_cache *cache, int64_t index, size_t candidate) {
    pitch_frame *frame = frame_slot(cache, index);
    cqt_pitch pitch = {.amplitude = sqrtf(2 * frame->power)};
    if (candidate < frame->count) {
        pitch_candidate *chosen = &frame->candidates[candidate];
        if (chosen->refined_hz == 0) {
            chosen->refined_hz = period_refine(cache->audio, index * FRAME_TICKS, chosen->hz);
        }
        if (is_in_range(cache->range, chosen->refined_hz, 1e-4F)) {
            pitch = (cqt_pitch){chosen->refined_hz, chosen->likeness, sqrtf(2 * chosen->power)};
        }
    }
    return pitch;
}
