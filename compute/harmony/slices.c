#include "compute/harmony/slices.h"

#include <math.h>
#include <stdlib.h>

#define TOGETHER_SECONDS 0.07 /* Notes that start within this of the first start one slice. */
#define REST_SECONDS 0.25     /* A silence this long is a slice of its own. */
#define FADE_SECONDS 0.8      /* A held note counts less and less, down to HELD_WEIGHT. */
#define HELD_WEIGHT 0.5
#define HEIGHT_SEMITONES 32.0 /* A note counts half as much for each such step up. */
#define STEP_WEIGHT 0.65      /* For a short note that moves on by a step, as passing notes do. */
#define STEP_SECONDS 0.6
#define THIN_WEIGHT 0.3 /* A slice whose notes weigh this much gives half the evidence. */
#define BASS_SECONDS 1.5
/* A lowest note this far above a recent one is half as surely the bass. */
#define BASS_SEMITONES 4.0
#define CONTEXT_SECONDS 5.0

bool note_is_sound(cqt_heard_note note) {
    return note.note > 0 && note.note < 128 && note.start_seconds >= 0 &&
           note.end_seconds > note.start_seconds && isfinite(note.end_seconds) && note.velocity > 0;
}

static int compare_starts(const void *a, const void *b) {
    const cqt_heard_note *first = a, *second = b;
    return first->start_seconds == second->start_seconds  ? first->note - second->note
           : first->start_seconds < second->start_seconds ? -1
                                                          : 1;
}

static size_t divide_time(const cqt_heard_note *notes, size_t note_count, double seconds,
                          slice *slices) {
    size_t count = 1;
    double silent_from = 0;
    for (size_t i = 0; i <= note_count; i++) {
        const double start = i < note_count ? notes[i].start_seconds : seconds;
        if (start > silent_from + REST_SECONDS && silent_from > slices[count - 1].start_seconds) {
            slices[count++].start_seconds = silent_from;
        }
        if (i < note_count) {
            if (start > slices[count - 1].start_seconds + TOGETHER_SECONDS) {
                slices[count++].start_seconds = start;
            }
            silent_from = fmax(silent_from, notes[i].end_seconds);
        }
    }
    slices[count].start_seconds = seconds;
    return count;
}

/** Whether the next notes to start after `notes[0]` have one a step away, and do not repeat it. */
static bool moves_by_step(const cqt_heard_note *notes, size_t count) {
    enum { MOST_NEIGHBOURS = 24 };
    int nearest = CQT_PITCH_CLASSES;
    double until = notes->start_seconds + STEP_SECONDS;
    for (size_t i = 1; i < count && i < MOST_NEIGHBOURS && notes[i].start_seconds < until; i++) {
        const int distance = abs(notes[i].note - notes->note);
        if (notes[i].start_seconds > notes->start_seconds + 0.04 && distance <= 4) {
            until = fmin(until, notes[i].start_seconds + 0.04);
            nearest = distance < nearest ? distance : nearest;
        }
    }
    return nearest == 1 || nearest == 2;
}

/** Adds the note's squared weight, so that doubling it in another octave adds less than the note.
 */
static void add_note(cqt_heard_note note, double weight, slice *first, const slice *end) {
    for (slice *at = first; at < end && at->start_seconds < note.end_seconds; at++) {
        const double from = at == first ? note.start_seconds : at->start_seconds;
        const double to = fmin(note.end_seconds, at[1].start_seconds);
        const double share = (to - from) / (at[1].start_seconds - from);
        const double fresh = exp((note.start_seconds - from) / FADE_SECONDS);
        const double held = weight * (HELD_WEIGHT + (1 - HELD_WEIGHT) * fresh);
        const double strength = held * (at == first ? sqrt(share) : share);
        at->classes[note.note % CQT_PITCH_CLASSES] += (float)(strength * strength);
        const bool lasts =
            at == first || (share > 0.5 && to - from > 2 * TOGETHER_SECONDS) || share == 1;
        if (lasts && (!at->lowest_note || note.note < at->lowest_note)) {
            at->lowest_note = note.note;
        }
    }
}

static void add_notes(const cqt_heard_note *notes, size_t note_count, slice *slices, size_t count) {

    slice *first = slices;
    for (size_t i = 0; i < note_count; i++) {
        while (first[1].start_seconds <= notes[i].start_seconds) {
            first++;
        }
        const double weight = exp2((60 - fmax(48, notes[i].note)) / HEIGHT_SEMITONES) *
                              (moves_by_step(notes + i, note_count - i) ? STEP_WEIGHT : 1);
        add_note(notes[i], weight, first, slices + count);
    }
}

static void weigh_slice(slice *slices, size_t index) {
    slice *at = &slices[index];
    double total = 0;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        at->classes[c] = sqrtf(at->classes[c]);
        total += at->classes[c];
    }
    const double seconds = at[1].start_seconds - at->start_seconds;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        at->classes[c] *= (float)(seconds / (total + THIN_WEIGHT));
    }
    int lowest = at->lowest_note;
    for (size_t i = index; i-- > 0 && slices[i].start_seconds > at->start_seconds - BASS_SECONDS;) {
        lowest = slices[i].lowest_note && slices[i].lowest_note < lowest ? slices[i].lowest_note
                                                                         : lowest;
    }
    at->bass_weight =
        lowest ? (float)(seconds * exp2((lowest - at->lowest_note) / BASS_SEMITONES)) : 0;
}

static void add_context(slice *slices, size_t count) {
    for (int backwards = 0; backwards < 2; backwards++) {
        double sums[CQT_PITCH_CLASSES] = {0};
        for (size_t i = 0; i < count; i++) {
            slice *at = &slices[backwards ? count - 1 - i : i];
            const double kept = exp((at->start_seconds - at[1].start_seconds) / CONTEXT_SECONDS);
            float most = 1e-9F;
            for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
                sums[c] = kept * sums[c] + at->classes[c];
                at->context[c] += (float)sums[c];
                most = fmaxf(most, at->context[c]);
            }
            for (int c = 0; backwards && c < CQT_PITCH_CLASSES; c++) {
                at->context[c] /= most;
            }
        }
    }
}

slice *slices_create(const cqt_heard_note *notes, size_t note_count, double seconds, size_t *count,
                     cqt_error *error) {
    cqt_heard_note *sorted = calloc(note_count + 1, sizeof *sorted);
    slice *slices = calloc(2 * note_count + 3, sizeof *slices);
    if (!sorted || !slices) {
        free(sorted);
        free(slices);
        cqt_out_of_memory(error);
        return NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < note_count; i++) {
        if (note_is_sound(notes[i]) && notes[i].start_seconds < seconds - TOGETHER_SECONDS) {
            sorted[kept++] = notes[i];
        }
    }
    qsort(sorted, kept, sizeof *sorted, compare_starts);
    *count = divide_time(sorted, kept, seconds, slices);
    add_notes(sorted, kept, slices, *count);
    for (size_t i = 0; i < *count; i++) {
        weigh_slice(slices, i);
    }
    add_context(slices, *count);
    free(sorted);
    return slices;
}
