#include "compute/pitch/parts.h"

#define SHORTEST_NOTE_SECONDS 0.05
#define SAME_NOTE_SEMITONES 0.6

/* A glide is brief, and nowhere stays level for long. */
#define LONGEST_GLIDE_SECONDS 0.12
#define LEVEL_SECONDS 0.035
#define LEVEL_SEMITONES_PER_SECOND 6

/* A finger sounds a string faintly, just before it plucks it. */
#define LONGEST_TOUCH_SECONDS 0.09
#define PLUCK_RISE 1.5F

void part_extend(part *growing, const cell_ring *cells, int64_t index) {
    const cell *next = cell_at(cells, index);
    growing->end = index + 1;
    growing->loudest = fmaxf(growing->loudest, next->pitch.amplitude);
    if (isfinite(next->centre)) {
        const double step = index ? fabs(next->centre - cell_at(cells, index - 1)->centre) : 0;
        growing->note_sum += fmax(fmin(next->centre, growing->label + 1), growing->label - 1);
        growing->pitched_cells++;
        growing->level_cells += step < LEVEL_SEMITONES_PER_SECOND * cells->seconds;
    }
}

static double seconds_of(const part *run, const cell_ring *cells) {
    return (double)(run->end - run->start) * cells->seconds;
}

static double mean_note(const part *run) {
    return run->pitched_cells ? run->note_sum / (double)run->pitched_cells : run->label;
}

static bool is_glide(const part *run, const cell_ring *cells) {
    return seconds_of(run, cells) < LONGEST_GLIDE_SECONDS &&
           (double)run->level_cells * cells->seconds < LEVEL_SECONDS;
}

bool part_is_long_enough(const part *note, const cell_ring *cells) {
    return seconds_of(note, cells) >= SHORTEST_NOTE_SECONDS;
}

static void merge(part *held, const part *next) {
    held->end = next->end;
    held->loudest = fmaxf(held->loudest, next->loudest);
    held->note_sum += next->note_sum;
    held->pitched_cells += next->pitched_cells;
    held->level_cells += next->level_cells;
    if (fabs(mean_note(held) - next->label) < fabs(mean_note(held) - held->label)) {
        held->label = next->label;
    }
}

bool part_join(part *held, const part *next, const cell_ring *cells, bool rest_follows) {
    const part first = *held;
    const bool slurred = !next->attacked;
    const bool touch = !slurred && seconds_of(held, cells) < LONGEST_TOUCH_SECONDS &&
                       PLUCK_RISE * held->loudest < next->loudest;
    const bool scoop = slurred && held->attacked && is_glide(held, cells);
    if (touch) {
        *held = *next;
    } else if (scoop || !part_is_long_enough(held, cells)) {
        *held = *next;
        held->start = first.start;
        held->attacked |= first.attacked;
    } else if (slurred && fabs(mean_note(held) - mean_note(next)) < SAME_NOTE_SEMITONES) {
        merge(held, next);
    } else if (slurred && rest_follows && is_glide(next, cells)) {
        held->end = next->end;
    } else {
        return false;
    }
    return true;
}
