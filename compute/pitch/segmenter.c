/** Pitches become notes in three stages. The first replaces wide vibrato by its centre. The second
 *  labels each moment with the note, or rest, that fits best when every change has a price
 *  (Viterbi's algorithm, decided some way behind). The third joins equal labels, and parts them
 *  again where the sound is struck anew. */
#include <tonefall.h>

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { REST = 128, LABELS = REST + 1, VIBRATO_CELLS = 128, DELAY_CELLS = 96, CELLS_KEPT = 256 };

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

#define SHORTEST_NOTE_SECONDS 0.05
#define STRIKE_SECONDS 0.05 /* Tremolo swells more slowly. */
#define STRIKE_RISE 3
#define SOFT_STRIKE_RISE 1.5F
#define NOTCH_SECONDS 0.025
#define NOTCH_DEPTH 1.85F
#define NOTCH_LOWEST_HZ 32 /* Below it, the level dips between the pulses of a steady tone. */
#define BREAK_CONFIDENCE 0.15F

typedef struct {
    cqt_pitch pitch;
    double note;        /* Not finite in a rest. */
    double centre;      /* The same, without wide vibrato. */
    int best;           /* The label that the best way to here ends in, */
    int64_t best_since; /* and the cell in which it took that label. */
} cell;

struct cqt_segmenter {
    double a4_hz, step_seconds, cell_seconds;
    int64_t pushes_per_cell, pushes;

    cell cells[CELLS_KEPT];
    int64_t count;

    int64_t labelled;      /* Cells that the second stage has seen. */
    double regret[LABELS]; /* What the best way to each label costs beyond the best of all. */
    int64_t since[LABELS];

    int64_t joined; /* Cells that the third stage has seen. */
    int label;
    int64_t start;
    float loudest;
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
    notes->cell_seconds = step_seconds * (double)notes->pushes_per_cell;
    notes->label = REST;
    for (int label = 0; label < REST; label++) {
        notes->regret[label] = CHANGE_COST;
    }
    return notes;
}

void cqt_segmenter_destroy(cqt_segmenter *segmenter) {
    free(segmenter);
}

static const cell *cell_at(const cqt_segmenter *notes, int64_t index) {
    return &notes->cells[index % CELLS_KEPT];
}

/** The mean of the latest cells if they are two cycles of wide vibrato, or else NaN. Vibrato swings
 *  like a sine, where a trill dwells on each of its notes. */
static double vibrato_centre(const cqt_segmenter *notes, int64_t length) {
    int64_t first = notes->count - length;
    double weight = 1 / (double)length, mean = 0;
    for (int64_t i = first; i < notes->count; i++) {
        mean += weight * cell_at(notes, i)->note;
    }
    if (!isfinite(mean)) {
        return NAN;
    }
    double complex turn = cexp(4 * M_PI * I * weight), phase = 1, swing = 0;
    double variance = 0, fourth_moment = 0;
    for (int64_t i = first; i < notes->count; i++) {
        double offset = cell_at(notes, i)->note - mean, squared = offset * offset;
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
    notes->cells[notes->count++ % CELLS_KEPT] =
        (cell){.pitch = pitch, .note = note, .centre = note};
    /* With under four cells to a cycle, any shape looks like a sine. */
    int64_t length = (int64_t)fmax(8, SHORTEST_VIBRATO_SECONDS / notes->cell_seconds);
    int64_t longest = (int64_t)(LONGEST_VIBRATO_SECONDS / notes->cell_seconds);
    for (int64_t stride; length <= longest && length <= notes->count; length += stride) {
        stride = 1 + length / 24; /* Windows that differ by less, in length or place, fit alike. */
        if (notes->count % stride) {
            continue;
        }
        double centre = vibrato_centre(notes, length);
        for (int64_t i = notes->count - length; !isnan(centre) && i < notes->count; i++) {
            notes->cells[i % CELLS_KEPT].centre = centre;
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
    cell *next = &notes->cells[index % CELLS_KEPT];
    double least = INFINITY;
    int best = REST;
    for (int label = 0; label < LABELS; label++) {
        if (notes->regret[label] >= CHANGE_COST) {
            notes->regret[label] = CHANGE_COST;
            notes->since[label] = index;
        }
        notes->regret[label] += notes->cell_seconds * misfit(label, next->centre);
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
    const cell *last = cell_at(notes, notes->labelled - 1);
    while (last->best_since > index) {
        last = cell_at(notes, last->best_since - 1);
    }
    return last->best;
}

/** Whether the sound is much louder both just before this cell and just after, as when a tongue
 *  touches the reed. So brief a dip is measured far shallower than it is. */
static bool is_notch(const cqt_segmenter *notes, int64_t index) {
    int64_t reach = llround(NOTCH_SECONDS / notes->cell_seconds);
    if (index < reach || index + reach >= notes->count) {
        return false;
    }
    cqt_pitch before = cell_at(notes, index - reach)->pitch;
    cqt_pitch after = cell_at(notes, index + reach)->pitch;
    float rim = fminf(before.amplitude, after.amplitude);
    return before.hz > NOTCH_LOWEST_HZ &&
           rim > NOTCH_DEPTH * cell_at(notes, index)->pitch.amplitude;
}

/** Whether the sound has dipped, and leaps up from this cell on. Vibrato's swells can be as quick
 *  as a soft stroke, but they do not break the waveform. */
static bool is_struck(const cqt_segmenter *notes, int64_t index) {
    cqt_pitch dip = cell_at(notes, index)->pitch;
    if (dip.amplitude * SOFT_STRIKE_RISE > notes->loudest) {
        return false;
    }
    float highest = 0, roughest = dip.confidence, smoothest = 0;
    int64_t last = index + (int64_t)ceil(STRIKE_SECONDS / notes->cell_seconds);
    for (int64_t i = index + 1; i <= last && i < notes->count; i++) {
        cqt_pitch later = cell_at(notes, i)->pitch;
        if (later.amplitude < dip.amplitude) {
            return false;
        }
        highest = fmaxf(highest, later.amplitude);
        roughest = fminf(roughest, later.confidence);
        smoothest = fmaxf(smoothest, later.confidence);
    }
    bool broken = smoothest - roughest > BREAK_CONFIDENCE;
    return is_notch(notes, index) ||
           highest > (broken ? SOFT_STRIKE_RISE : STRIKE_RISE) * dip.amplitude;
}

/** Ends the present note at cell `index`. One that is too short to count leads into the next. */
static bool change_label(cqt_segmenter *notes, int label, int64_t index, cqt_note_event *event) {
    double start_seconds = (double)notes->start * notes->cell_seconds;
    double end_seconds =
        fmin((double)index * notes->cell_seconds, (double)notes->pushes * notes->step_seconds);
    bool complete = notes->label != REST && end_seconds - start_seconds >= SHORTEST_NOTE_SECONDS;
    if (complete) {
        *event = (cqt_note_event){notes->label, start_seconds, end_seconds, notes->loudest};
    }
    if (complete || notes->label == REST) {
        notes->start = index;
    }
    notes->loudest = 0;
    notes->label = label;
    return complete;
}

static bool join_cell(cqt_segmenter *notes, cqt_note_event *event) {
    int64_t index = notes->joined++;
    int label = label_of(notes, index);
    bool changes = label != notes->label || (label != REST && is_struck(notes, index));
    bool complete = changes && change_label(notes, label, index, event);
    notes->loudest = fmaxf(notes->loudest, cell_at(notes, index)->pitch.amplitude);
    return complete;
}

bool cqt_segmenter_push(cqt_segmenter *segmenter, cqt_pitch pitch, cqt_note_event *event) {
    if (!segmenter || !event || segmenter->pushes++ % segmenter->pushes_per_cell) {
        return false;
    }
    add_cell(segmenter, pitch);
    if (segmenter->count > segmenter->labelled + VIBRATO_CELLS) {
        label_cell(segmenter);
    }
    return segmenter->labelled - segmenter->joined > DELAY_CELLS && join_cell(segmenter, event);
}

bool cqt_segmenter_finish(cqt_segmenter *segmenter, cqt_note_event *event) {
    if (!segmenter || !event) {
        return false;
    }
    while (segmenter->labelled < segmenter->count) {
        label_cell(segmenter);
    }
    while (segmenter->joined < segmenter->count) {
        if (join_cell(segmenter, event)) {
            return true;
        }
    }
    return change_label(segmenter, REST, segmenter->count, event);
}
