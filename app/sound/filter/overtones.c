#include "app/sound/filter/overtones.h"

#include <libavutil/macros.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TUNING_STEPS = 10, TUNING_PARTIALS = 12, NEIGHBOURS = 2 };

/* The pitch is sought this far from the given one: half a semitone. */
static const double TUNING_RANGE = 0.029;
/* Partials of two notes that are nearer than this cannot be measured apart. */
static const double SHARED_LINES = 1.5;
/* A partial is sought this part of its frequency from where those below predict it. */
static const double SEARCH_PART = 0.004;
static const double LEAST_WIDTH_LINES = 0.9, WIDTH_PART = 0.0015, WIDTH_PER_MOVEMENT = 0.75;
/* A partial is given this many times its measured power against sound that no note explains. */
static const float HEADROOM = 6;
/* An overtone with more than this many times its strongest neighbour is partly another sound. */
static const float MOST_EXCESS = 2;
/* However little the lower notes leave of a shared partial, a note has this part of it. */
static const float LEAST_SHARE = 0.15F;

typedef struct {
    float line, width; /**< Where it is, and how far to each side it is at full strength. */
    float measured;    /* The power there, of all notes. */
    float power;       /* This note's part of it. */
} partial;

typedef struct {
    const sounding_note *notes;
    size_t count;
    const float *power;
    size_t lines;
} frame;

static float power_at(const frame *in, double line) {
    const size_t below = (size_t)line;
    return below + 1 < in->lines ? in->power[below] + (float)(line - (double)below) *
                                                          (in->power[below + 1] - in->power[below])
                                 : 0;
}

/** Whether a harmonic of another of the `pitches` lies on this line. */
static bool is_shared(const double *pitches, size_t count, size_t own, double line) {
    for (size_t other = 0; other < count; other++) {
        const double harmonic = fmax(1, floor(line / pitches[other] + 0.5));
        if (other != own && harmonic <= OVERTONES_MAX_PARTIALS &&
            fabs(line - harmonic * pitches[other]) < SHARED_LINES) {
            return true;
        }
    }
    return false;
}

/** The pitch near the note's whose harmonics are the strongest, leaving aside those it shares. */
static double tune(const frame *in, const double *pitches, size_t note) {
    double scores[2 * TUNING_STEPS + 1] = {0};
    for (int harmonic = 1; harmonic <= TUNING_PARTIALS; harmonic++) {
        const double line = harmonic * pitches[note];
        const double weight = is_shared(pitches, in->count, note, line) ? 0.2 : 1;
        for (int step = -TUNING_STEPS; step <= TUNING_STEPS; step++) {
            scores[step + TUNING_STEPS] +=
                weight *
                sqrtf(sqrtf(power_at(in, line * (1 + TUNING_RANGE * step / TUNING_STEPS))));
        }
    }
    double best = 0, best_score = 0;
    for (int step = -TUNING_STEPS; step <= TUNING_STEPS; step++) {
        const double away = (double)step / TUNING_STEPS;
        const double score = scores[step + TUNING_STEPS] * (1 - 0.25 * away * away);
        if (score > best_score) {
            best = away;
            best_score = score;
        }
    }
    return pitches[note] * (1 + TUNING_RANGE * best);
}

/** The highest peak within `reach` of a line, or that line if there is none. */
static double find_peak(const frame *in, double line, double reach) {
    size_t best = 0;
    for (size_t i = (size_t)fmax(1, line - reach + 0.5);
         (double)i <= line + reach + 0.5 && i + 1 < in->lines; i++) {
        const float *at = in->power + i;
        if (at[0] > at[-1] && at[0] >= at[1] && (!best || at[0] > in->power[best])) {
            best = i;
        }
    }
    if (!best) {
        return line;
    }
    /* Exact for a steady tone in a Hann window. */
    const float *at = in->power + best;
    const float below = sqrtf(at[-1]), middle = sqrtf(at[0]), above = sqrtf(at[1]);
    return (double)best + 2 * (above - below) / (below + 2 * middle + above);
}

/** Follows a note's partials upward, so that a stiff string's stretched ones are found too. */
static size_t place_partials(const frame *in, const double *pitches, size_t note,
                             partial *partials) {
    const sounding_note *given = &in->notes[note];
    const double movement = (given->high - given->low) / (given->high + given->low);
    double pitch = pitches[note];
    size_t count = 0;
    for (; count < OVERTONES_MAX_PARTIALS; count++) {
        const double harmonic = (double)count + 1;
        double line = harmonic * pitch;
        if (line + 2 >= (double)in->lines) {
            break;
        }
        if (!is_shared(pitches, in->count, note, line)) {
            line = find_peak(in, line, fmin(0.5 + SEARCH_PART * line, pitch / 4));
            pitch += 0.3 * (line / harmonic - pitch);
        }
        const double width =
            LEAST_WIDTH_LINES + line * (WIDTH_PART + WIDTH_PER_MOVEMENT * movement);
        partials[count] = (partial){(float)line, (float)fmin(width, pitch / 2),
                                    fmaxf(power_at(in, floor(line)), power_at(in, ceil(line))), 0};
    }
    return count;
}

static int compare_floats(const void *a, const void *b) {
    const float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

typedef struct {
    float median, most;
} power_guess;

/** What a partial's neighbours suggest for it, as partials tend to fall. */
static power_guess guess_power(const partial *partials, size_t count, size_t index) {
    float powers[2 * NEIGHBOURS];
    size_t found = 0;
    for (size_t i = index - FFMIN(index, NEIGHBOURS); i < count && i <= index + NEIGHBOURS; i++) {
        if (i != index) {
            powers[found++] = partials[i].measured * (float)(i + 1) / (float)(index + 1);
        }
    }
    qsort(powers, found, sizeof *powers, compare_floats);
    return found > 0 ? (power_guess){sqrtf(powers[found / 2]) * sqrtf(powers[(found - 1) / 2]),
                                     powers[found - 1]}
                     : (power_guess){partials[index].measured, partials[index].measured};
}

/** A note leaves a partial that it shares to higher notes, but for what its neighbours suggest.
 *  The highest note has the rest. `taken` is what lower notes have of each line. */
static void share_out(const frame *in, const double *pitches, size_t note, const float *taken,
                      partial *partials, size_t count) {
    for (size_t i = 0; i < count; i++) {
        partial *own = &partials[i];
        const power_guess guess = guess_power(partials, count, i);
        if (is_shared(pitches + note, in->count - note, 0, own->line)) {
            own->power = fminf(own->measured, guess.median);
        } else if (is_shared(pitches, in->count, note, own->line)) {
            own->power =
                fmaxf(own->measured - taken[lrintf(own->line)], LEAST_SHARE * own->measured);
        } else {
            own->power = i == 0 ? own->measured : fminf(own->measured, MOST_EXCESS * guess.most);
        }
    }
}

static void draw_partial(const partial *own, size_t lines, float *power) {
    const float reach = 8 * own->width;
    const int first = (int)fmaxf(0, own->line - reach);
    const int end = (int)fminf((float)lines, own->line + reach + 1);
    for (int line = first; line < end; line++) {
        const float distance = ((float)line - own->line) / own->width, square = distance * distance;
        power[line] += own->power / (1 + square * square);
    }
}

void overtones_divide(const sounding_note *notes, size_t count, const float *power, size_t lines,
                      float *spare, float *shares) {
    const frame in = {notes, count, power, lines};
    double pitches[OVERTONES_MAX_NOTES];
    for (size_t note = 0; note < count; note++) {
        pitches[note] = (notes[note].low + notes[note].high) / 2;
    }
    for (size_t note = 0; note < count; note++) {
        pitches[note] = tune(&in, pitches, note);
    }
    float *all = memset(spare, 0, lines * sizeof *spare);
    float *chosen = memset(shares, 0, lines * sizeof *shares);
    for (size_t note = 0; note < count; note++) {
        partial partials[OVERTONES_MAX_PARTIALS];
        const size_t found = place_partials(&in, pitches, note, partials);
        share_out(&in, pitches, note, all, partials, found);
        for (size_t i = 0; i < found; i++) {
            draw_partial(&partials[i], lines, all);
            if (notes[note].chosen) {
                draw_partial(&partials[i], lines, chosen);
            }
        }
    }
    for (size_t line = 0; line < lines; line++) {
        const float whole = FFMAX(all[line], power[line] / HEADROOM);
        shares[line] = whole > 0 ? chosen[line] / whole : 0;
    }
}
