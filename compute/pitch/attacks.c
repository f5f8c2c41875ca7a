#include "compute/pitch/attacks.h"

#define STRIKE_SECONDS 0.05 /* Tremolo swells more slowly. */
#define STRIKE_RISE 3
#define SOFT_STRIKE_RISE 1.5F
#define BREAK_CONFIDENCE 0.15F

#define NOTCH_SECONDS 0.025
#define NOTCH_DEPTH 1.85F
#define NOTCH_LOWEST_HZ 32 /* Below it, the level dips between the pulses of a steady tone. */

#define STEADY_SECONDS 0.04
#define STEADY_SEMITONES 0.15
#define SETTLING_SEMITONES 0.5 /* After a hard stroke. */
#define BURST_STRETCH_HZ 70
#define BURST_RISE_SECONDS 0.03
#define BURST_SECONDS 0.05
#define LEAST_RESIDUE 0.001F /* Of the power: a burst under it is too faint to hear. */

/** The extremes of a run of cells. */
typedef struct {
    double lowest_note, highest_note; /* The lowest is not finite if any cell is a rest. */
    float amplitude;
    float least_residue, most_residue;
    float most_pitched_residue;
} extremes;

/** The power that does not repeat from one period to the next. */
static float residue(cqt_pitch pitch) {
    return pitch.amplitude * pitch.amplitude * (1 + LEAST_RESIDUE - pitch.confidence);
}

static extremes extremes_of(const cell_ring *cells, int64_t first, int64_t end) {
    extremes found = {INFINITY, -INFINITY, .least_residue = INFINITY};
    for (int64_t i = first; i < end && i < cells->count; i++) {
        const cell *next = cell_at(cells, i);
        found.lowest_note = fmin(found.lowest_note, isfinite(next->note) ? next->note : -INFINITY);
        found.highest_note = fmax(found.highest_note, next->note);
        found.amplitude = fmaxf(found.amplitude, next->pitch.amplitude);
        found.least_residue = fminf(found.least_residue, residue(next->pitch));
        found.most_residue = fmaxf(found.most_residue, residue(next->pitch));
        if (next->pitch.hz > 0) {
            found.most_pitched_residue = fmaxf(found.most_pitched_residue, residue(next->pitch));
        }
    }
    return found;
}

/** In semitones; infinite if any cell is a rest. */
static double spread_of(extremes run) {
    return isfinite(run.lowest_note) ? run.highest_note - run.lowest_note : INFINITY;
}

/** Whether the sound is much louder both just before this cell and just after, as when a tongue
 *  touches the reed. So brief a dip is measured far shallower than it is. */
static bool is_notch(const cell_ring *cells, int64_t index) {
    int64_t reach = llround(NOTCH_SECONDS / cells->seconds);
    if (index < reach || index + reach >= cells->count) {
        return false;
    }
    cqt_pitch before = cell_at(cells, index - reach)->pitch;
    cqt_pitch after = cell_at(cells, index + reach)->pitch;
    float rim = fminf(before.amplitude, after.amplitude);
    return before.hz > NOTCH_LOWEST_HZ &&
           rim > NOTCH_DEPTH * cell_at(cells, index)->pitch.amplitude;
}

/** Whether the sound has dipped, and leaps up from this cell on. Vibrato's swells can be as quick
 *  as a soft stroke, but they do not break the waveform. */
static bool leaps_from_dip(const cell_ring *cells, int64_t index, float loudest) {
    cqt_pitch dip = cell_at(cells, index)->pitch;
    if (dip.amplitude * SOFT_STRIKE_RISE > loudest) {
        return false;
    }
    float highest = 0, roughest = dip.confidence, smoothest = 0;
    int64_t last = index + cells_in(cells, STRIKE_SECONDS);
    for (int64_t i = index + 1; i <= last && i < cells->count; i++) {
        cqt_pitch later = cell_at(cells, i)->pitch;
        if (later.amplitude < dip.amplitude) {
            return false;
        }
        highest = later.hz > 0 ? fmaxf(highest, later.amplitude) : highest;
        roughest = fminf(roughest, later.confidence);
        smoothest = fmaxf(smoothest, later.confidence);
    }
    bool broken = smoothest - roughest > BREAK_CONFIDENCE;
    return is_notch(cells, index) ||
           highest > (broken ? SOFT_STRIKE_RISE : STRIKE_RISE) * dip.amplitude;
}

/** The cell by which the level has made a quarter of the rise that follows cell `index`. */
static int64_t rise_start(const cell_ring *cells, int64_t index) {
    const float low = cell_at(cells, index)->pitch.amplitude;
    const int64_t end = index + 1 + cells_in(cells, STRIKE_SECONDS);
    const float high = extremes_of(cells, index, end).amplitude;
    while (cell_at(cells, index)->pitch.amplitude < low + (high - low) / 4) {
        index++;
    }
    return index;
}

/** Whether a string that still rings is struck again here. Its level may hardly change, or even
 *  fall, but a burst that does not repeat interrupts a steady tone, which then goes on. */
static bool bursts_in_steady_tone(const cell_ring *cells, int64_t index, int64_t start,
                                  float loudest) {
    /* A low note is measured through a longer window, which draws the burst out. */
    const cqt_pitch now = cell_at(cells, index)->pitch;
    const double stretch = now.hz > 0 ? fmin(fmax(BURST_STRETCH_HZ / now.hz, 1), 2) : 1;
    const int64_t side = cells_in(cells, STEADY_SECONDS);
    const int64_t steady_end = index - cells_in(cells, stretch * BURST_RISE_SECONDS);
    const int64_t burst_end = index + cells_in(cells, stretch * BURST_SECONDS);
    if (steady_end - side < start || burst_end + side > cells->count) {
        return false;
    }
    const extremes before = extremes_of(cells, steady_end - side, steady_end);
    if (spread_of(before) > STEADY_SEMITONES || residue(now) < 4 * before.most_residue) {
        return false;
    }
    const extremes burst = extremes_of(cells, index, burst_end);
    const extremes after = extremes_of(cells, burst_end, burst_end + side);
    const bool goes_on =
        after.amplitude > 0.6F * before.amplitude && burst.most_residue > 3 * after.least_residue;
    const bool rises = fmaxf(burst.amplitude, after.amplitude) > 1.12F * before.amplitude;
    /* A frame that merely lost its pitch is not a strong burst. */
    const bool strong = burst.most_pitched_residue > 10 * before.most_residue;
    const bool has_decayed = before.amplitude < 0.97F * loudest;
    if (rises && strong) {
        return goes_on && spread_of(after) < SETTLING_SEMITONES &&
               (has_decayed || burst.most_pitched_residue > 0.2F * loudest * loudest);
    }
    const bool stands_out = strong || (rises && after.amplitude > before.amplitude &&
                                       burst.most_residue > 5 * before.most_residue);
    return goes_on && has_decayed && stands_out && spread_of(after) < STEADY_SEMITONES;
}

int64_t attack_find(const cell_ring *cells, int64_t index, int64_t start, float loudest) {
    if (leaps_from_dip(cells, index, loudest)) {
        return rise_start(cells, index);
    }
    return bursts_in_steady_tone(cells, index, start, loudest) ? index : -1;
}
