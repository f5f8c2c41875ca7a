#include <tonefall/temperament.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { C4_NOTE = 60, A_CLASS = 9, OCTAVE_CENTS = 1200, LONGEST_PERIOD_CENTS = 1000000 };

#define PURE_FIFTH_CENTS 701.9550008653874
#define PYTHAGOREAN_COMMA_CENTS (12 * PURE_FIFTH_CENTS - 7 * OCTAVE_CENTS)
#define SYNTONIC_COMMA_CENTS 21.50628959671485
#define ROUNDING_CENTS 0.01 /* What a file's few decimals may take from an octave. */

struct cqt_temperament {
    int tonic; /* A pitch class. */
    size_t size;
    double period_cents;
    double cents[]; /* Rising from 0, and below the period. */
};

/* ---- The built-in ones ------------------------------------------------------------------- */

static const char *const names[] = {"equal",    "just",          "pythagorean",
                                    "meantone", "werckmeister3", "kirnberger3",
                                    "vallotti", "young",         NULL};

/** A chain of eleven fifths. With C as the tonic, x in `narrowed` marks those of Db-Ab, Ab-Eb and
 *  so on up to C#-G# that are narrower than pure. */
typedef struct {
    int first; /* Where the chain starts, in fifths from the tonic. */
    const char *narrowed;
    double narrowing_cents;
} chain;

enum { FLATTEST_FIFTH = -5 };

/* In the order of `names`. Just intonation lowers each row of its lattice of thirds by a comma. */
static const chain chains[] = {
    {-5, "xxxxxxxxxxx..", PYTHAGOREAN_COMMA_CENTS / 12},
    {-5, "...x...x.....", SYNTONIC_COMMA_CENTS},
    {-5, ".............", 0},
    {-3, "..xxxxxxxxxxx", SYNTONIC_COMMA_CENTS / 4},
    {-5, ".....xxx..x..", PYTHAGOREAN_COMMA_CENTS / 4},
    {-5, ".....xxxx....", SYNTONIC_COMMA_CENTS / 4},
    {-5, "....xxxxxx...", PYTHAGOREAN_COMMA_CENTS / 6},
    {-5, ".....xxxxxx..", PYTHAGOREAN_COMMA_CENTS / 6},
};

const char *const *cqt_temperament_names(void) {
    return names;
}

static cqt_temperament *from_chain(const chain *fifths, int tonic, cqt_error *error) {
    double cents[CQT_PITCH_CLASSES + 1] = {0};
    double height = 0;
    for (int fifth = fifths->first; fifth < fifths->first + CQT_PITCH_CLASSES; fifth++) {
        cents[cqt_pitch_class(7 * fifth)] = height;
        const bool narrowed = fifths->narrowed[fifth - FLATTEST_FIFTH] == 'x';
        height += PURE_FIFTH_CENTS - (narrowed ? fifths->narrowing_cents : 0);
    }
    for (size_t degree = 1; degree < CQT_PITCH_CLASSES; degree++) {
        cents[degree] -= cents[0];
    }
    cents[CQT_PITCH_CLASSES] = OCTAVE_CENTS;
    return cqt_temperament_create(cents + 1, CQT_PITCH_CLASSES, tonic, error);
}

cqt_temperament *cqt_temperament_named(const char *name, int tonic, cqt_error *error) {
    for (size_t i = 0; name && names[i]; i++) {
        if (strcmp(name, names[i]) == 0) {
            return from_chain(&chains[i], tonic, error);
        }
    }
    cqt_fail(error, CQT_ERROR_ARGUMENT, "there is no temperament called '%s'", name ? name : "");
    return NULL;
}

/* ---- Any scale --------------------------------------------------------------------------- */

static int compare_cents(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static cqt_temperament *allocate(size_t size, cqt_error *error) {
    cqt_temperament *scale = calloc(1, sizeof *scale + size * sizeof *scale->cents);
    if (!scale) {
        cqt_out_of_memory(error);
    }
    return scale;
}

cqt_temperament *cqt_temperament_create(const double *cents, size_t count, int tonic,
                                        cqt_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!cents || !(fabs(cents[i]) <= LONGEST_PERIOD_CENTS)) {
            cqt_fail(error, CQT_ERROR_ARGUMENT, "pitch %zu of the scale is out of range", i + 1);
            return NULL;
        }
    }
    double period = count ? fabs(cents[count - 1]) : OCTAVE_CENTS;
    period = fabs(period - OCTAVE_CENTS) < ROUNDING_CENTS ? OCTAVE_CENTS : period;
    if (period < 1) {
        cqt_fail(
            error, CQT_ERROR_ARGUMENT,
            "the scale repeats at its last pitch, which must lie a cent or more from the tonic");
        return NULL;
    }
    cqt_temperament *scale = allocate(count ? count : 1, error);
    if (!scale) {
        return NULL;
    }
    scale->tonic = cqt_pitch_class(tonic);
    scale->size = count ? count : 1;
    scale->period_cents = period;
    for (size_t i = 1; i < count; i++) {
        scale->cents[i] = fmax(0, cents[i - 1] - period * floor(cents[i - 1] / period));
    }
    qsort(scale->cents, scale->size, sizeof *scale->cents, compare_cents);
    return scale;
}

cqt_temperament *cqt_temperament_copy(const cqt_temperament *temperament, cqt_error *error) {
    cqt_temperament *copy = allocate(temperament->size, error);
    if (copy) {
        memcpy(copy, temperament, sizeof *copy + temperament->size * sizeof *copy->cents);
    }
    return copy;
}

void cqt_temperament_destroy(cqt_temperament *temperament) {
    free(temperament);
}

size_t cqt_temperament_size(const cqt_temperament *temperament) {
    return temperament ? temperament->size : CQT_PITCH_CLASSES;
}

bool cqt_temperament_has_twelve(const cqt_temperament *temperament) {
    return !temperament ||
           (temperament->size == CQT_PITCH_CLASSES && temperament->period_cents == OCTAVE_CENTS);
}

static int tonic_note(const cqt_temperament *scale) {
    return C4_NOTE + (scale ? scale->tonic : 0);
}

/** The pitch of step 0, as a fractional equal-tempered note. */
static double origin(const cqt_temperament *scale) {
    if (!scale || !cqt_temperament_has_twelve(scale)) {
        return tonic_note(scale);
    }
    const int degree_of_a = cqt_pitch_class(A_CLASS - scale->tonic);
    return tonic_note(scale) + degree_of_a - scale->cents[degree_of_a] / 100;
}

cqt_step cqt_temperament_step(const cqt_temperament *temperament, int64_t index, double a4_hz) {
    const int64_t size = (int64_t)cqt_temperament_size(temperament);
    const int64_t degree = (index % size + size) % size, periods = (index - degree) / size;
    const double cents =
        temperament ? (double)periods * temperament->period_cents + temperament->cents[degree]
                    : 100 * (double)index;
    const double pitch = origin(temperament) + cents / 100;
    const double note =
        cqt_temperament_has_twelve(temperament) ? tonic_note(temperament) + (double)index : pitch;
    return (cqt_step){.index = index,
                      .degree = (size_t)degree,
                      .note = (int)round(fmax(INT32_MIN, fmin(INT32_MAX, note))),
                      .hz = cqt_note_to_hz(pitch, a4_hz)};
}

/** The index of the step nearest to a pitch this far above step 0. */
static int64_t nearest_index(const cqt_temperament *scale, double cents) {
    const double periods = floor(cents / scale->period_cents);
    const double within = cents - periods * scale->period_cents;
    size_t below = 0, above = scale->size;
    while (above - below > 1) {
        const size_t middle = (below + above) / 2;
        *(scale->cents[middle] <= within ? &below : &above) = middle;
    }
    const double upper = above < scale->size ? scale->cents[above] : scale->period_cents;
    const size_t degree = within - scale->cents[below] < upper - within ? below : above;
    return (int64_t)periods * (int64_t)scale->size + (int64_t)degree;
}

cqt_step cqt_temperament_nearest(const cqt_temperament *temperament, double hz, double a4_hz) {
    const double semitones = cqt_hz_to_note(hz, a4_hz) - origin(temperament);
    if (!isfinite(semitones)) {
        return (cqt_step){0};
    }
    const int64_t index = temperament ? nearest_index(temperament, 100 * semitones)
                                      : cqt_nearest_note(hz, a4_hz).number - C4_NOTE;
    return cqt_temperament_step(temperament, index, a4_hz);
}

cqt_note cqt_temperament_note(const cqt_temperament *temperament, double hz, double a4_hz) {
    const cqt_step step = cqt_temperament_nearest(temperament, hz, a4_hz);
    return (cqt_note){step.note, step.hz > 0 ? OCTAVE_CENTS * log2(hz / step.hz) : 0};
}

double cqt_temperament_hz(const cqt_temperament *temperament, int note, double a4_hz) {
    if (cqt_temperament_has_twelve(temperament)) {
        return cqt_temperament_step(temperament, (int64_t)note - tonic_note(temperament), a4_hz).hz;
    }
    return cqt_temperament_nearest(temperament, cqt_note_to_hz(note, a4_hz), a4_hz).hz;
}
