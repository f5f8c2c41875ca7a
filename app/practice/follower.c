#include "app/practice/follower.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_STEPS = 1024, DROPPED_AT_ONCE_STEPS = 16384 };

#define SETTLING_SECONDS 1.5 /* Later pitch no longer changes a note that ended this long ago. */
#define LEAP_SECONDS 2.0     /* A head that moves further at once has been moved by the user. */

static double step_seconds(const take_follower *follower, int64_t step) {
    return follower->offset_seconds + (double)step * follower->sung.contour.step_seconds;
}

/** The index of the first note that ends after this time. */
static size_t note_after(const cqt_measurements *notes, double seconds) {
    size_t index = notes->count;
    while (index > 0 && notes->notes[index - 1].end_seconds > seconds) {
        index--;
    }
    return index;
}

/** Finds anew the notes about steps `first` to `end` - 1, and keeps the others. */
static bool refind_notes(take_follower *follower, int64_t first, int64_t end, double a4_hz,
                         cqt_error *error) {
    cqt_measurements *notes = &follower->sung.notes, found;
    double from = step_seconds(follower, first) - SETTLING_SECONDS;
    double to = step_seconds(follower, end) + SETTLING_SECONDS;
    const size_t before = note_after(notes, from);
    size_t after = note_after(notes, to);
    if (before < notes->count) {
        from = fmin(from, notes->notes[before].start_seconds);
    }
    if (after < notes->count && notes->notes[after].start_seconds < to) {
        to = notes->notes[after++].end_seconds;
    }
    cqt_contour part = follower->sung.contour;
    const double steps = (double)part.count;
    const double skipped =
        fmin(steps, fmax(0, round((from - part.start_seconds) / part.step_seconds)));
    part.count =
        (size_t)(fmin(steps, round((to - part.start_seconds) / part.step_seconds)) - skipped);
    part.pitches += (size_t)skipped;
    part.start_seconds += skipped * part.step_seconds;
    if (!cqt_measure_notes(part, a4_hz, &found, error)) {
        return false;
    }
    const size_t later = notes->count - after, count = before + found.count + later;
    cqt_measurement *joined = calloc(count + 1, sizeof *joined);
    for (size_t i = 0; joined && i < count; i++) {
        joined[i] = i < before                 ? notes->notes[i]
                    : i < before + found.count ? found.notes[i - before]
                                               : notes->notes[after + i - before - found.count];
    }
    cqt_measurements_release(&found);
    if (!joined) {
        return cqt_out_of_memory(error);
    }
    cqt_measurements_release(notes);
    *notes = (cqt_measurements){joined, count};
    return true;
}

static void drop_before(take_follower *follower, int64_t step) {
    cqt_contour *contour = &follower->sung.contour;
    cqt_measurements *notes = &follower->sung.notes;
    if (step - follower->dropped_steps < DROPPED_AT_ONCE_STEPS) {
        return;
    }
    const size_t gone =
        (size_t)fmin((double)contour->count, (double)(step - follower->dropped_steps));
    contour->count -= gone;
    if (contour->count) {
        memmove(contour->pitches, contour->pitches + gone, contour->count * sizeof(cqt_pitch));
    }
    contour->start_seconds = step_seconds(follower, step);
    follower->dropped_steps = step;
    follower->settled_steps = follower->settled_steps > step ? follower->settled_steps : step;
    const size_t first = note_after(notes, contour->start_seconds);
    notes->count -= first;
    if (notes->count) {
        memmove(notes->notes, notes->notes + first, notes->count * sizeof *notes->notes);
    }
}

static bool extend_contour(take_follower *follower, int64_t end, cqt_error *error) {
    cqt_contour *contour = &follower->sung.contour;
    const size_t count = (size_t)(end - follower->dropped_steps);
    if (count > follower->capacity) {
        cqt_pitch *pitches = reallocarray(contour->pitches, count + count / 2, sizeof *pitches);
        if (!pitches) {
            return cqt_out_of_memory(error);
        }
        contour->pitches = pitches;
        follower->capacity = count + count / 2;
    }
    for (; contour->count < count; contour->count++) {
        contour->pitches[contour->count] = (cqt_pitch){0};
    }
    return true;
}

/** Follows the head, and starts a new run of singing where it leaps. */
static void move_head(take_follower *follower, double head_seconds) {
    const double moved = head_seconds - follower->head_seconds;
    if (moved < -LEAP_SECONDS / 10 || moved > LEAP_SECONDS || follower->head_seconds <= 0) {
        cqt_tracker_destroy(follower->tracker); /* It remembers audio that is being replaced. */
        follower->tracker = NULL;
        const double start = fmax(0, head_seconds - LEAP_SECONDS / 4);
        follower->settled_steps = (int64_t)(start / follower->sung.contour.step_seconds);
        reached_time *reached = &follower->reached;
        reached->run_start_seconds = follower->offset_seconds + head_seconds;
        reached->start_seconds = reached->run++
                                     ? fmin(reached->start_seconds, reached->run_start_seconds)
                                     : reached->run_start_seconds;
    }
    follower->head_seconds = head_seconds;
}

bool follower_advance(take_follower *follower, double head_seconds, double a4_hz, bool *changed,
                      bool *more, cqt_error *error) {
    const double rate = take_format(follower->audio.audio).sample_rate;
    const int64_t hop = (int64_t)cqt_contour_hop_samples(rate);
    cqt_contour *contour = &follower->sung.contour;
    contour->step_seconds = (double)hop / rate;
    contour->start_seconds = step_seconds(follower, follower->dropped_steps);
    drop_before(follower, take_measure(follower->audio.audio).kept.first / hop);
    cqt_source source = take_source(&follower->audio);
    if (follower->scanned && head_seconds > 0) {
        move_head(follower, head_seconds);
    }
    if (follower->head_seconds > 0) {
        source.samples = (int64_t)fmin((double)source.samples, follower->head_seconds * rate);
        source.growing = true;
        source.version = 0;
    }
    *more = false;
    if (source.samples == follower->heard_samples && source.growing != follower->ended) {
        follower->scanned = true;
        return true;
    }
    if (!follower->tracker && !(follower->tracker = cqt_tracker_create(rate, error))) {
        return false;
    }
    const int64_t first = follower->settled_steps, last = (source.samples + hop - 1) / hop;
    const int64_t reach =
        source.growing ? (int64_t)cqt_tracker_reach_samples(follower->tracker) : 0;
    const int64_t settled = (source.samples - reach) / hop;
    *more = settled > first + BLOCK_STEPS;
    const int64_t end = *more ? first + BLOCK_STEPS : last;
    if (end > first &&
        (!extend_contour(follower, end, error) ||
         !cqt_track(follower->tracker, &source, first * hop, (size_t)hop, (size_t)(end - first),
                    contour->pitches + (first - follower->dropped_steps), error) ||
         !refind_notes(follower, first, end, a4_hz, error))) {
        return false;
    }
    *changed = true;
    follower->settled_steps = *more ? end : settled > first ? settled : first;
    reached_time *reached = &follower->reached;
    reached->run_end_seconds = step_seconds(follower, end);
    reached->end_seconds = fmax(reached->end_seconds, reached->run_end_seconds);
    if (!reached->run) { /* The silence before a take that began in mid-song misses nothing. */
        const cqt_measurements *notes = &follower->sung.notes;
        reached->start_seconds =
            notes->count ? notes->notes->start_seconds - LEAP_SECONDS : INFINITY;
    }
    if (!*more) {
        follower->heard_samples = source.samples;
        follower->ended = !source.growing;
        follower->scanned = true;
    }
    return true;
}

void follower_release(take_follower *follower) {
    cqt_tracker_destroy(follower->tracker);
    performance_release(&follower->sung);
    *follower = (take_follower){0};
}
