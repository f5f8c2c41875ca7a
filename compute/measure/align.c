/** The cheapest way to turn the target's notes into the sung ones, where a pair costs its mismatch
 *  in pitch, time and length, and a note with no partner costs a fixed price. Each way through the
 *  table carries its own tempo.
 *
 *  Only two rows of the table are kept. A pass finds where the best way crosses the middle row, and
 *  the two halves are then solved alike (Hirschberg's method). */
#include "compute/measure/align.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A wrong note at the right time is cheaper than a missed note and an extra one, and cheaper than
 * a jump to a later place at which its pitch would be right. */
#define MISSED_COST 0.9
#define EXTRA_COST 0.9
#define WRONG_COST 1.1
#define TRANSPOSED_COST 0.25 /* For a wrong note that keeps the interval from the one before. */
#define JUMP_COST 1.5
#define PAUSE_COST 0.8
#define LENGTH_COST 0.4
#define TEMPO_COST 0.5 /* For starting at half or twice the guessed tempo. */
#define TIED_COST 0.3
#define LATER_COST 1e-6 /* Of two equal verses, the first is meant. */

#define HALF_WRONG_CENTS 80.0
#define FULL_NOTE_SECONDS 0.2 /* An extra note that is shorter costs less. */
#define TEMPO_GAIN 0.25
#define MOST_TRIED_WAYS 4e6

/** The best way to a place in the table, with its latest pair. */
typedef struct {
    double cost;
    double tempo;        /* Sung seconds for a second of the target. */
    double sung_seconds; /* When that target began to be sung, */
    double cents;        /* and how far off. */
    size_t target, sung; /* NOT_SUNG before the first pair. */
    size_t crossing;     /* Its index in the middle row. */
} way;

/* A column has two ways: one that ends in a pair, and one that ends in a note with no partner. */
enum { PAIRED, UNPAIRED, LAYERS };

typedef struct {
    const cqt_target *targets;
    const cqt_measurement *sung;
    double *target_cents, *sung_cents; /* Above an arbitrary pitch, within an octave. */
    way *above, *row, *middle;
    size_t *matches;
} aligner;

static const way no_way = {.cost = INFINITY, .target = NOT_SUNG, .sung = NOT_SUNG};

static inline double least(double a, double b) {
    return a < b ? a : b;
}

/** For a difference of under an octave and a half. */
static inline double fold(double cents) {
    return cents > 600 ? cents - 1200 : cents < -600 ? cents + 1200 : cents;
}

static inline double pitch_cost(double cents) {
    return WRONG_COST * cents * cents / (cents * cents + HALF_WRONG_CENTS * HALF_WRONG_CENTS);
}

/** From 0 for equal lengths, towards 2. */
static inline double mismatch(double a_seconds, double b_seconds) {
    return fabs(a_seconds - b_seconds) / ((a_seconds + b_seconds) / 2 + 0.1);
}

static inline double due_after(const aligner *work, const way *from, size_t target) {
    return from->tempo *
           (work->targets[target].start_seconds - work->targets[from->target].start_seconds);
}

static void offer_pair(const aligner *work, const way *from, size_t target, size_t sung,
                       way *best) {
    if (!(from->cost < best->cost)) {
        return;
    }
    const cqt_target *wanted = &work->targets[target];
    const cqt_measurement *note = &work->sung[sung];
    const double cents = fold(work->sung_cents[sung] - work->target_cents[target]);
    const double length = from->tempo * (wanted->end_seconds - wanted->start_seconds);
    double cost = pitch_cost(cents), tempo = from->tempo;
    if (from->target != NOT_SUNG) {
        const double due = due_after(work, from, target);
        const double taken = note->start_seconds - from->sung_seconds;
        cost = least(cost, TRANSPOSED_COST + pitch_cost(fold(cents - from->cents)) +
                               2 * TRANSPOSED_COST * (fabs(from->cents) < HALF_WRONG_CENTS));
        cost += least(taken > due ? PAUSE_COST : JUMP_COST, 1.5 * mismatch(taken, due));
        const double stretch = (taken + 0.05) / (due + 0.05);
        tempo *= stretch > 0.4 && stretch < 2.5 ? 1 + TEMPO_GAIN * (least(stretch, 1.5) - 1) : 1;
    }
    cost += LENGTH_COST * least(1, mismatch(note->end_seconds - note->start_seconds, length));
    cost += from->cost + LATER_COST * (double)target;
    if (cost < best->cost) {
        *best = (way){cost, tempo, note->start_seconds, cents, target, sung, from->crossing};
    }
}

/** A repeated note may be answered by the sung note before, if that lasts well into it. */
static void offer_tie(const aligner *work, const way *from, size_t target, way *best) {
    const cqt_target *wanted = &work->targets[target];
    if (!(from->cost < best->cost) || from->target == NOT_SUNG) {
        return;
    }
    const double cents = fold(work->sung_cents[from->sung] - work->target_cents[target]);
    const double due = due_after(work, from, target);
    const double left = work->sung[from->sung].end_seconds - from->sung_seconds - due;
    const double length = from->tempo * (wanted->end_seconds - wanted->start_seconds);
    const bool repeats = fabs(cents - from->cents) < HALF_WRONG_CENTS;
    const double cost = from->cost + TIED_COST + (repeats ? 0 : pitch_cost(cents) / 2);
    const bool between = fmax(fabs(cents), fabs(from->cents)) < CQT_WRONG_CENTS;
    if ((repeats || between) && due > 0 && left > 0.4 * length && cost < best->cost) {
        *best = (way){cost,       from->tempo,   from->sung_seconds + due, cents, target,
                      from->sung, from->crossing};
    }
}

static inline void offer_skip(const way column[LAYERS], double price, way *best) {
    const way *from = &column[column[UNPAIRED].cost < column[PAIRED].cost];
    if (from->cost + price < best->cost) {
        *best = *from;
        best->cost += price;
    }
}

static inline double extra_cost(const cqt_measurement *note) {
    return EXTRA_COST * least(1, (note->end_seconds - note->start_seconds) / FULL_NOTE_SECONDS);
}

/** Makes the row that has dealt with `target`. Column n has dealt with the first n sung notes. */
static void advance(aligner *work, size_t target, size_t first_column, size_t last_column) {
    way *above = work->row, *row = work->above;
    work->above = above;
    work->row = row;
    for (size_t column = first_column; column <= last_column; column++) {
        way *here = &row[LAYERS * column];
        const way *up = &above[LAYERS * column];
        here[PAIRED] = here[UNPAIRED] = no_way;
        offer_skip(up, MISSED_COST, &here[UNPAIRED]);
        if (column > first_column) {
            offer_skip(here - LAYERS, extra_cost(&work->sung[column - 1]), &here[UNPAIRED]);
            offer_pair(work, up - LAYERS + PAIRED, target, column - 1, &here[PAIRED]);
            offer_pair(work, up - LAYERS + UNPAIRED, target, column - 1, &here[PAIRED]);
        }
        offer_tie(work, &up[PAIRED], target, &here[PAIRED]);
    }
}

/** Targets `first` to `end` - 1, between two indices into the rows. */
typedef struct {
    size_t first, end;
    size_t from_index, to_index;
    bool any_layer; /* At its end. */
    way start;
} stretch;

static void start_row(aligner *work, const stretch *part) {
    const size_t first_column = part->from_index / LAYERS;
    for (size_t column = first_column; column <= part->to_index / LAYERS; column++) {
        way *here = &work->row[LAYERS * column];
        here[PAIRED] = here[UNPAIRED] = no_way;
        if (column == first_column) {
            work->row[part->from_index] = part->start;
        } else {
            offer_skip(here - LAYERS, extra_cost(&work->sung[column - 1]), &here[UNPAIRED]);
        }
    }
}

static void solve(aligner *work, const stretch *part) {
    const size_t first_column = part->from_index / LAYERS, last_column = part->to_index / LAYERS;
    const size_t half = (part->first + part->end) / 2;
    start_row(work, part);
    for (size_t target = part->first; target < part->end; target++) {
        for (size_t i = LAYERS * first_column; target == half && i < LAYERS * (last_column + 1);
             i++) {
            work->row[i].crossing = i;
            work->middle[i] = work->row[i];
        }
        advance(work, target, first_column, last_column);
    }
    size_t index = part->to_index;
    if ((part->any_layer && work->row[index ^ 1].cost < work->row[index].cost) ||
        isinf(work->row[index].cost)) {
        index ^= 1;
    }
    const way last = work->row[index];
    if (part->end - part->first == 1) {
        work->matches[part->first] = last.target == part->first ? last.sung : NOT_SUNG;
        return;
    }
    const stretch head = {part->first, half, part->from_index, last.crossing, false, part->start};
    const stretch tail = {half,  part->end, last.crossing,
                          index, false,     work->middle[last.crossing]};
    solve(work, &head);
    solve(work, &tail);
}

/** A first guess at the tempo, from the typical time between one note and the next. */
static double guess_tempo(const cqt_comparison *given) {
    double sums[2] = {0}, counts[2] = {0};
    for (size_t i = 1; i < given->sung.count; i++) {
        const cqt_measurement *note = &given->sung.notes[i];
        sums[0] += log(fmax(0.05, fmin(3, note->start_seconds - note[-1].start_seconds)));
        counts[0]++;
    }
    for (size_t i = 1; i < given->target_count; i++) {
        const double apart = given->targets[i].start_seconds - given->targets[i - 1].start_seconds;
        sums[1] += apart > 0.05 ? log(fmin(3, apart)) : 0;
        counts[1] += apart > 0.05;
    }
    return counts[0] > 0 && counts[1] > 0 ? exp(sums[0] / counts[0] - sums[1] / counts[1]) : 1;
}

/** Ties and missed notes can put that guess out by half, so a short piece tries others too. In a
 *  long one the tempo has time to adapt. */
static double choose_tempo(aligner *work, stretch whole, double guess) {
    static const double octaves[] = {0, -0.5, 0.5, -1, 1};
    double best = guess, least_cost = INFINITY;
    for (size_t i = 0; i < sizeof octaves / sizeof *octaves &&
                       (double)whole.end * (double)whole.to_index < MOST_TRIED_WAYS;
         i++) {
        whole.start.tempo = guess * exp2(octaves[i]);
        start_row(work, &whole);
        for (size_t target = 0; target < whole.end; target++) {
            advance(work, target, 0, whole.to_index / LAYERS);
        }
        const double cost =
            least(work->row[whole.to_index].cost, work->row[whole.to_index ^ 1].cost) +
            TEMPO_COST * fabs(octaves[i]);
        best = cost < least_cost ? whole.start.tempo : best;
        least_cost = least(cost, least_cost);
    }
    return best;
}

static double cents_in_octave(double hz) {
    return cqt_folded_cents(hz, CQT_STANDARD_A4_HZ);
}

bool align_notes(const cqt_comparison *comparison, size_t *matches, cqt_error *error) {
    const size_t targets = comparison->target_count, sung = comparison->sung.count;
    const size_t width = LAYERS * (sung + 1);
    way *rows = calloc(3 * width, sizeof *rows);
    double *cents = calloc(targets + sung, sizeof *cents);
    if (rows && cents) {
        aligner work = {comparison->targets, comparison->sung.notes, cents, cents + targets, rows,
                        rows + width,        rows + 2 * width,       NULL};
        work.matches = matches;
        for (size_t i = 0; i < targets + sung; i++) {
            cents[i] =
                cents_in_octave(i < targets ? work.targets[i].hz : work.sung[i - targets].hz);
        }
        stretch whole = {0, targets, UNPAIRED, width - 1, true, no_way};
        whole.start.cost = 0;
        whole.start.tempo = choose_tempo(&work, whole, guess_tempo(comparison));
        solve(&work, &whole);
    }
    const bool done = rows && cents;
    free(rows);
    free(cents);
    return done || cqt_out_of_memory(error);
}
