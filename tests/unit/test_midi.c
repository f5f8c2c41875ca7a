#include "app/formats/midi.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <math.h>
#include <smf.h>
#include <stdio.h>
#include <string.h>

enum { BEATS = 40, MOST_NOTES = 256, QUARTER = 480 };

/** What libsmf reads from a file. */
typedef struct {
    struct {
        int tick, end_tick, note, velocity;
        double seconds;
    } notes[MOST_NOTES];
    size_t count, tempos;
    char signatures[128]; /**< Such as "0:1/4 480:3/4 ". */
    int sharps;
} contents;

static void read_event(contents *file, const smf_event_t *event) {
    const unsigned char *bytes = event->midi_buffer;
    const size_t used = strlen(file->signatures);
    if (bytes[0] == 0x90) {
        assert_true(file->count < MOST_NOTES);
        file->notes[file->count].tick = event->time_pulses;
        file->notes[file->count].seconds = event->time_seconds;
        file->notes[file->count].note = bytes[1];
        file->notes[file->count++].velocity = bytes[2];
    }
    for (size_t i = 0; bytes[0] == 0x80 && i < file->count; i++) {
        if (file->notes[i].note == bytes[1] && !file->notes[i].end_tick) {
            file->notes[i].end_tick = event->time_pulses;
        }
    }
    if (bytes[0] == 0xff && bytes[1] == 0x58) {
        snprintf(file->signatures + used, sizeof file->signatures - used, "%d:%d/%d ",
                 event->time_pulses, bytes[3], 1 << bytes[4]);
    }
    file->tempos += bytes[0] == 0xff && bytes[1] == 0x51;
    file->sharps =
        bytes[0] == 0xff && bytes[1] == 0x59 ? bytes[3] - (bytes[3] > 127 ? 256 : 0) : file->sharps;
}

static contents written(const midi_note *notes, size_t count, midi_score score) {
    midi_track *track = midi_create(NULL);
    for (size_t i = count; i-- > 0;) {
        midi_add_note(track, notes[i]);
    }
    output *out = output_open("a.mid", OUTPUT_REPLACE, NULL);
    assert_true(midi_write_score(track, &score, out, NULL) && output_commit(out, NULL));
    output_close(out);
    midi_destroy(track);
    smf_t *smf = smf_load("a.mid");
    assert_non_null(smf);
    contents file = {0};
    for (const smf_event_t *event; (event = smf_get_next_event(smf));) {
        read_event(&file, event);
    }
    smf_delete(smf);
    return file;
}

/** Beats from 1.1 s, with a pick-up of one. */
static cqt_beats make_beats(cqt_beat beats[BEATS], unsigned per_bar, double sway) {
    double seconds = 1.1;
    for (unsigned i = 0; i < BEATS; i++) {
        beats[i] = (cqt_beat){seconds, (i + per_bar - 1) % per_bar + 1};
        seconds += 0.5 + sway * sin(i / 4.0);
    }
    return (cqt_beats){beats, BEATS};
}

static size_t play_loosely(cqt_beats beats, size_t parts, midi_note *notes) {
    uint64_t seed = parts;
    for (size_t i = 0; i < parts * BEATS; i++) {
        const double at = (double)i / (double)parts + random_between(&seed, -0.03, 0.03);
        notes[i] = (midi_note){cqt_beats_seconds(beats, at),
                               cqt_beats_seconds(beats, at + 0.9 / (double)parts),
                               60 + (int)(i % 5), 1 + (int)(i % 127)};
    }
    return parts * BEATS;
}

static void test_played_notes_keep_their_times_under_a_tempo_map(void **state) {
    (void)state;
    cqt_beat beats[BEATS];
    midi_note notes[MOST_NOTES];
    midi_score score = {.beats = make_beats(beats, 4, 0.1)};
    assert_true(cqt_key_parse("C minor", &score.key, NULL));
    const size_t count = play_loosely(score.beats, 2, notes);
    const contents file = written(notes, count, score);
    assert_int_equal(file.count, count);
    assert_string_equal(file.signatures, "0:3/4 1440:4/4 ");
    assert_int_equal(file.sharps, -3);
    for (size_t i = 0; i < count; i++) {
        assert_near(file.notes[i].seconds, notes[i].start_seconds, 0.002);
        assert_near(file.notes[i].tick, QUARTER * (2 + (double)i / 2), i % 2 ? 40 : 14);
        assert_int_equal(file.notes[i].velocity, notes[i].velocity);
    }
}

static void test_quantised_notes_lie_on_the_grid_after_a_pick_up(void **state) {
    (void)state;
    const struct {
        unsigned per_bar;
        int parts, step_ticks;
        const char *signatures;
    } cases[] = {{3, 4, 120, "0:1/4 480:3/4 "},
                 {2, 3, 240, "0:3/8 720:6/8 "},
                 {6, 2, 120, "0:1/8 240:6/8 "}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        cqt_beat beats[BEATS];
        midi_note notes[MOST_NOTES];
        const midi_score score = {
            .beats = make_beats(beats, cases[c].per_bar, 0), .quantise = true, .trim = true};
        const size_t count = play_loosely(score.beats, (size_t)cases[c].parts, notes);
        const contents file = written(notes, count, score);
        assert_int_equal(file.count, count);
        assert_string_equal(file.signatures, cases[c].signatures);
        assert_in_range(file.tempos, 1, 3);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(file.notes[i].tick, (int)i * cases[c].step_ticks);
            assert_int_equal(file.notes[i].end_tick, ((int)i + 1) * cases[c].step_ticks);
        }
    }
}

static void test_loose_notes_bring_no_tuplets_and_no_changes_of_tempo(void **state) {
    (void)state;
    const cqt_beat beats[] = {{0, 1}, {0.5, 2}, {1, 3}, {1.5, 4}, {2, 1}, {2.5, 2}, {3, 3}};
    const midi_note notes[] = {{0, 0.5, 60, 90},
                               {0.56, 1, 62, 90},
                               {0.94, 1.5, 64, 90},
                               {1.84, 2, 65, 90},
                               {2.11, 3, 67, 90}};
    const int fitted[] = {0, 480, 960, 1800, 2040}, halves[] = {0, 480, 960, 1680, 1920};
    for (unsigned grid = 0; grid <= 2; grid += 2) {
        const contents file =
            written(notes, 5, (midi_score){{beats, 7}, .quantise = true, .beat_grid = grid});
        assert_int_equal(file.tempos, 1);
        for (size_t i = 0; i < 5; i++) {
            assert_int_equal(file.notes[i].tick, grid ? halves[i] : fitted[i]);
        }
    }
}

static void test_a_note_ends_where_the_next_of_its_pitch_starts(void **state) {
    (void)state;
    const midi_note notes[] = {
        {0, 3, 60, 0}, {1, 2, 60, 200}, {1, 2, 60, 200}, {2, 2, 64, 9}, {0, 1, 128, 9}};
    const contents file = written(notes, sizeof notes / sizeof *notes, (midi_score){0});
    assert_int_equal(file.count, 3);
    assert_int_equal(file.notes[0].end_tick, 960);
    assert_int_equal(file.notes[0].velocity, 1);
    assert_int_equal(file.notes[1].velocity, 127);
    assert_int_equal(file.notes[2].end_tick, 1921);
    assert_string_equal(file.signatures, "");
}

static void test_notes_keep_their_times_across_a_long_pause(void **state) {
    (void)state;
    const cqt_beat beats[] = {{0, 1}, {0.5, 2}, {1, 1}, {1.5, 2}, {61, 1}, {61.5, 2}, {62, 1}};
    const midi_note notes[] = {{0, 1, 60, 90}, {61, 62, 62, 90}, {70, 71, 64, 90}};
    const contents file = written(notes, 3, (midi_score){.beats = {beats, 7}});
    assert_near(file.notes[1].seconds, 61, 0.002);
    assert_near(file.notes[2].seconds, 70, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(test_played_notes_keep_their_times_under_a_tempo_map),
        scratch_test(test_quantised_notes_lie_on_the_grid_after_a_pick_up),
        scratch_test(test_loose_notes_bring_no_tuplets_and_no_changes_of_tempo),
        scratch_test(test_a_note_ends_where_the_next_of_its_pitch_starts),
        scratch_test(test_notes_keep_their_times_across_a_long_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
