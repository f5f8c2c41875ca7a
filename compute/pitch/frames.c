/** Spectra propose pitches, and the waveform judges them. A proposal's *merit* compares it with
 *  its rivals, and settles the octave. Its *voicing* compares it with no pitch at all. Both are on
 *  the scale of log odds, with weights fitted to instruments, voices and noises, then rounded. */
#include "compute/pitch/frames.h"

#include <math.h>

#include "compute/kernels/common.h"

enum {
    MOST_PROPOSALS = PYRAMID_LEVELS * SERIES_MOST,
    /* Loudness is judged against the loudest stride from three seconds before to one stride after.
     */
    STRIDE_FRAMES = 8,
    PAST_STRIDES = 48,
    EDGE_TICKS = 5 * FRAME_TICKS,
};

#define LOUDNESS_KEPT_PER_STRIDE 0.93F /* A fall of 5 dB a second. */
#define FAINT_DB 24
#define HUM_SHARE 0.016F  /* 18 dB under the loudest, */
#define HUM_POWER 1.6e-5F /* or 45 dB under a full-scale sine. */
#define SILENCE_POWER 1e-14F
#define SAME_NOTE_SEMITONES 0.5F
#define DOUBTED_HZ 1500 /* Above it, the longer window misses even the second harmonic. */

#define HOPELESS_MERIT 2.5F /* This far behind the best, a proposal is not worth judging. */
#define EVIDENCE_PER_MERIT 0.7F
#define MOST_EVIDENCE 3.5F /* So that no few frames outweigh continuity. */

typedef struct {
    series harmonics;
    float doubt; /* How badly it fits a window four times as long: 0 to 2. */
    float merit;
} proposal;

void frames_prepare(frame_cache *cache, pyramid *audio) {
    cache->audio = audio;
    partials_prepare(&cache->finder);
}

static float clamp(float value, float low, float high) {
    return lesser(greater(value, low), high);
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

/** A short window can take a formant, or a thump, for a partial; a long one knows better, as far
 *  as its narrower band holds the sound. */
static float doubt(const partial_list *own, const partial_list *longer, float hz) {
    return (1 - series_fit(longer, hz)) *
           lesser(longer->total / own->total, lesser(DOUBTED_HZ / hz, 1));
}

/** Octaves above 2 kHz. A piano's notes there are brief, and buried in the knock of the hammer;
 *  they can be helped, because no voice or echo competes. */
static float treble(float hz) {
    return hz > 2000 ? log2f(hz / 2000) : 0;
}

/** `own` keeps out the octaves below, which explain every partial too. */
static float spectral_merit(const proposal *pitch) {
    const series *found = &pitch->harmonics;
    return 8 * (found->salience + found->paired + lesser(8 * found->own, 1)) - 5 * pitch->doubt +
           0.7F * log2f(found->hz) + treble(found->hz);
}

/** At most 0: for a waveform that repeats exactly, in a band that holds all of the sound. */
static float waveform_merit(period_match match, float frame_power) {
    float unlikeness = 1 - match.likeness;
    return -12 * unlikeness - 0.7F * logf(1 + 100 * unlikeness) -
           logf(clamp(frame_power / match.power, 1, 1e4F));
}

/** Gathers every level's proposals, best first. */
static size_t propose(frame_cache *cache, int64_t index, proposal proposals[MOST_PROPOSALS]) {
    size_t count = 0;
    for (unsigned level = 0; level < PYRAMID_LEVELS; level++) {
        unsigned lower_level = level + 2 < PYRAMID_LEVELS ? level + 2 : PYRAMID_LEVELS - 1;
        const frame_spectrum *spectrum = spectrum_near(cache, level, index);
        const frame_spectrum *longer = spectrum_near(cache, lower_level, index);
        for (size_t i = 0; i < spectrum->proposals.count; i++) {
            proposal pitch = {.harmonics = spectrum->proposals.found[i]};
            pitch.doubt = doubt(&spectrum->partials, &longer->partials, pitch.harmonics.hz);
            pitch.merit = spectral_merit(&pitch);
            size_t place = count++;
            for (; place > 0 && proposals[place - 1].merit < pitch.merit; place--) {
                proposals[place] = proposals[place - 1];
            }
            proposals[place] = pitch;
        }
    }
    return count;
}

static float recent_loudest(frame_cache *cache, int64_t index) {
    int64_t stride = index / STRIDE_FRAMES, end = (stride + 2) * STRIDE_FRAMES;
    if (!pyramid_stamp_holds(cache->audio, cache->loudest_stamp, stride)) {
        float loudest = 0;
        for (int64_t frame = (stride - PAST_STRIDES) * STRIDE_FRAMES; frame < end; frame++) {
            float power = pyramid_power(cache->audio, frame * FRAME_TICKS);
            loudest *= frame % STRIDE_FRAMES ? 1 : LOUDNESS_KEPT_PER_STRIDE;
            loudest = greater(power, loudest);
        }
        cache->loudest_power = loudest;
        cache->loudest_stamp = pyramid_stamp_now(
            cache->audio, stride, end * FRAME_TICKS + pyramid_reach_ticks(cache->audio, 0));
    }
    return cache->loudest_power;
}

/** Mains hum is as good a tone as any, so it is known by its pitch, and by being in the background.
 *  Only a test signal is quite pure. */
static bool is_hum(float hz, period_match match, float loudest_power) {
    static const float mains_hz[] = {50, 60, 100, 120};
    if (match.power > greater(loudest_power * HUM_SHARE, HUM_POWER) || match.likeness > 0.999F) {
        return false;
    }
    for (size_t i = 0; i < sizeof mains_hz / sizeof *mains_hz; i++) {
        if (fabsf(hz / mains_hz[i] - 1) < 0.01F) {
            return true;
        }
    }
    return false;
}

/** No level is too low in itself, but a sound far under its neighbours is likely to be an echo,
 *  and must be purer to count. So must a low one that lacks harmonics: over a few periods, rumble
 *  looks like that. The higher a pitch, the more periods agree, and the less that can be chance. */
static float voicing(const proposal *pitch, period_match match, float loudest_power) {
    if (is_hum(pitch->harmonics.hz, match, loudest_power)) {
        return -MOST_EVIDENCE;
    }
    float periodicity = 5.5F * match.likeness - 1.4F * logf(1.001F - match.likeness);
    float richness = clamp(pitch->harmonics.paired / 0.3F, 0, 1);
    float octaves = log2f(match.hz / 180);
    float height = octaves * (octaves < 0 ? 1 - richness : 0.5F) + 3 * treble(match.hz);
    float faint_db = clamp(10 * log10f(loudest_power / match.power) - FAINT_DB, 0, 16);
    return periodicity + 2 * richness + height - 1.2F * pitch->doubt - faint_db / 2 - 6.5F;
}

static bool already_judged(const pitch_frame *frame, float note) {
    for (size_t i = 0; i < frame->count; i++) {
        if (fabsf(frame->candidates[i].note - note) < SAME_NOTE_SEMITONES) {
            return true;
        }
    }
    return false;
}

static void judge(frame_cache *cache, int64_t index, pitch_frame *frame) {
    proposal proposals[MOST_PROPOSALS];
    size_t count = propose(cache, index, proposals);
    float loudest_power = recent_loudest(cache, index);
    float merits[FRAME_CANDIDATES] = {0}, best = -INFINITY;
    for (size_t i = 0; i < count && frame->count < FRAME_CANDIDATES; i++) {
        const proposal *pitch = &proposals[i];
        if (pitch->merit < best - HOPELESS_MERIT) {
            break;
        }
        if (already_judged(frame, 12 * log2f(pitch->harmonics.hz))) {
            continue;
        }
        period_match match = period_find(cache->audio, index * FRAME_TICKS, pitch->harmonics.hz);
        if (match.likeness < 0.1F) {
            continue;
        }
        float merit = pitch->merit + waveform_merit(match, frame->power);
        best = greater(merit, best);
        merits[frame->count] = merit;
        frame->candidates[frame->count++] = (pitch_candidate){
            .hz = match.hz,
            .note = 12 * log2f(match.hz),
            .likeness = match.likeness,
            .evidence = lesser(voicing(pitch, match, loudest_power), MOST_EVIDENCE)};
    }
    for (size_t i = 0; i < frame->count; i++) {
        frame->candidates[i].evidence -= EVIDENCE_PER_MERIT * (best - merits[i]);
    }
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
    for (int64_t chunk = -2; chunk < 2; chunk++) {
        slot->power += pyramid_power(audio, tick + chunk * PYRAMID_CHUNK) / 4;
    }
    if (slot->power > SILENCE_POWER) {
        judge(cache, index, slot);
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
        pitch.hz = chosen->refined_hz;
        pitch.confidence = chosen->likeness;
    }
    return pitch;
}
