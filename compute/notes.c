/** Frequencies as notes, and notes and keys as text. */
#include <tonefall.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { A4_NOTE = 69, LOWEST_OCTAVE = -1, HIGHEST_OCTAVE = 10, LETTERS = 7, B_FLAT_CLASS = 10 };

#define SHARP_SIGN "\u266f"
#define FLAT_SIGN "\u266d"

static const int letter_classes[LETTERS] = {0, 2, 4, 5, 7, 9, 11}; /* C to B */

static double a4_or_standard(double a4_hz) {
    return a4_hz > 0 ? a4_hz : CQT_STANDARD_A4_HZ;
}

double cqt_hz_to_note(double hz, double a4_hz) {
    return A4_NOTE + 12 * log2(hz / a4_or_standard(a4_hz));
}

double cqt_note_to_hz(double note, double a4_hz) {
    return a4_or_standard(a4_hz) * exp2((note - A4_NOTE) / 12);
}

cqt_note cqt_nearest_note(double hz, double a4_hz) {
    double note = cqt_hz_to_note(hz, a4_hz);
    if (!isfinite(note)) {
        return (cqt_note){0};
    }
    return (cqt_note){.number = (int)round(note), .cents = 100 * (note - round(note))};
}

int cqt_pitch_class(int note) {
    return (note % CQT_PITCH_CLASSES + CQT_PITCH_CLASSES) % CQT_PITCH_CLASSES;
}

double cqt_folded_cents(double hz, double reference_hz) {
    return remainder(1200 * log2(hz / reference_hz), 1200);
}

void cqt_chroma(const float *magnitudes, size_t bins, double fmin_hz, double bins_per_octave,
                double a4_hz, float chroma[CQT_PITCH_CLASSES]) {
    /* The nudge sends every bin that lies halfway between two notes the same way. */
    double first = fmod(cqt_hz_to_note(fmin_hz, a4_hz), CQT_PITCH_CLASSES) + 1e-4;
    double step = 12 / bins_per_octave;
    double power[CQT_PITCH_CLASSES] = {0};
    for (size_t bin = 0; magnitudes && bin < bins;) {
        long note = lrint(first + step * (double)bin);
        double strongest = 0;
        for (; bin < bins && lrint(first + step * (double)bin) == note; bin++) {
            strongest = magnitudes[bin] > strongest ? magnitudes[bin] : strongest;
        }
        power[cqt_pitch_class((int)(note % CQT_PITCH_CLASSES))] += strongest * strongest;
    }
    for (size_t i = 0; chroma && i < CQT_PITCH_CLASSES; i++) {
        chroma[i] = (float)sqrt(power[i]);
    }
}

/* ---- Names ------------------------------------------------------------------------------- */

static int written_class(int note, const cqt_naming *naming) {
    int transposition = naming ? naming->transpose_semitones : 0;
    return cqt_pitch_class(cqt_pitch_class(note) + cqt_pitch_class(transposition));
}

static int degree_in(cqt_key key, int pitch_class) {
    return cqt_pitch_class(pitch_class - cqt_pitch_class(key.tonic));
}

cqt_name cqt_class_name(int note, const cqt_naming *naming, cqt_charset charset) {
    static const char *const letters[LETTERS] = {"C", "D", "E", "F", "G", "A", "B"};
    static const char *const syllables[LETTERS] = {"Do", "Re", "Mi", "Fa", "Sol", "La", "Si"};
    static const char *const german[2][CQT_PITCH_CLASSES] = {
        {"C", "Cis", "D", "Dis", "E", "F", "Fis", "G", "Gis", "A", "Ais", "H"},
        {"C", "Des", "D", "Es", "E", "F", "Ges", "G", "As", "A", "B", "H"}};
    static const uint8_t letter_of[2][CQT_PITCH_CLASSES] = {{0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6},
                                                            {0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6}};
    static const char *const signs[2][2] = {{"#", "b"}, {SHARP_SIGN, FLAT_SIGN}};

    cqt_naming style = naming ? *naming : (cqt_naming){0};
    int pitch_class = written_class(note, naming);
    bool flat = style.flats;
    if (style.flats == style.key.flats && cqt_key_contains(style.key, note, naming)) {
        flat = style.key.flat_degrees >> degree_in(style.key, pitch_class) & 1;
    } else if (style.names == CQT_NAMES_GERMAN && pitch_class == B_FLAT_CLASS) {
        flat = true; /* It is Ais only in a key that has it. */
    }
    size_t letter = letter_of[flat][pitch_class];
    bool natural = letter_classes[letter] == pitch_class;

    cqt_name name;
    if (style.names == CQT_NAMES_GERMAN) {
        snprintf(name.text, sizeof name.text, "%s", german[flat][pitch_class]);
    } else {
        snprintf(name.text, sizeof name.text, "%s%s",
                 (style.names == CQT_NAMES_SOLFEGE ? syllables : letters)[letter],
                 natural ? "" : signs[charset == CQT_UTF8][flat]);
    }
    return name;
}

cqt_name cqt_note_name(int note, const cqt_naming *naming, cqt_charset charset) {
    cqt_name name = cqt_class_name(note, naming, charset);
    double written = (double)note + (naming ? naming->transpose_semitones : 0);
    size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof name.text - length, "%d", (int)floor(written / 12) - 1);
    return name;
}

/* ---- Parsing ----------------------------------------------------------------------------- */

/** Steps over `word` if the text starts with it, in either case and whatever the locale. */
static bool skip(const char **text, const char *word) {
    const char *at = *text;
    for (; *word; at++, word++) {
        if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *word) {
            return false;
        }
    }
    *text = at;
    return true;
}

static void skip_separators(const char **text) {
    *text += strspn(*text, " \t-_");
}

/** The letter's place from C, or -1. */
static int read_letter(const char **text) {
    static const char *const letters[LETTERS] = {"c", "d", "e", "f", "g", "a", "b"};
    for (int letter = 0; letter < LETTERS; letter++) {
        if (skip(text, letters[letter])) {
            return letter;
        }
    }
    return -1;
}

/** Semitones: 1 for a sharp, -1 for a flat, 0 for neither. */
static int read_sign(const char **text) {
    if (skip(text, "#") || skip(text, SHARP_SIGN)) {
        return 1;
    }
    return skip(text, "b") || skip(text, FLAT_SIGN) ? -1 : 0;
}

bool cqt_note_parse(const char *text, int *note, cqt_error *error) {
    if (!text || !note) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no note to read");
    }
    const char *rest = text;
    int letter = read_letter(&rest);
    int sign = read_sign(&rest);
    for (int octave = LOWEST_OCTAVE; letter >= 0 && octave <= HIGHEST_OCTAVE; octave++) {
        char digits[12];
        snprintf(digits, sizeof digits, "%d", octave);
        if (strcmp(rest, digits) == 0) {
            *note = 12 * (octave + 1) + letter_classes[letter] + sign;
            return true;
        }
    }
    return cqt_fail(error, CQT_ERROR_ARGUMENT, "'%s' is not a note such as A0, F#2 or Bb3", text);
}

typedef struct {
    const char *first_word, *second_word;
    const char *semitones; /* From the tonic up: x where the scale has a note. */
    int fifths;            /* Sharps in its signature when the tonic is C; flats count down. */
} scale;

static const scale scales[] = {
    {"", "", "x.x.xx.x.x.x", 0},
    {"major", "", "x.x.xx.x.x.x", 0},
    {"maj", "", "x.x.xx.x.x.x", 0},
    {"minor", "", "x.xx.x.xx.x.", -3},
    {"min", "", "x.xx.x.xx.x.", -3},
    {"m", "", "x.xx.x.xx.x.", -3},
    {"natural", "minor", "x.xx.x.xx.x.", -3},
    {"harmonic", "minor", "x.xx.x.xx..x", -3},
    {"melodic", "minor", "x.xx.x.x.x.x", -3},
    {"ionian", "", "x.x.xx.x.x.x", 0},
    {"dorian", "", "x.xx.x.x.xx.", -2},
    {"phrygian", "", "xx.x.x.xx.x.", -4},
    {"lydian", "", "x.x.x.xx.x.x", 1},
    {"mixolydian", "", "x.x.xx.x.xx.", -1},
    {"aeolian", "", "x.xx.x.xx.x.", -3},
    {"locrian", "", "xx.x.xx.x.x.", -5},
    {"major", "pentatonic", "x.x.x..x.x..", 0},
    {"minor", "pentatonic", "x..x.x.x..x.", -3},
    {"blues", "", "x..x.xxx..x.", -3},
};

/** The scale that the whole of `text` names, or NULL. */
static const scale *find_scale(const char *text) {
    skip_separators(&text);
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        const char *rest = text;
        bool matches = skip(&rest, scales[i].first_word);
        skip_separators(&rest);
        matches = matches && skip(&rest, scales[i].second_word);
        skip_separators(&rest);
        if (matches && !*rest) {
            return &scales[i];
        }
    }
    return NULL;
}

/** As read_sign, but also in words. */
static int read_key_sign(const char **text) {
    int sign = read_sign(text);
    if (sign) {
        return sign;
    }
    skip_separators(text);
    if (skip(text, "sharp")) {
        return 1;
    }
    return skip(text, "flat") ? -1 : 0;
}

/** How many fifths above the tonic a degree is written: from -5, a minor second, to 5, a major
 *  seventh. The tritone is a raised fourth in a scale sharper than major, or else a lowered
 *  fifth. */
static int degree_fifths(const scale *mode, int degree) {
    int lowest = mode->fifths > 0 ? -5 : -6;
    return lowest + cqt_pitch_class(7 * degree - lowest);
}

bool cqt_key_parse(const char *text, cqt_key *key, cqt_error *error) {
    static const int letter_fifths[LETTERS] = {0, 2, 4, -1, 1, 3, 5};
    if (!text || !key) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no key to read");
    }
    const char *rest = text + strspn(text, " \t");
    int letter = read_letter(&rest);
    int sign = read_key_sign(&rest);
    const scale *found = find_scale(rest);
    if (letter < 0 || !found) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "'%s' is not a key such as \"D minor\", \"Bb major\" or \"G dorian\"",
                        text);
    }
    int tonic_fifths = letter_fifths[letter] + 7 * sign;
    *key = (cqt_key){.tonic = cqt_pitch_class(letter_classes[letter] + sign),
                     .flats = tonic_fifths + found->fifths < 0};
    for (int degree = 0; degree < CQT_PITCH_CLASSES; degree++) {
        unsigned bit = (unsigned)(found->semitones[degree] == 'x') << degree;
        key->degrees |= bit;
        key->flat_degrees |= tonic_fifths + degree_fifths(found, degree) < 0 ? bit : 0;
    }
    return true;
}

bool cqt_key_contains(cqt_key key, int note, const cqt_naming *naming) {
    return key.degrees >> degree_in(key, written_class(note, naming)) & 1;
}
