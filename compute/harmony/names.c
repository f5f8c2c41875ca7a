/** Chords and keys as text. */
#include <tonefall/harmony.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_SPELLINGS = 6, LONGEST_TEXT = 31 };

typedef struct {
    const char *semitones; /* From the root up: x where the chord has a note. */
    /* Harte's, the lead sheet's, and others that people type. */
    const char *spellings[MOST_SPELLINGS];
} quality_names;

static const quality_names qualities[] = {
    [CQT_NO_CHORD] = {"", {"N", "N.C.", "NC", "N.C"}},
    [CQT_CHORD_MAJOR] = {"x...x..x", {"maj", "", "M", "major"}},
    [CQT_CHORD_MINOR] = {"x..x...x", {"min", "m", "-", "minor"}},
    [CQT_CHORD_7] = {"x...x..x..x", {"7", "7", "dom7"}},
    [CQT_CHORD_MAJOR_7] = {"x...x..x...x", {"maj7", "maj7", "M7", "Δ", "Δ7", "major7"}},
    [CQT_CHORD_MINOR_7] = {"x..x...x..x", {"min7", "m7", "-7", "minor7"}},
    [CQT_CHORD_DIMINISHED] = {"x..x..x", {"dim", "dim", "o", "°"}},
    [CQT_CHORD_DIMINISHED_7] = {"x..x..x..x", {"dim7", "dim7", "o7", "°7"}},
    [CQT_CHORD_HALF_DIMINISHED_7] = {"x..x..x...x", {"hdim7", "m7b5", "ø", "ø7", "min7b5", "-7b5"}},
    [CQT_CHORD_AUGMENTED] = {"x...x...x", {"aug", "aug", "+"}},
    [CQT_CHORD_SUSPENDED_2] = {"x.x....x", {"sus2", "sus2"}},
    [CQT_CHORD_SUSPENDED_4] = {"x....x.x", {"sus4", "sus4", "sus"}},
    [CQT_CHORD_MINOR_MAJOR_7] = {"x..x...x...x", {"minmaj7", "mMaj7", "mM7"}},
    [CQT_CHORD_MAJOR_6] = {"x...x..x.x", {"maj6", "6"}},
    [CQT_CHORD_MINOR_6] = {"x..x...x.x", {"min6", "m6", "-6"}},
    [CQT_CHORD_9] = {"x.x.x..x..x", {"9", "9"}},
    [CQT_CHORD_MAJOR_9] = {"x.x.x..x...x", {"maj9", "maj9", "M9"}},
    [CQT_CHORD_MINOR_9] = {"x.xx...x..x", {"min9", "m9", "-9"}},
    [CQT_CHORD_ADDED_9] = {"x.x.x..x", {"maj(9)", "add9", "add2"}},
    [CQT_CHORD_MINOR_ADDED_9] = {"x.xx...x", {"min(9)", "madd9"}},
    [CQT_CHORD_7_SUSPENDED_4] = {"x....x.x..x", {"sus4(b7)", "7sus4", "7sus"}},
    [CQT_CHORD_AUGMENTED_7] = {"x...x...x.x", {"aug(b7)", "aug7", "7#5", "+7"}},
    [CQT_CHORD_7_FLAT_9] = {"xx..x..x..x", {"7(b9)", "7b9"}},
    [CQT_CHORD_7_SHARP_9] = {"x..xx..x..x", {"7(#9)", "7#9"}},
    [CQT_CHORD_11] = {"x.x.xx.x..x", {"11", "11"}},
    [CQT_CHORD_MINOR_11] = {"x.xx.x.x..x", {"min11", "m11", "-11"}},
    [CQT_CHORD_13] = {"x.x.x..x.xx", {"13", "13"}},
    [CQT_CHORD_POWER] = {"x......x", {"5", "5"}},
};

enum { QUALITIES = sizeof qualities / sizeof *qualities };

/** The major scale, in semitones. It serves both for degrees and for the letters from C. */
static const int steps[] = {0, 2, 4, 5, 7, 9, 11};

static bool is_chord(cqt_chord_quality quality) {
    return quality > CQT_NO_CHORD && (size_t)quality < QUALITIES;
}

unsigned cqt_chord_degrees(cqt_chord_quality quality) {
    unsigned degrees = 0;
    for (size_t i = 0; is_chord(quality) && qualities[quality].semitones[i]; i++) {
        degrees |= (unsigned)(qualities[quality].semitones[i] == 'x') << i;
    }
    return degrees;
}

static bool has_minor_third(unsigned degrees) {
    return (degrees >> 3 & 3) == 1;
}

bool cqt_key_is_minor(cqt_key key) {
    return has_minor_third(key.degrees);
}

int cqt_key_sharps(cqt_key key) {
    const int sharps = cqt_pitch_class(7 * (key.tonic + (cqt_key_is_minor(key) ? 3 : 0)));
    return sharps > (key.flats ? 4 : 7) ? sharps - CQT_PITCH_CLASSES : sharps;
}

cqt_name cqt_key_name(cqt_key key, cqt_charset charset) {
    cqt_name name = {0};
    if (key.degrees) {
        snprintf(name.text, sizeof name.text, "%.8s %s",
                 cqt_class_name(key.tonic, &(cqt_naming){.flats = key.flats}, charset).text,
                 cqt_key_is_minor(key) ? "minor" : "major");
    }
    return name;
}

/** The root's place on the line of fifths, with C at 0: the spelling nearest to the key's notes. */
static int root_fifths(cqt_chord chord, cqt_key key, int transpose_semitones) {
    key.tonic += transpose_semitones;
    key.flats = transpose_semitones
                    ? cqt_pitch_class(7 * (key.tonic + 3 * cqt_key_is_minor(key))) > 6
                    : key.flats;
    const unsigned degrees = cqt_chord_degrees(chord.quality);
    const int lowest = (key.degrees ? cqt_key_sharps(key) : 0) + (degrees >> 6 & 1           ? -1
                                                                  : has_minor_third(degrees) ? -3
                                                                                             : -5);
    return lowest + cqt_pitch_class(7 * (chord.root + transpose_semitones) - lowest);
}

static const char *bass_degree(cqt_chord chord) {
    static const char *const degrees[] = {"1",  "b2", "2",  "b3", "3",  "4",
                                          "b5", "5",  "b6", "6",  "b7", "7"};
    const int bass = cqt_pitch_class(chord.bass);
    return chord.quality == CQT_CHORD_AUGMENTED && bass == 8      ? "#5"
           : chord.quality == CQT_CHORD_DIMINISHED_7 && bass == 9 ? "bb7"
                                                                  : degrees[bass];
}

cqt_name cqt_chord_label(cqt_chord chord, cqt_key key) {
    cqt_name name = {"N"};
    if (is_chord(chord.quality)) {
        const cqt_naming naming = {.flats = root_fifths(chord, key, 0) < 0};
        const bool inverted = cqt_pitch_class(chord.bass) != 0;
        snprintf(name.text, sizeof name.text, "%.2s:%s%s%s",
                 cqt_class_name(chord.root, &naming, CQT_ASCII).text,
                 qualities[chord.quality].spellings[0], inverted ? "/" : "",
                 inverted ? bass_degree(chord) : "");
    }
    return name;
}

cqt_name cqt_chord_symbol(cqt_chord chord, cqt_key key, const cqt_naming *naming,
                          cqt_charset charset) {
    cqt_name name = {"N.C."};
    if (!is_chord(chord.quality)) {
        return name;
    }
    cqt_naming spelling = naming ? *naming : (cqt_naming){0};
    spelling.key = (cqt_key){0};
    const int fifths = root_fifths(chord, key, spelling.transpose_semitones);
    spelling.flats = fifths < 0;
    const cqt_name root = cqt_class_name(chord.root, &spelling, charset);
    const int above = cqt_pitch_class(7 * chord.bass + 6) - 6;
    spelling.flats = fifths + above + (bass_degree(chord)[0] == '#' ? CQT_PITCH_CLASSES : 0) < 0;
    const cqt_name bass = cqt_class_name(chord.root + chord.bass, &spelling, charset);
    const bool signs = charset == CQT_UTF8 && chord.quality == CQT_CHORD_HALF_DIMINISHED_7;
    snprintf(name.text, sizeof name.text, "%.7s%.7s%s%.7s", root.text,
             signs ? "m7♭5" : qualities[chord.quality].spellings[1], above ? "/" : "",
             above ? bass.text : "");
    return name;
}

/** Copies `text` without spaces, and with # and b for the musical signs. Brackets stay only in a
 *  label, where maj(9) is not maj9. */
static bool tidy(const char *text, char out[LONGEST_TEXT + 1]) {
    const char *dropped = strchr(text, ':') ? " \t\r\n" : " \t\r\n()";
    size_t length = 0;
    for (; *text && length < LONGEST_TEXT; text++) {
        const bool sharp = strncmp(text, "♯", strlen("♯")) == 0;
        if (sharp || strncmp(text, "♭", strlen("♭")) == 0) {
            out[length++] = sharp ? '#' : 'b';
            text += strlen("♯") - 1;
        } else if (!strchr(dropped, *text)) {
            out[length++] = *text;
        }
    }
    out[length] = 0;
    return !*text;
}

static int read_signs(const char **text) {
    int semitones = 0;
    for (; **text == '#' || **text == 'b'; ++*text) {
        semitones += **text == '#' ? 1 : -1;
    }
    return semitones;
}

/** The pitch class, or -1. */
static int read_note(const char **text) {
    static const char letters[] = "cdefgab";
    const char *letter = **text ? strchr(letters, tolower((unsigned char)**text)) : NULL;
    if (!letter) {
        return -1;
    }
    ++*text;
    return cqt_pitch_class(steps[letter - letters] + read_signs(text));
}

/** The semitones above `root` of a degree such as b3 or a note such as Eb, or -1. */
static int read_bass(const char *text, int root) {
    const char *rest = text;
    const int signs = read_signs(&rest);
    if (*rest >= '1' && *rest <= '9' && !rest[1]) {
        return cqt_pitch_class(steps[(*rest - '1') % 7] + signs);
    }
    const int note = read_note(&text);
    return note < 0 || *text ? -1 : cqt_pitch_class(note - root);
}

/** Letter case counts only where it tells M from m. */
static bool spells(cqt_chord_quality quality, const char *text) {
    for (size_t i = 0; i < MOST_SPELLINGS && qualities[quality].spellings[i]; i++) {
        const char *spelling = qualities[quality].spellings[i];
        const bool lone_m =
            tolower((unsigned char)*spelling) == 'm' && !islower((unsigned char)spelling[1]);
        if (strcasecmp(text, spelling) == 0 && (!lone_m || *text == *spelling)) {
            return true;
        }
    }
    return false;
}

static bool read_chord(char *text, cqt_chord *chord) {
    if (spells(CQT_NO_CHORD, text)) {
        *chord = (cqt_chord){0};
        return true;
    }
    char *slash = strchr(text, '/');
    if (slash) {
        *slash = 0;
    }
    const char *rest = text;
    const int root = read_note(&rest);
    const int bass = slash ? read_bass(slash + 1, root) : 0;
    rest += *rest == ':';
    for (cqt_chord_quality quality = CQT_CHORD_MAJOR; is_chord(quality); quality++) {
        if (root >= 0 && bass >= 0 && spells(quality, rest)) {
            *chord = (cqt_chord){quality, root, bass};
            return true;
        }
    }
    return false;
}

bool cqt_chord_parse(const char *text, cqt_chord *chord, cqt_error *error) {
    if (!text || !chord) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no chord to read");
    }
    char plain[LONGEST_TEXT + 1] = {0};
    return (tidy(text, plain) && read_chord(plain, chord)) ||
           cqt_fail(error, CQT_ERROR_ARGUMENT,
                    "'%s' is not a chord such as C, F#m7, G7/B, Bb:maj7 or N", text);
}
