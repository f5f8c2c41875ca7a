#include "tests/unit/support.h"

#include <tonefall/harmony.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_NOTES = 1024 };

typedef struct {
    cqt_heard_note notes[MOST_NOTES];
    size_t count;
} piece;

static cqt_chord chord_of(const char *text) {
    cqt_chord chord;
    assert_true(cqt_chord_parse(text, &chord, NULL));
    return chord;
}

static cqt_key key_of(const char *text) {
    cqt_key key = {0};
    assert_true(!*text || cqt_key_parse(text, &key, NULL));
    return key;
}

static void play(piece *music, int note, double start_seconds, double seconds) {
    assert_true(music->count < MOST_NOTES);
    music->notes[music->count++] =
        (cqt_heard_note){start_seconds, start_seconds + seconds, note, 80, 1};
}

static void play_chord(piece *music, cqt_chord chord, double start_seconds, double seconds) {
    play(music, 36 + cqt_pitch_class(chord.root + chord.bass), start_seconds, seconds);
    for (int degree = 0; degree < CQT_PITCH_CLASSES; degree++) {
        if (cqt_chord_degrees(chord.quality) >> degree & 1) {
            play(music, 60 + chord.root + degree, start_seconds, seconds);
        }
    }
}

/** `expected` is the labels, each followed by a space. */
static void assert_chords(const piece *music, double seconds, const char *expected) {
    cqt_chords *found = cqt_find_chords(music->notes, music->count, (cqt_beats){0}, seconds, NULL);
    assert_non_null(found);
    char labels[1024] = "";
    for (size_t i = 0; i < found->count; i++) {
        const cqt_chord_span span = found->spans[i];
        assert_true(span.start_seconds == (i ? found->spans[i - 1].end_seconds : 0));
        assert_true(span.end_seconds > span.start_seconds);
        const size_t used = strlen(labels);
        snprintf(labels + used, sizeof labels - used, "%s ",
                 cqt_chord_label(span.chord, (cqt_key){0}).text);
    }
    assert_true(!found->count || found->spans[found->count - 1].end_seconds == seconds);
    cqt_chords_destroy(found);
    assert_string_equal(labels, expected);
}

static void test_every_quality_is_found_on_every_root(void **state) {
    (void)state;
    for (cqt_chord_quality quality = CQT_CHORD_MAJOR; quality <= CQT_CHORD_SUSPENDED_4; quality++) {
        for (int root = 0; root < CQT_PITCH_CLASSES; root++) {
            piece music = {0};
            play_chord(&music, (cqt_chord){quality, root, 0}, 0, 2);
            char expected[32];
            snprintf(expected, sizeof expected, "%s ",
                     cqt_chord_label((cqt_chord){quality, root, 0}, (cqt_key){0}).text);
            assert_chords(&music, 2, expected);
        }
    }
}

static void test_a_progression_keeps_its_bass_notes_and_rests(void **state) {
    (void)state;
    const char *const played[] = {"C", "C/E", "F", "G7/B", "C/G", "N", "N", "Am7", "Dsus4", "Dm/F"};
    piece music = {0};
    for (size_t i = 0; i < sizeof played / sizeof *played; i++) {
        if (*played[i] != 'N') {
            play_chord(&music, chord_of(played[i]), 1 + 2.0 * (double)i, 1.8);
        }
    }
    assert_chords(&music, 25, "N C:maj C:maj/3 F:maj G:7/3 C:maj/5 N A:min7 D:sus4 D:min/b3 N ");
}

static void test_broken_chords_under_a_scale_are_plain_triads(void **state) {
    (void)state;
    const int left[2][4] = {{48, 55, 52, 55}, {43, 50, 47, 50}};
    const int right[2][8] = {{72, 74, 76, 77, 79, 77, 76, 72}, {71, 72, 74, 76, 74, 72, 71, 67}};
    piece music = {0};
    for (int i = 0; i < 32; i++) {
        play(&music, left[i / 8 % 2][i % 4], 0.25 * i, 0.25);
        play(&music, right[i / 8 % 2][i % 8], 0.25 * i, 0.25);
    }
    assert_chords(&music, 8, "C:maj G:maj C:maj G:maj ");
}

static void test_silence_and_one_note_are_no_chord(void **state) {
    (void)state;
    piece music = {0};
    assert_chords(&music, 0, "");
    assert_chords(&music, 3, "N ");
    play(&music, 69, 0.5, 2);
    play(&music, 300, 0, 1);
    play(&music, 60, NAN, 1);
    play(&music, 64, 7, 1);
    assert_chords(&music, 3, "N ");
    assert_int_equal(cqt_find_key(music.notes, music.count).degrees, 0);
    assert_null(cqt_find_chords(NULL, 1, (cqt_beats){0}, 1, NULL));
}

static void test_a_cadence_gives_its_key(void **state) {
    (void)state;
    for (int i = 0; i < 2 * CQT_PITCH_CLASSES; i++) {
        const int tonic = i / 2, steps[] = {0, 5, 7, 0};
        const bool minor = i % 2;
        piece music = {0};
        for (int bar = 0; bar < 4; bar++) {
            const cqt_chord_quality quality = bar == 2 ? CQT_CHORD_7
                                              : minor  ? CQT_CHORD_MINOR
                                                       : CQT_CHORD_MAJOR;
            play_chord(&music, (cqt_chord){quality, (tonic + steps[bar]) % 12, 0}, bar, 1);
        }
        const cqt_key key = cqt_find_key(music.notes, music.count);
        assert_int_equal(key.tonic, tonic);
        assert_int_equal(cqt_key_is_minor(key), minor);
        assert_int_equal(cqt_key_sharps(key_of(cqt_key_name(key, CQT_UTF8).text)),
                         cqt_key_sharps(key));
        assert_in_range(cqt_key_sharps(key) + 6, 0, 12);
    }
    assert_int_equal(cqt_key_sharps(key_of("C minor")), -3);
    assert_int_equal(cqt_key_sharps(key_of("F# minor")), 3);
}

static void test_labels_and_symbols_read_back(void **state) {
    (void)state;
    for (cqt_chord_quality quality = CQT_CHORD_MAJOR; quality <= CQT_CHORD_POWER; quality++) {
        for (int i = 0; i < CQT_PITCH_CLASSES * CQT_PITCH_CLASSES; i++) {
            const cqt_chord chord = {quality, i / CQT_PITCH_CLASSES, i % CQT_PITCH_CLASSES};
            const cqt_chord label = chord_of(cqt_chord_label(chord, key_of("Eb")).text);
            const cqt_chord symbol =
                chord_of(cqt_chord_symbol(chord, key_of("A"), NULL, CQT_UTF8).text);
            assert_memory_equal(&label, &chord, sizeof chord);
            assert_memory_equal(&symbol, &chord, sizeof chord);
        }
    }
}

static void test_spelling(void **state) {
    (void)state;
    const char *const cases[][4] = {
        {" bb M7 ", "F", "Bb:maj7", "Bbmaj7"},
        {"A#m7", "Db", "Bb:min7", "Bbm7"},
        {"Db:dim", "D", "C#:dim", "C#dim"},
        {"D/Gb", "F", "D:maj/3", "D/F#"},
        {"c MIN/D#", "G", "C:min/b3", "Cm/Eb"},
        {"F♯m7(♭5)", "", "F#:hdim7", "F#m7b5"},
        {"n.c.", "", "N", "N.C."},
        {"G#", "Cm", "Ab:maj", "Ab"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const cqt_chord chord = chord_of(cases[i][0]);
        assert_string_equal(cqt_chord_label(chord, key_of(cases[i][1])).text, cases[i][2]);
        assert_string_equal(cqt_chord_symbol(chord, key_of(cases[i][1]), NULL, CQT_ASCII).text,
                            cases[i][3]);
    }
    const cqt_naming trumpet = {.transpose_semitones = CQT_TRANSPOSE_B_FLAT};
    assert_string_equal(cqt_chord_symbol(chord_of("Ab/C"), key_of("Eb"), &trumpet, CQT_UTF8).text,
                        "B♭/D");
    const char *const wrong[] = {"",    "H7",    "Cx", "C/",
                                 "C/0", "C/E/G", "7",  "Cmaj7maj7maj7maj7maj7maj7maj7maj7maj7"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        cqt_chord chord;
        assert_false(cqt_chord_parse(wrong[i], &chord, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_quality_is_found_on_every_root),
        cmocka_unit_test(test_a_progression_keeps_its_bass_notes_and_rests),
        cmocka_unit_test(test_broken_chords_under_a_scale_are_plain_triads),
        cmocka_unit_test(test_silence_and_one_note_are_no_chord),
        cmocka_unit_test(test_a_cadence_gives_its_key),
        cmocka_unit_test(test_labels_and_symbols_read_back),
        cmocka_unit_test(test_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
