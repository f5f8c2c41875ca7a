#include "compute/harmony/slices.h"

#include <math.h>

#define BASS_SHARE 0.3
#define EDGE_GAIN                                                                                  \
    0.06 /* For a piece whose first bass note is the tonic; the same for its last.                 \
          */
#define EDGE_SECONDS 0.6

enum { MAJOR, MINOR, MODES };
enum { ALL, BASS, REGISTERS };

/** Thousandths of the weight on each semitone from the tonic, as `weigh_notes` gives it, in 123
 *  songs of OpenScore Lieder whose last bass note agrees with their one key signature. */
static const uint16_t profiles[MODES][REGISTERS][CQT_PITCH_CLASSES] = {
    {{182, 14, 108, 22, 135, 92, 24, 207, 23, 89, 20, 84},
     {222, 14, 92, 19, 102, 82, 23, 269, 25, 73, 18, 60}},
    {{199, 29, 89, 125, 27, 98, 21, 188, 92, 25, 66, 41},
     {260, 20, 65, 118, 19, 97, 16, 208, 91, 16, 59, 30}},
};

typedef struct {
    double weights[REGISTERS][CQT_PITCH_CLASSES], totals[REGISTERS];
    double first_seconds, last_seconds; /**< Starts. */
} tally;

static tally weigh_notes(const cqt_heard_note *notes, size_t count) {
    tally sums = {.first_seconds = INFINITY};
    for (size_t i = 0; i < count; i++) {
        const cqt_heard_note note = notes[i];
        if (!note_is_sound(note)) {
            continue;
        }
        const double weight = sqrt(fmin(2, note.end_seconds - note.start_seconds));
        const double weights[REGISTERS] = {weight,
                                           weight * fmin(1, fmax(0, (60 - note.note) / 12.0))};
        for (int r = 0; r < REGISTERS; r++) {
            sums.weights[r][note.note % CQT_PITCH_CLASSES] += weights[r];
            sums.totals[r] += weights[r];
        }
        sums.first_seconds = fmin(sums.first_seconds, note.start_seconds);
        sums.last_seconds = fmax(sums.last_seconds, note.start_seconds);
    }
    return sums;
}

/** The pitch class of the lowest note that sounds around a time when some note starts. */
static int bass_near(const cqt_heard_note *notes, size_t count, double seconds) {
    int lowest = INT8_MAX;
    for (size_t i = 0; i < count; i++) {
        if (note_is_sound(notes[i]) && notes[i].start_seconds < seconds + EDGE_SECONDS &&
            notes[i].end_seconds > seconds && notes[i].note < lowest) {
            lowest = notes[i].note;
        }
    }
    return lowest % CQT_PITCH_CLASSES;
}

static double likelihood(const tally *sums, int mode, int tonic) {
    double sum = 0;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        const int degree = cqt_pitch_class(c - tonic);
        sum += sums->weights[ALL][c] / sums->totals[ALL] * log(profiles[mode][ALL][degree]) +
               BASS_SHARE * sums->weights[BASS][c] / (sums->totals[BASS] + 1) *
                   log(profiles[mode][BASS][degree]);
    }
    return sum;
}

cqt_key cqt_find_key(const cqt_heard_note *notes, size_t count) {
    static const char *const names[MODES][CQT_PITCH_CLASSES] = {
        {"C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"},
        {"Cm", "C#m", "Dm", "Ebm", "Em", "Fm", "F#m", "Gm", "G#m", "Am", "Bbm", "Bm"},
    };
    const tally sums = weigh_notes(notes, notes ? count : 0);
    int classes = 0;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        classes += sums.weights[ALL][c] > 0;
    }
    cqt_key key = {0};
    if (classes < 3) {
        return key;
    }
    const int first = bass_near(notes, count, sums.first_seconds);
    const int last = bass_near(notes, count, sums.last_seconds);
    double best = -INFINITY;
    for (int mode = 0; mode < MODES; mode++) {
        for (int tonic = 0; tonic < CQT_PITCH_CLASSES; tonic++) {
            const double score =
                likelihood(&sums, mode, tonic) + EDGE_GAIN * ((first == tonic) + (last == tonic));
            if (score > best) {
                best = score;
                cqt_key_parse(names[mode][tonic], &key, NULL);
            }
        }
    }
    return key;
}
