#include "tests/unit/engines.h"
#include "tests/unit/fuzz.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void frequencies_follow_the_tuning(void **state) {
    (void)state;
    assert_near(cqt_note_to_hz(21, 0), 27.5, 1e-12);
    assert_near(cqt_hz_to_note(261.6255653, 440), 60, 1e-8);
    assert_int_equal(cqt_nearest_note(415, 415).number, 69);
    assert_near(cqt_nearest_note(415, 415).cents, 0, 1e-9);
    assert_int_equal(cqt_nearest_note(415, 440).number, 68);
    assert_near(cqt_nearest_note(415, 440).cents, -1.27, 0.01);
    assert_int_equal(cqt_nearest_note(0, 440).number, 0);
    assert_int_equal(cqt_nearest_note(NAN, 440).number, 0);
}

static void octaves_apart_are_the_same_note(void **state) {
    (void)state;
    assert_near(cqt_folded_cents(110 * exp2(30 / 1200.0), 440), 30, 1e-9);
    assert_near(cqt_folded_cents(880 * exp2(-30 / 1200.0), 440), -30, 1e-9);
    assert_near(cqt_folded_cents(660, 440), -498.04, 0.01);
}

static void notes_are_named_in_every_system(void **state) {
    (void)state;
    const struct {
        int note;
        cqt_naming naming;
        const char *ascii, *utf8;
    } cases[] = {
        {42, {.a4_hz = 440}, "F#2", "F♯2"},
        {0, {.a4_hz = 440}, "C-1", "C-1"},
        {-1, {.a4_hz = 415}, "B-2", "B-2"},
        {58, {.flats = true}, "Bb3", "B♭3"},
        {68, {.names = CQT_NAMES_SOLFEGE}, "Sol#4", "Sol♯4"},
        {70, {.names = CQT_NAMES_SOLFEGE, .flats = true}, "Sib4", "Si♭4"},
        {71, {.names = CQT_NAMES_GERMAN}, "H4", "H4"},
        {70, {.names = CQT_NAMES_GERMAN}, "B4", "B4"},
        {66, {.names = CQT_NAMES_GERMAN}, "Fis4", "Fis4"},
        {63, {.names = CQT_NAMES_GERMAN, .flats = true}, "Es4", "Es4"},
        {58, {.transpose_semitones = CQT_TRANSPOSE_B_FLAT}, "C4", "C4"},
        {51, {.transpose_semitones = CQT_TRANSPOSE_E_FLAT}, "C4", "C4"},
        {53, {.transpose_semitones = CQT_TRANSPOSE_F}, "C4", "C4"},
        {INT_MAX, {.transpose_semitones = 12}, "G178956970", "G178956970"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const cqt_naming *naming = &cases[i].naming;
        assert_string_equal(cqt_note_name(cases[i].note, naming, CQT_ASCII).text, cases[i].ascii);
        assert_string_equal(cqt_note_name(cases[i].note, naming, CQT_UTF8).text, cases[i].utf8);
    }
    assert_string_equal(cqt_class_name(61, NULL, CQT_ASCII).text, "C#");
}

static int parsed_note(const char *text) {
    int note = 0;
    cqt_error error;
    assert_works(cqt_note_parse(text, &note, &error), error);
    return note;
}

static void names_are_read_back(void **state) {
    (void)state;
    for (int note = 0; note < 144; note++) {
        assert_int_equal(parsed_note(cqt_note_name(note, NULL, CQT_ASCII).text), note);
        const cqt_name flat = cqt_note_name(note, &(cqt_naming){.flats = true}, CQT_UTF8);
        assert_int_equal(parsed_note(flat.text), note);
    }
    assert_int_equal(parsed_note("bb3"), 58);
    assert_int_equal(parsed_note("b3"), 59);
    assert_int_equal(parsed_note("Cb4"), 59);
    const char *const wrong[] = {"", "A", "4", "H4", "A#", "A4x", "A 4", "A11", "A##4", "#4", NULL};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(cqt_note_parse(wrong[i], &(int){0}, NULL));
    }
}

/** `notes` has an x for each note of the scale, from C. */
static void check_key(const char *text, int transpose_semitones, const char *notes, bool flats) {
    cqt_key key;
    cqt_error error;
    assert_works(cqt_key_parse(text, &key, &error), error);
    assert_int_equal(key.flats, flats);
    const cqt_naming naming = {.transpose_semitones = transpose_semitones};
    for (int note = 48; note < 72; note++) {
        assert_int_equal(cqt_key_contains(key, note, &naming), notes[note % 12] == 'x');
    }
}

static void keys_hold_their_scales(void **state) {
    (void)state;
    check_key("D minor", 0, "x.x.xx.x.xx.", true);
    check_key("d-Harmonic-Minor", 0, ".xx.xx.x.xx.", true);
    check_key("Bb", 0, "x.xx.x.x.xx.", true);
    check_key("bm", 0, ".xx.x.xx.x.x", false);
    check_key("F#m", 0, ".xx.x.x.xx.x", false);
    check_key(" E flat major ", 0, "x.xx.x.xx.x.", true);
    check_key("D dorian", 0, "x.x.xx.x.x.x", false);
    check_key("B blues", 0, "..x.xxx..x.x", false);
    check_key("C major", CQT_TRANSPOSE_B_FLAT, "x.xx.x.x.xx.", false);
    assert_false(cqt_key_contains((cqt_key){0}, 60, NULL));
    const char *const wrong[] = {"", "minor", "X major", "D minorr", "D harmonic", NULL};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(cqt_key_parse(wrong[i], &(cqt_key){0}, NULL));
    }
}

static void check_spelling(const char *text, cqt_naming naming, const char *expected) {
    assert_true(cqt_key_parse(text, &naming.key, NULL));
    naming.flats = naming.key.flats;
    char spelt[128] = "";
    for (int step = 0; step < CQT_PITCH_CLASSES; step++) {
        const int note = naming.key.tonic - naming.transpose_semitones + step;
        if (cqt_key_contains(naming.key, note, &naming)) {
            const size_t length = strlen(spelt);
            snprintf(spelt + length, sizeof spelt - length, " %s",
                     cqt_class_name(note, &naming, CQT_ASCII).text);
        }
    }
    assert_string_equal(spelt + 1, expected);
}

static void keys_spell_their_own_notes(void **state) {
    (void)state;
    const cqt_naming letters = {0};
    check_spelling("D harmonic minor", letters, "D E F G A Bb C#");
    check_spelling("G melodic minor", letters, "G A Bb C D E F#");
    check_spelling("A blues", letters, "A C D Eb E G");
    check_spelling("C lydian", letters, "C D E F# G A B");
    check_spelling("C locrian", letters, "C Db Eb F Gb Ab Bb");
    check_spelling("F# major", letters, "F# G# A# B C# D# F");
    check_spelling("Gb major", letters, "Gb Ab Bb B Db Eb F");
    check_spelling("G harmonic minor", (cqt_naming){.transpose_semitones = 2}, "G A Bb C D Eb F#");
    check_spelling("B harmonic minor", (cqt_naming){.names = CQT_NAMES_GERMAN},
                   "H Cis D E Fis G Ais");
}

static void any_text_is_read_or_refused(void **state) {
    (void)state;
    const char *const samples[] = {"A0", "F♯2", "bb-1", "D minor", "E flat major pentatonic", NULL};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        fuzz_text(&seed, samples, text, sizeof text);
        int note = 0;
        cqt_key key = {0};
        assert_true(!cqt_note_parse(text, &note, NULL) || (note >= -1 && note <= 144));
        assert_true(!cqt_key_parse(text, &key, NULL) || cqt_key_contains(key, key.tonic, NULL));
    }
}

static void chroma_adds_octaves_as_power(void **state) {
    (void)state;
    float magnitudes[144] = {[0] = 0.3F, [1] = 0.15F, [48] = 0.4F, [108] = 0.25F}, chroma[12];
    cqt_chroma(magnitudes, 144, 110, 48, 440, chroma);
    for (int i = 0; i < 12; i++) {
        assert_near(chroma[i], i == 9 ? 0.5 : i == 0 ? 0.25 : 0, 1e-6);
    }
    cqt_chroma(magnitudes, 144, 110, 48, 415, chroma);
    assert_near(chroma[10], 0.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frequencies_follow_the_tuning),
        cmocka_unit_test(octaves_apart_are_the_same_note),
        cmocka_unit_test(notes_are_named_in_every_system),
        cmocka_unit_test(names_are_read_back),
        cmocka_unit_test(keys_hold_their_scales),
        cmocka_unit_test(keys_spell_their_own_notes),
        cmocka_unit_test(any_text_is_read_or_refused),
        cmocka_unit_test(chroma_adds_octaves_as_power),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
