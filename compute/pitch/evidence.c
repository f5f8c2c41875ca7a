/** The weights were chosen on instruments, voices and noises; docs/pitch.md says which. */
#include "compute/pitch/evidence.h"

#include <math.h>

#include "compute/kernels/common.h"
#include "compute/pitch/ramp.h"

#define DOUBTED_HZ 1500 /* Above it, the longer window misses even the second harmonic. */
#define BASS_HZ 140
#define TOP_KEY_HZ 4400

#define FAINT_DB 14
#define FAINTEST_DB 39

#define HUM_VOICING (-3.5F)
#define HUM_SHARE 0.016F        /* 18 dB under the loudest, */
#define HUM_POWER 1.6e-5F       /* or 45 dB under a full-scale sine, */
#define EXACT_HUM_POWER 5.0e-4F /* or 30 dB under it, if exactly at the mains' frequency. */

/** Octaves above 2 kHz. A piano's notes there are brief, and buried in the knock of the hammer;
 *  they can be helped, because no voice or echo competes. Past its top key, hissed consonants do.
 */
static float treble(float hz) {
    return hz > 2000 ? greater(lesser(log2f(hz / 2000), 1.1F - log2f(hz / TOP_KEY_HZ)), 0) : 0;
}

/** The power that a pitch is compared with. Rumble far below it does not count. */
static float power_around(band_powers powers, float hz) {
    return hz > BASS_HZ ? powers.above_bass : powers.audible;
}

proposal evidence_from_spectra(series harmonics, const partial_list *own,
                               const partial_list *longer) {
    /* A short window can take a formant, or a thump, for a partial; a long one knows better, as far
     * as its narrower band holds the sound. */
    const float hz = harmonics.hz;
    const float doubt = (1 - series_fit(longer, hz)) *
                        lesser(longer->total / own->total, lesser(DOUBTED_HZ / hz, 1));
    /* `own` keeps out the octaves below, which explain every partial too. */
    const float fit = harmonics.salience + harmonics.paired + lesser(8 * harmonics.own, 1);
    return (proposal){harmonics, doubt, 8 * fit - 5 * doubt + 0.7F * log2f(hz) + treble(hz)};
}

float evidence_waveform_merit(period_match match, band_powers now) {
    const float unlikeness = 1 - match.likeness;
    const float excess = power_around(now, match.hz) / match.power;
    return -12 * unlikeness - 0.7F * logf(1 + 100 * unlikeness) -
           logf(lesser(greater(excess, 1), 1e4F));
}

/** An organ's mixture has the spectrum of an undertone, but repeats more exactly than a voice. */
float evidence_hollowness(const proposal *pitch, period_match match) {
    return greater(pitch->harmonics.root,
                   pitch->harmonics.undertone * ramp(match.likeness, 0.975F, 0.955F));
}

/** Mains hum is as good a tone as any, so it is known by its pitch, or half of that, and by being
 *  in the background. Only a test signal is a lone sine, or quite free of noise. */
static bool is_hum(const proposal *pitch, period_match match, float peak_power) {
    static const float mains_hz[] = {25, 30, 50, 60, 100, 120};
    const float hz = pitch->harmonics.hz;
    if (match.likeness > (pitch->harmonics.salience > 0.95F ? 0.999F : 0.99999F)) {
        return false;
    }
    const bool faint = match.power <= greater(peak_power * HUM_SHARE, HUM_POWER);
    for (size_t i = 0; i < sizeof mains_hz / sizeof *mains_hz; i++) {
        const bool near = is_near(hz, mains_hz[i], 0.01F) || is_near(match.hz, mains_hz[i], 0.01F);
        const bool exact = mains_hz[i] <= 60 && is_near(hz, mains_hz[i], 0.004F);
        if ((near && faint) || (exact && match.power < EXACT_HUM_POWER)) {
            return true;
        }
    }
    return false;
}

/** No level is too low in itself, but a sound far under its neighbours is likely to be an echo, a
 *  consonant or the bass from another room, and must be purer to count. So must a low one that
 *  lacks harmonics: over a few periods, rumble looks like that. The higher a pitch, the more
 * periods agree, and the less that can be chance. */
float evidence_voicing(const proposal *pitch, period_match match, band_powers recent_peak) {
    const float peak_power = power_around(recent_peak, match.hz);
    if (is_hum(pitch, match, peak_power)) {
        return HUM_VOICING;
    }
    const float under_db = 10 * log10f(peak_power / match.power), high = treble(match.hz);
    const float periodicity = 5.5F * match.likeness - 1.4F * logf(1.001F - match.likeness);
    const float richness = ramp(pitch->harmonics.paired, 0, 0.3F);
    const float octaves = log2f(lesser(match.hz, TOP_KEY_HZ) / 180);
    const float impurity = ramp(match.likeness, 0.999F, 0.985F);
    const float faint_bass = 4 * impurity * ramp(under_db, 10, 30);
    const float per_octave = octaves < 0 ? (1 - richness) * (1 + faint_bass) : 0.5F;
    const float faintness =
        ramp(under_db - 8 * high, FAINT_DB, FAINTEST_DB) * (0.6F + 0.4F * impurity);
    return periodicity + 2 * richness + octaves * per_octave +
           3 * high * ramp(match.likeness, 0.5F, 0.85F) - 1.2F * pitch->doubt - 12 * faintness -
           3.8F;
}
