/** Pitches become notes in three stages. The first replaces wide vibrato by its centre. The second
 *  labels each moment with the note, or rest, that fits best when every change has a price
 *  (Viterbi's algorithm, decided some way behind). The third joins equal labels, parts them
 *  again where the sound is struck anew, and joins the parts that make one note. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "compute/pitch/attacks.h"
#include "compute/pitch/parts.h"

enum { LABELS = REST + 1, VIBRATO_CELLS = 128, DELAY_CELLS = 96 };

/* Pitches closer together than this are thinned out. */
#define SHORTEST_CELL_SECONDS 0.004

/* Two cycles of vibrato, at 8 Hz and at 4 Hz. The longer must fit in VIBRATO_CELLS. */
#define SHORTEST_VIBRATO_SECONDS 0.25
#define LONGEST_VIBRATO_SECONDS 0.5
#define SEMITONE_TRILL_VARIANCE 0.25
#define VIBRATO_SINE_SHARE 0.95 /* Of the variance. */
#define VIBRATO_KURTOSIS 1.4    /* A sine has 1.5, and a trill with no glides 1. */

/* A second spent a semitone or more from the label costs 1. Half a cycle of vibrato a semitone
 * deep does not pay for two changes; a neighbouring note of 70 ms does. */
#define CHANGE_COST 0.028
#define UNPITCHED_COST 2

struct cqt_segmenter {
    double a4_hz, step_seconds;
    int64_t pushes_per_cell, pushes;

    cell_ring cells;

    int64_t labelled;      /* Cells that the second stage has seen. */
    double regret[LABELS]; /* What the best way to each label costs beyond the best of all. */
    int64_t since[LABELS];

    int64_t joined; /* Cells that the third stage has seen. */
    int64_t attack; /* The cell of the latest attack found, which may lie ahead. */
    part present;
    part held; /* The note before, which may yet be joined with the present part. */
};

cqt_segmenter *cqt_segmenter_create(double step_seconds, double a4_hz, cqt_error *error) {
    if (!(step_seconds >= 1e-9 && isfinite(step_seconds) && isfinite(a4_hz))) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "notes cannot be found at steps of %g s and A4 = %g Hz",
                 step_seconds, a4_hz);
        return NULL;
    }
    cqt_segmenter *notes = calloc(1, sizeof *notes);
    if (!notes) {
        cqt_out_of_memory(error);
        return NULL;
    }
    notes->a4_hz = a4_hz;
    notes->step_seconds = step_seconds;
    notes->pushes_per_cell = (int64_t)ceil(SHORTEST_CELL_SECONDS / step_seconds);
    notes->cells.seconds = step_seconds * (double)notes->pushes_per_cell;
    notes->present.label = notes->held.label = REST;
    notes->attack = -1;
    for (int label = 0; label < REST; label++) {
        notes->regret[label] = CHANGE_COST;
    }
    return notes;
}

void cqt_segmenter_destroy(cqt_segmenter *segmenter) {
    free(segmenter);
}

/** The mean of the latest cells if they are two cycles of wide vibrato, or else NaN. Vibrato swings
 *  like a sine, where a trill dwells on each of its notes. */
static double vibrato_centre(const cqt_segmenter *notes, int64_t length) {
    int64_t first = notes->cells.count - length;
    double weight = 1 / (double)length, mean = 0;
    for (int64_t i = first; i < notes->cells.count; i++) {
        mean += weight * cell_at(&notes->cells, i)->note;
    }
    if (!isfinite(mean)) {
        return NAN;
    }
    double complex turn = cexp(4 * M_PI * I * weight), phase = 1, swing = 0;
    double variance = 0, fourth_moment = 0;
    for (int64_t i = first; i < notes->cells.count; i++) {
        double offset = cell_at(&notes->cells, i)->note - mean, squared = offset * offset;
        variance += weight * squared;
        fourth_moment += weight * squared * squared;
        swing += weight * offset * phase;
        phase *= turn;
    }
    bool wide = variance > SEMITONE_TRILL_VARIANCE;
    bool regular = 2 * creal(swing * conj(swing)) > VIBRATO_SINE_SHARE * variance;
    bool dwells = fourth_moment < VIBRATO_KURTOSIS * variance * variance;
    return wide && regular && !dwells ? mean : NAN;
}

static void add_cell(cqt_segmenter *notes, cqt_pitch pitch) {
    double note = cqt_hz_to_note(pitch.hz, notes->a4_hz);
    notes->cells.kept[notes->cells.count++ % CELLS_KEPT] =
        (cell){.pitch = pitch, .note = note, .centre = note};
    /* With under four cells to a cycle, any shape looks like a sine. */
    int64_t length = (int64_t)fmax(8, SHORTEST_VIBRATO_SECONDS / notes->cells.seconds);
    int64_t longest = (int64_t)(LONGEST_VIBRATO_SECONDS / notes->cells.seconds);
    for (int64_t stride; length <= longest && length <= notes->cells.count; length += stride) {
        stride = 1 + length / 24; /* Windows that differ by less, in length or place, fit alike. */
        if (notes->cells.count % stride) {
            continue;
        }
        double centre = vibrato_centre(notes, length);
        for (int64_t i = notes->cells.count - length; !isnan(centre) && i < notes->cells.count;
             i++) {
            notes->cells.kept[i % CELLS_KEPT].centre = centre;
        }
    }
}

static double misfit(int label, double note) {
    if (!isfinite(note)) {
        return label == REST ? 0 : UNPITCHED_COST;
    }
    double squared = (note - label) * (note - label);
    return label != REST && squared < 1 ? squared : 1;
}

static void label_cell(cqt_segmenter *notes) {
    int64_t index = notes->labelled++;
    cell *next = &notes->cells.kept[index % CELLS_KEPT];
    double least = INFINITY;
    int best = REST;
    for (int label = 0; label < LABELS; label++) {
        if (notes->regret[label] >= CHANGE_COST) {
            notes->regret[label] = CHANGE_COST;
            notes->since[label] = index;
        }
        notes->regret[label] += notes->cells.seconds * misfit(label, next->centre);
        if (notes->regret[label] <= least) {
            least = notes->regret[label];
            best = label;
        }
    }
    for (int label = 0; label < LABELS; label++) {
        notes->regret[label] -= least;
    }
    next->best = best;
    next->best_since = notes->since[best];
}

static int label_of(const cqt_segmenter *notes, int64_t index) {
    const cell *last = cell_at(&notes->cells, notes->labelled - 1);
    while (last->best_since > index) {
        last = cell_at(&notes->cells, last->best_since - 1);
    }
    return last->best;
}

/** Gives up the held note. Returns whether there was one, which is then in `event`. */
static bool release(cqt_segmenter *notes, cqt_note_event *event) {
    const part note = notes->held;
    notes->held.label = REST;
    if (note.label == REST || !part_is_long_enough(&note, &notes->cells)) {
        return false;
    }
    *event = (cqt_note_event){
        note.label, (double)note.start * notes->cells.seconds,
        fmin((double)note.end * notes->cells.seconds, (double)notes->pushes * notes->step_seconds),
        note.loudest};
    return true;
}

/** Ends the present part before cell `index`. Returns whether that completed a note. */
static bool begin_part(cqt_segmenter *notes, int label, int64_t index, cqt_note_event *event) {
    const part ended = notes->present;
    notes->present =
        (part){label, index, index, .attacked = index == notes->attack || ended.label == REST};
    if (ended.label != REST && notes->held.label != REST &&
        part_join(&notes->held, &ended, &notes->cells, label == REST)) {
        return false;
    }
    const bool complete = release(notes, event);
    notes->held = ended;
    return complete;
}

static bool join_cell(cqt_segmenter *notes, cqt_note_event *event) {
    const int64_t index = notes->joined++;
    const int label = label_of(notes, index);
    part *present = &notes->present;
    if (label != REST && present->label != REST && index > notes->attack) {
        notes->attack = attack_find(&notes->cells, index, present->start, present->loudest);
    }
    const bool changes = label != present->label || (label != REST && index == notes->attack);
    const bool complete =
        changes ? begin_part(notes, label, index, event) : label == REST && release(notes, event);
    part_extend(present, &notes->cells, index);
    return complete;
}

bool cqt_segmenter_push(cqt_segmenter *segmenter, cqt_pitch pitch, cqt_note_event *event) {
    if (!segmenter || !event || segmenter->pushes++ % segmenter->pushes_per_cell) {
        return false;
    }
    add_cell(segmenter, pitch);
    if (segmenter->cells.count > segmenter->labelled + VIBRATO_CELLS) {
        label_cell(segmenter);
    }
    return segmenter->labelled - segmenter->joined > DELAY_CELLS && join_cell(segmenter, event);
}

bool cqt_segmenter_finish(cqt_segmenter *segmenter, cqt_note_event *event) {
    if (!segmenter || !event) {
        return false;
    }
    while (segmenter->labelled < segmenter->cells.count) {
        label_cell(segmenter);
    }
    while (segmenter->joined < segmenter->cells.count) {
        if (join_cell(segmenter, event)) {
            return true;
        }
    }
    return begin_part(segmenter, REST, segmenter->cells.count, event) || release(segmenter, event);
}
