/* Divides the slices into segments, each with one chord, at the least cost. Costs are in seconds of
 * evidence: a note outside the chord costs its own weight. */
#include "compute/harmony/slices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A change of chord costs least on the first beat of a bar. */
#define BAR_COST 0.06
#define BEAT_COST 0.125
#define OFF_BEAT_COST 0.2
#define UNISON_COST 0.3 /* More, for a change to no chord while a note sounds. */
#define ON_BEAT_SECONDS 0.1

/* These are for each second of evidence. */
#define MISSING_ROOT_COST 0.3
#define MISSING_FIFTH_COST 0.08
#define MISSING_OTHER_COST 0.15
#define PRESENT_SHARE 0.1 /* A note with less of the evidence is partly missing. */
#define ROOT_BASS_GAIN 0.22
#define OTHER_BASS_GAIN 0.07
#define CONTEXT_GAIN 0.1
#define STEADY_GAIN                                                                                \
    0.08 /* For a third or a seventh that sounds throughout, as no passing note does. */
#define RARITY_COST 0.08
#define NO_CHORD_COST 0.1 /* For the strongest pitch class; the others cost their weight. */
#define SILENCE_COST 0.15 /* For each second of a chord with no notes. */
#define BASS_CHANGE_COST 0.45

enum {
    QUALITIES = CQT_CHORD_SUSPENDED_4 + 1,
    CHORDS = QUALITIES * CQT_PITCH_CLASSES, /* Quality, then root. */
    MOST_SEGMENT_SLICES = 24,               /* A longer chord is several segments. */
    FIFTH = 7,
};

/** In steps of RARITY_COST. */
static const double rarities[QUALITIES] = {
    [CQT_CHORD_7] = 1,          [CQT_CHORD_MAJOR_7] = 2.5,      [CQT_CHORD_MINOR_7] = 2,
    [CQT_CHORD_DIMINISHED] = 1, [CQT_CHORD_DIMINISHED_7] = 1.5, [CQT_CHORD_HALF_DIMINISHED_7] = 2,
    [CQT_CHORD_AUGMENTED] = 3,  [CQT_CHORD_SUSPENDED_2] = 4,    [CQT_CHORD_SUSPENDED_4] = 3.5,
};

typedef struct {
    double classes[CQT_PITCH_CLASSES], bass[CQT_PITCH_CLASSES], context[CQT_PITCH_CLASSES];
    double present[CQT_PITCH_CLASSES]; /**< The evidence of the slices in which each sounds. */
    double evidence, bass_evidence, sounding_seconds, silent_seconds;
} segment;

/** The best paths that end before a slice. */
typedef struct {
    uint8_t lengths[CHORDS]; /**< Of the last segment, for each chord that it may have. */
    uint8_t best;            /**< The chord of the cheapest. */
    uint8_t
        changed[(CHORDS + 7) / 8]; /**< Bits: whether the chord, if it follows, follows `best`. */
} slice_choices;

typedef struct {
    cqt_chords found;
    cqt_chord_span spans[];
} owned_chords;

static void extend_segment(segment *s, const slice *added) {
    double evidence = 0;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        evidence += added->classes[c];
        s->classes[c] += added->classes[c];
    }
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        s->context[c] += evidence * sqrtf(added->context[c]);
        s->present[c] += added->classes[c] > PRESENT_SHARE / 2 * evidence ? evidence : 0;
    }
    s->evidence += evidence;
    s->bass[added->lowest_note % CQT_PITCH_CLASSES] += added->bass_weight;
    s->bass_evidence += added->bass_weight;
    *(added->lowest_note ? &s->sounding_seconds : &s->silent_seconds) +=
        added[1].start_seconds - added->start_seconds;
}

static void segment_costs(const segment *s, const unsigned degrees[QUALITIES],
                          double costs[CHORDS]) {
    /* What it saves to have each pitch class in the chord; twice over, to spare a remainder. */
    double as_root[2 * CQT_PITCH_CLASSES], as_fifth[2 * CQT_PITCH_CLASSES],
        as_other[2 * CQT_PITCH_CLASSES];
    /* Where the lowest notes are seldom the bass, as after a bass note, they count for less. */
    const double bass_scale = s->evidence / (sqrt(s->bass_evidence * s->sounding_seconds) + 1e-9);
    double strongest = 0;
    for (int i = 0; i < 2 * CQT_PITCH_CLASSES; i++) {
        const int c = i % CQT_PITCH_CLASSES;
        const double lack = s->evidence - s->classes[c] / PRESENT_SHARE,
                     missing = lack > 0 ? lack : 0;
        const double bass = bass_scale * s->bass[c];
        const double fit = s->classes[c] + CONTEXT_GAIN * (s->context[c] - s->evidence);
        as_root[i] = fit + ROOT_BASS_GAIN * bass - MISSING_ROOT_COST * missing;
        as_fifth[i] = fit + OTHER_BASS_GAIN * bass - MISSING_FIFTH_COST * missing;
        const double steady = 3 * s->present[c] - 2 * s->evidence;
        as_other[i] = fit + STEADY_GAIN * (steady > 0 ? steady : 0) + OTHER_BASS_GAIN * bass -
                      MISSING_OTHER_COST * missing;
        strongest = s->classes[c] > strongest ? s->classes[c] : strongest;
    }
    for (int root = 0; root < CQT_PITCH_CLASSES; root++) {
        costs[root] = root ? INFINITY : s->evidence - strongest + NO_CHORD_COST * strongest;
    }
    for (int quality = CQT_CHORD_MAJOR; quality < QUALITIES; quality++) {
        double *row = costs + quality * CQT_PITCH_CLASSES;
        const double base =
            s->evidence * (1 + RARITY_COST * rarities[quality]) + SILENCE_COST * s->silent_seconds;
        for (int root = 0; root < CQT_PITCH_CLASSES; root++) {
            row[root] = base - as_root[root];
        }
        for (unsigned rest = degrees[quality] & ~1U; rest; rest &= rest - 1) {
            const int degree = __builtin_ctz(rest);
            const double *saved = (degree == FIFTH ? as_fifth : as_other) + degree;
            for (int root = 0; root < CQT_PITCH_CLASSES; root++) {
                row[root] -= saved[root];
            }
        }
    }
}

static double change_cost(cqt_beats beats, const slice *at) {
    if (!at->lowest_note && at[1].start_seconds - at->start_seconds > 1) {
        return BAR_COST;
    }
    const double nearest = round(cqt_beats_position(beats, at->start_seconds));
    if (nearest < 0 || nearest >= (double)beats.count) {
        return BEAT_COST;
    }
    const cqt_beat beat = beats.beats[(size_t)nearest];
    return fabs(beat.seconds - at->start_seconds) > ON_BEAT_SECONDS ? OFF_BEAT_COST
           : beat.number == 1                                       ? BAR_COST
                                                                    : BEAT_COST;
}

static void search_forward(const slice *slices, size_t count, cqt_beats beats,
                           slice_choices *choices) {
    unsigned degrees[QUALITIES];
    for (int quality = 0; quality < QUALITIES; quality++) {
        degrees[quality] = cqt_chord_degrees((cqt_chord_quality)quality);
    }
    /* For recent slices: the cost of the best path up to the start of each chord there. */
    double entries[MOST_SEGMENT_SLICES][CHORDS] = {0};
    for (size_t end = 1; end <= count; end++) {
        slice_choices *choice = &choices[end];
        double totals[CHORDS], costs[CHORDS];
        segment s = {0};
        for (size_t length = 1; length <= MOST_SEGMENT_SLICES && length <= end; length++) {
            extend_segment(&s, &slices[end - length]);
            segment_costs(&s, degrees, costs);
            for (int chord = 0; chord < CHORDS; chord++) {
                const double total =
                    entries[(end - length) % MOST_SEGMENT_SLICES][chord] + costs[chord];
                if (length == 1 || total < totals[chord]) {
                    totals[chord] = total;
                    choice->lengths[chord] = (uint8_t)length;
                }
            }
        }
        for (int chord = 0; chord < CHORDS; chord++) {
            choice->best = totals[chord] < totals[choice->best] ? (uint8_t)chord : choice->best;
        }
        const double cost = end < count ? change_cost(beats, &slices[end]) : 0;
        for (int chord = 0; chord < CHORDS; chord++) {
            /* Without a cost for going on, a melody would be no chord, one note at a time. */
            const double stay = totals[chord] + (chord ? cost / 2 : cost),
                         change = totals[choice->best] + cost +
                                  (!chord && slices[end].lowest_note ? UNISON_COST : 0);
            entries[end % MOST_SEGMENT_SLICES][chord] = change < stay ? change : stay;
            choice->changed[chord / 8] |= (uint8_t)((change < stay) << chord % 8);
        }
    }
}

/** Gives each slice its chord, without the bass. */
static void trace_back(const slice_choices *choices, size_t count, cqt_chord_span *spans) {
    int chord = choices[count].best;
    for (size_t end = count; end > 0;) {
        for (int length = choices[end].lengths[chord]; length > 0; length--) {
            spans[--end].chord =
                (cqt_chord){.quality = (cqt_chord_quality)(chord / CQT_PITCH_CLASSES),
                            .root = chord % CQT_PITCH_CLASSES};
        }
        chord = choices[end].changed[chord / 8] >> chord % 8 & 1 ? choices[end].best : chord;
    }
}

/** Sets the bass of slices that share a chord. It changes only for a note that lasts.
 *  `choices` is working memory. */
static void find_bass(const slice *slices, size_t count, slice_choices *choices,
                      cqt_chord_span *spans) {
    const cqt_chord chord = spans->chord;
    const unsigned degrees = cqt_chord_degrees(chord.quality) | 1;
    double gains[CQT_PITCH_CLASSES] = {0};
    int best = 0;
    for (size_t i = 0; i < count; i++) {
        const int heard = cqt_pitch_class(slices[i].lowest_note - chord.root);
        const double changed = gains[best] - BASS_CHANGE_COST;
        for (int bass = 0; bass < CQT_PITCH_CLASSES; bass++) {
            choices[i].lengths[bass] = (uint8_t)(changed > gains[bass] ? best : bass);
            gains[bass] = fmax(gains[bass], changed);
        }
        /* The root counts for more, as a bass line keeps leaving it for the other notes. */
        gains[heard] += degrees >> heard & 1 ? slices[i].bass_weight * (heard ? 0.6 : 1) : 0;
        best = gains[heard] > gains[best] ? heard : best;
    }
    for (size_t i = count; i-- > 0;) {
        spans[i].chord.bass = best;
        best = choices[i].lengths[best];
    }
}

static bool same_chord(cqt_chord a, cqt_chord b) {
    return a.quality == b.quality && a.root == b.root && a.bass == b.bass;
}

/** From a span for each slice to one for each chord. Returns how many. */
static size_t join_spans(const slice *slices, size_t count, slice_choices *choices,
                         cqt_chord_span *spans) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_chord(spans[end].chord, spans[first].chord)) {
            end++;
        }
        if (spans[first].chord.quality != CQT_NO_CHORD) {
            find_bass(slices + first, end - first, choices, spans + first);
        }
    }
    size_t joined = 0;
    for (size_t i = 0; i < count; i++) {
        if (!joined || !same_chord(spans[i].chord, spans[joined - 1].chord)) {
            spans[joined++] =
                (cqt_chord_span){.start_seconds = slices[i].start_seconds, .chord = spans[i].chord};
        }
        spans[joined - 1].end_seconds = slices[i + 1].start_seconds;
    }
    return joined;
}

cqt_chords *cqt_find_chords(const cqt_heard_note *notes, size_t note_count, cqt_beats beats,
                            double seconds, cqt_error *error) {
    if ((note_count && !notes) || (beats.count && !beats.beats) || !(seconds >= 0) ||
        isinf(seconds)) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "no notes, beats or length to find chords in");
        return NULL;
    }
    size_t count = 0;
    slice *slices = slices_create(notes, note_count, seconds, &count, error);
    slice_choices *choices = calloc(count + 1, sizeof *choices);
    owned_chords *owned = calloc(1, sizeof *owned + count * sizeof *owned->spans);
    if (slices && choices && owned) {
        search_forward(slices, count, beats, choices);
        trace_back(choices, count, owned->spans);
        owned->found = (cqt_chords){
            owned->spans, seconds > 0 ? join_spans(slices, count, choices, owned->spans) : 0};
    } else {
        free(owned);
        owned = NULL;
        cqt_out_of_memory(error);
    }
    free(choices);
    free(slices);
    return owned ? &owned->found : NULL;
}

void cqt_chords_destroy(cqt_chords *chords) {
    free(chords);
}
