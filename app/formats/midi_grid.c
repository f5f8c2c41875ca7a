#include "app/formats/midi_grid.h"

#include <math.h>
#include <stdlib.h>

#define NEAR_BEATS 0.125   /* A note this close to a beat is played on it. */
#define NEAR_SECONDS 0.07  /* And no further than this. */
#define SHORTEST_LEAD 0.02 /* In beats: less time before the first beat is dropped. */
#define LONGEST_BEAT_SECONDS                                                                       \
    4 /* A longer pause gets more beats; MIDI has no slower tempo in 6/8. */

enum { MOST_BEATS = 1 << 24 };

static cqt_beats grid_beats(const midi_grid *grid) {
    return (cqt_beats){grid->beats, grid->count};
}

/** The place in its bar of beat `index`, which may lie beyond either end. */
static unsigned beat_number(cqt_beats beats, unsigned per_bar, int64_t index) {
    const int64_t nearest = (int64_t)fmin(fmax((double)index, 0), (double)beats.count - 1);
    const unsigned number = beats.beats[nearest].number;
    const int64_t length = number > per_bar ? number : per_bar;
    return (unsigned)(((number - 1 + index - nearest) % length + length) % length) + 1;
}

/** Notation programs take a file whose notes miss its beats for one with no beats at all. */
static void move_beats_to_notes(midi_grid *grid, const midi_note *notes, size_t count) {
    size_t next = 0;
    for (size_t i = 1; i + 1 < grid->count; i++) {
        const double at = grid->beats[i].seconds;
        const double shorter =
            fmin(at - grid->beats[i - 1].seconds, grid->beats[i + 1].seconds - at);
        const double reach = fmin(NEAR_SECONDS, NEAR_BEATS * shorter);
        while (next < count && notes[next].start_seconds < at - reach) {
            next++;
        }
        if (next < count && notes[next].start_seconds <= at + reach) {
            grid->beats[i].seconds = notes[next].start_seconds;
        }
    }
}

/** Swing has notes two thirds into a beat; only compound time has them at one third too. */
static bool divides_in_three(cqt_beats beats, const midi_note *notes, size_t count) {
    size_t thirds = 0, halves = 0;
    for (size_t i = 0; i < count; i++) {
        const double position = cqt_beats_position(beats, notes[i].start_seconds);
        const double part = position - floor(position);
        thirds += fabs(part - 1.0 / 3) < 0.05;
        halves += fabs(part - 0.5) < 0.05 || fabs(part - 0.24) < 0.04;
    }
    return thirds > 2 * halves && thirds > count / 12;
}

/** Writes the beats after `from` up to `to`, if `out` is not NULL. Returns how many there are. */
static size_t put_beats_to(cqt_beat from, cqt_beat to, cqt_beat *out) {
    const double seconds = to.seconds - from.seconds;
    const size_t count = (size_t)fmax(1, ceil(seconds / LONGEST_BEAT_SECONDS));
    for (size_t i = 1; out && i <= count; i++) {
        out[i - 1] = i == count ? to
                                : (cqt_beat){from.seconds + seconds * (double)i / (double)count,
                                             from.number + (unsigned)i};
    }
    return count;
}

typedef struct {
    cqt_beats beats;
    unsigned per_bar;
    int64_t first, last;  /**< Indices, which may lie beyond the ends. */
    double start_seconds; /**< Of beat `first`. */
} beat_range;

/** Beats before the known ones share evenly the time from the file's start. */
static cqt_beat range_beat(const beat_range *range, int64_t index) {
    cqt_beat beat = {cqt_beats_seconds(range->beats, (double)index),
                     beat_number(range->beats, range->per_bar, index)};
    if (index == range->first) {
        beat.seconds = range->start_seconds;
    } else if (index < 0) {
        const double lead_seconds = range->beats.beats[0].seconds - range->start_seconds;
        beat.seconds =
            range->beats.beats[0].seconds - lead_seconds * (double)index / (double)range->first;
    }
    return beat;
}

static size_t put_range(const beat_range *range, cqt_beat *out) {
    size_t count = 1;
    if (out) {
        out[0] = range_beat(range, range->first);
    }
    for (int64_t i = range->first; i < range->last; i++) {
        count +=
            put_beats_to(range_beat(range, i), range_beat(range, i + 1), out ? out + count : NULL);
    }
    return count;
}

bool midi_grid_create(const midi_score *score, const midi_note *notes, size_t count,
                      midi_grid *grid, cqt_error *error) {
    const cqt_beats beats = score->beats;
    double end_seconds = 0;
    for (size_t i = 0; i < count; i++) {
        end_seconds = fmax(end_seconds, notes[i].end_seconds);
    }
    const bool trim = score->trim && count;
    const double latest = score->latest_start_seconds > 0 ? score->latest_start_seconds : INFINITY;
    const double from = cqt_beats_position(beats, trim ? fmin(latest, notes[0].start_seconds) : 0);
    const double first = trim                    ? floor(from + NEAR_BEATS)
                         : from < -SHORTEST_LEAD ? fmin(-1, round(from))
                                                 : floor(fmax(0, from));
    const double last = fmax(first + 1, ceil(cqt_beats_position(beats, end_seconds)));
    if (!(fabs(first) + fabs(last) + end_seconds < MOST_BEATS)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "too many beats for a MIDI file");
    }
    const beat_range range = {
        .beats = beats,
        .per_bar = (unsigned)fmax(1, cqt_beats_per_bar(beats)),
        .first = (int64_t)first,
        .last = (int64_t)last,
        .start_seconds = trim ? cqt_beats_seconds(beats, fmin(first, from)) : 0,
    };
    *grid = (midi_grid){.count = put_range(&range, NULL)};
    grid->beats = calloc(grid->count, sizeof *grid->beats);
    if (!grid->beats) {
        return cqt_out_of_memory(error);
    }
    put_range(&range, grid->beats);
    if (!score->quantise) {
        move_beats_to_notes(grid, notes, count);
    }
    grid->compound = range.per_bar <= 4 && divides_in_three(grid_beats(grid), notes, count);
    return true;
}

/** The furthest beat that one tempo reaches from `first`, passing near every beat between. */
static size_t steady_until(const midi_grid *grid, size_t first, double tolerance_beats) {
    const cqt_beat *beats = grid->beats + first;
    const double tolerance = tolerance_beats * (beats[1].seconds - beats[0].seconds);
    double shortest = 0, longest = INFINITY;
    size_t reached = 1;
    for (size_t n = 1; first + n < grid->count && shortest <= longest; n++) {
        const double each = (beats[n].seconds - beats[0].seconds) / (double)n;
        if (each >= shortest && each <= longest) {
            reached = n;
        }
        shortest = fmax(shortest, each - tolerance / (double)n);
        longest = fmin(longest, each + tolerance / (double)n);
    }
    return first + reached;
}

void midi_grid_steady(midi_grid *grid, double tolerance_beats) {
    for (size_t first = 0, last; first + 1 < grid->count; first = last) {
        last = steady_until(grid, first, tolerance_beats);
        const double from = grid->beats[first].seconds, to = grid->beats[last].seconds;
        for (size_t i = first + 1; i < last; i++) {
            grid->beats[i].seconds =
                from + (to - from) * (double)(i - first) / (double)(last - first);
        }
    }
}

/** How many different places these notes start at, with the beat in this many parts. */
static int places_used(const midi_note *notes, size_t count, int parts) {
    int used = 1;
    for (size_t i = 1; i < count; i++) {
        used +=
            lround(notes[i].start_seconds * parts) != lround(notes[i - 1].start_seconds * parts);
    }
    return used;
}

/** Into how many parts the beat that these notes start in divides. Simpler divisions cost less. */
static int beat_parts(const midi_note *notes, size_t count, bool compound) {
    static const struct {
        int parts;
        double simple_cost, compound_cost;
    } choices[] = {
        {2, 0, 0.02}, {4, 0.01, 0.05}, {3, 0.025, 0}, {6, 0.045, 0.015}, {8, 0.045, INFINITY},
    };
    int best = 0;
    double least = INFINITY;
    for (size_t c = 0; c < sizeof choices / sizeof *choices; c++) {
        const int parts = choices[c].parts;
        double cost = compound ? choices[c].compound_cost : choices[c].simple_cost;
        for (size_t i = 0; i < count; i++) {
            cost += fabs(remainder(notes[i].start_seconds, 1.0 / parts)) / (double)count;
        }
        /* A few loose notes fit any fine division, so an unusual one must be mostly filled. */
        const bool usual = compound ? parts % 3 == 0 : 4 % parts == 0;
        if (cost < least && (usual || 2 * places_used(notes, count, parts) > parts)) {
            least = cost;
            best = parts;
        }
    }
    return best;
}

void midi_quantise(midi_note *notes, size_t count, bool compound, unsigned beat_grid) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const double beat = floor(notes[first].start_seconds);
        while (end < count && notes[end].start_seconds < beat + 1) {
            end++;
        }
        const double parts =
            beat_grid ? (int)beat_grid : beat_parts(notes + first, end - first, compound);
        for (midi_note *note = notes + first; note < notes + end; note++) {
            /* An end in a later beat is rounded coarsely, so that it cannot split a triplet. */
            const double end_parts = beat_grid || note->end_seconds < beat + 1 ? parts
                                     : compound                                ? 3
                                                                               : 2;
            note->start_seconds = round(note->start_seconds * parts) / parts;
            note->end_seconds = fmax(note->start_seconds + 1 / parts,
                                     round(note->end_seconds * end_parts) / end_parts);
        }
    }
}
